//! A case as it is being made up, and its single steps.

use std::time::Instant;

use dance_engine::explore::Dice;
use happ_cases::check_kind::CheckKind;
use happ_cases::inspect::{Answer, Breach};
use happ_cases::term_yaml::flow;

use crate::act::{Act, Turn};
use crate::draft::Draft;
use crate::ground::Ground;
use crate::lore::Lore;
use crate::pool::Pool;
use crate::session::{CALL_LIMIT, Mishap, Session};

pub(crate) struct Director<'a> {
    pub(super) ground: &'a Ground,
    pub(super) lore: &'a mut Lore,
    pub(super) pool: Pool<'a>,
    pub(super) dice: Dice,
    pub(super) coined: usize,
    pub(super) played: Played,
    /// A partition stands.
    pub(super) is_parted: bool,
    /// The calls that have written since the last agreement: each one's id and agent.
    pub(super) undelivered: Vec<(usize, usize)>,
    /// The latest call that wrote.
    pub(super) last_write: Option<Turn>,
    /// A call has written what none had.
    pub(super) has_news: bool,
    pub(super) is_over: bool,
    pub(super) deadline: Option<Instant>,
    session: Session<'a>,
}

/// What came of a case.
#[derive(Default)]
pub(crate) struct Played {
    /// Each with whether it changed or left anything.
    pub(crate) acts: Vec<(Act, bool)>,
    /// Each with how many acts it took.
    pub(crate) breaches: Vec<(usize, Breach)>,
    /// What could not be played: where, and why.
    pub(crate) troubles: Vec<(String, String)>,
}

/// A call that has been made.
pub(super) struct Done {
    pub(super) turn: Turn,
    pub(super) answer: Answer,
    /// It succeeded or failed as that function had not before.
    pub(super) is_new: bool,
}

impl Done {
    pub(super) fn has_written(&self) -> bool {
        !self.answer.writes.is_empty()
    }
}

impl<'a> Director<'a> {
    pub(crate) fn new(
        ground: &'a Ground,
        lore: &'a mut Lore,
        session: Session<'a>,
        dice: Dice,
        deadline: Option<Instant>,
    ) -> Self {
        Self {
            ground,
            lore,
            pool: Pool::new(ground),
            dice,
            coined: 0,
            played: Played::default(),
            is_parted: false,
            undelivered: Vec::new(),
            last_write: None,
            has_news: false,
            is_over: false,
            deadline,
            session,
        }
    }

    pub(super) fn next_id(&self) -> usize {
        let turns = self.played.acts.iter().filter_map(|it| it.0.turn());
        turns.map(|it| it.id + 1).max().unwrap_or(0)
    }

    pub(super) fn turn(&self, function: usize, by: usize, draft: &Draft) -> Turn {
        Turn {
            id: self.next_id(),
            function,
            by,
            input: draft.input.clone(),
            is_compared: false,
            is_ordinary: false,
        }
    }

    /// Gives a call's answer, if it has one.
    pub(super) fn act(&mut self, act: Act) -> Result<Option<Answer>, Mishap> {
        if self.is_over {
            return Ok(None);
        }
        let seen = self.session.play(&act);
        match &act {
            Act::Partition(_) => self.is_parted = true,
            Act::Heal => self.is_parted = false,
            Act::Agree if !self.is_parted => self.undelivered.clear(),
            Act::Call(_) | Act::Agree | Act::Deliver { .. } => {}
        }
        let is_a_call = act.turn().is_some();
        self.played.acts.push((act, !is_a_call));
        self.is_over = matches!(seen, Err(Mishap::Hung));
        let seen = seen?;
        for (agent, action) in &seen.arrivals {
            self.pool.accepted(agent, action);
        }
        // The agents no longer hold the same, and all that follows would show only that.
        self.is_over = seen
            .breaches
            .iter()
            .any(|it| it.is(CheckKind::HonestWriteRefused));
        let count = self.played.acts.len();
        (self.played.breaches).extend(seen.breaches.into_iter().map(|it| (count, it)));
        Ok(seen.answer)
    }

    /// A step that is no call.
    pub(super) fn network(&mut self, act: Act) {
        let why = match self.act(act) {
            Ok(_) => return,
            Err(Mishap::Impossible(why)) => why,
            Err(Mishap::Hung) => "it did not end".to_owned(),
        };
        self.is_over = true;
        self.played.troubles.push(("a delivery".to_owned(), why));
    }

    pub(super) fn agree(&mut self) {
        if self.is_parted {
            self.network(Act::Heal);
        }
        let has_just = matches!(self.played.acts.last(), Some((Act::Agree, _)));
        if !has_just {
            self.network(Act::Agree);
        }
    }

    pub(super) fn note_mishap(&mut self, turn: &Turn, mishap: Mishap) {
        let function = &self.ground.functions[turn.function].title;
        let why = match mishap {
            Mishap::Impossible(why) => why,
            Mishap::Hung => format!(
                "it did not return within {CALL_LIMIT:?}, given {}",
                flow(&turn.input)
            ),
        };
        (self.played.troubles).push((format!("a call of {function}"), why));
    }

    pub(super) fn any_agent(&mut self) -> usize {
        self.dice.below(self.ground.agents.len())
    }

    /// The agent itself, if it is alone.
    pub(super) fn other_than(&mut self, agent: usize) -> usize {
        let count = self.ground.agents.len();
        (agent + 1 + self.dice.below(count - 1)) % count
    }
}
