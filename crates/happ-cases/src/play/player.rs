//! A case's agents and story, and what all of its steps use.

use dance_engine::player::Checked;
use dance_report::Failure;
use dance_report::timeline::{Moment, MomentKind, Timeline};
use dance_source::Origin;
use sweet_stage::{Agent, Cast, StageError};

use super::aftermath::Aftermath;
use super::control::{Control, control_in};
use super::story::Story;
use crate::app::App;
use crate::step::{Step, Word};
use crate::term::{Slip, Term};
use crate::value::{NOW, Value, cut, show};

const MOMENT_LETTERS: usize = 240;
const TROUBLES_NAMED: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Network {
    #[default]
    Scripted,
    /// Scripted, but all that is written or scheduled arrives and runs before the next call.
    Eager,
    Live,
}

pub struct Player {
    pub app: App,
    pub story: Story,
    pub(crate) zome_calls: u64,
    pub cast: Cast,
    /// The agents that write without validating.
    pub(crate) unvalidated: Vec<String>,
    /// Of the step in hand.
    pub(crate) origin: Origin,
    pub(crate) network: Network,
    /// Of the step in hand.
    pub(crate) aftermath: Aftermath,
    /// The first step so far that a live network cannot play.
    pub(crate) control: Option<Control>,
    /// The case has failed for a fault, or for something else that only a scripted network can see.
    pub(crate) has_seen_a_fault: bool,
    /// Their values are put in words only when the step has named its result.
    moments: Vec<(Moment, Option<Value>)>,
}

impl Player {
    pub fn new(app: App, cast: Cast, story: Story) -> Self {
        Self {
            app,
            story,
            zome_calls: 0,
            cast,
            unvalidated: Vec::new(),
            origin: Origin::default(),
            network: Network::default(),
            aftermath: Aftermath::default(),
            control: None,
            has_seen_a_fault: false,
            moments: Vec::new(),
        }
    }

    pub fn turn_to(&mut self, step: &Step) -> Checked {
        self.story.step += 1;
        self.origin.clone_from(&step.origin);
        self.aftermath = Aftermath::default();
        if let Some(need) = control_in(&step.word, self.story.names.whole(NOW).is_some()) {
            self.needs_control(need);
        }
        self.read_the_clock()?;
        // A delivery takes its own time, and a call may follow the last at once.
        match step.word {
            Word::Call(..) if self.network == Network::Eager => self.catch_up(),
            Word::Call(..)
            | Word::ActAs(_)
            | Word::AwaitAgreement
            | Word::Deliver { .. }
            | Word::AdvanceTime(_) => Ok(()),
            Word::ExpectSignals { .. } | Word::ExpectRefusals { .. }
                if self.network == Network::Eager =>
            {
                self.catch_up()
            }
            Word::ExpectSignals { .. }
            | Word::ExpectRefusals { .. }
            | Word::Partition(_)
            | Word::Heal
            | Word::GoOffline(_)
            | Word::GoOnline(_)
            | Word::Restart(_)
            | Word::CreateClone(_)
            | Word::SetClone { .. } => staged(self.cast.pause()),
        }
    }

    pub(crate) fn needs_control(&mut self, need: &'static str) {
        let step = self.story.step;
        self.control.get_or_insert(Control { step, need });
    }

    pub(super) fn read_the_clock(&mut self) -> Checked {
        self.story.names.now = Some(staged(self.cast.now())?.as_micros());
        Ok(())
    }

    pub fn agents(&self) -> Vec<Agent> {
        self.cast.agents()
    }

    /// What has happened since this was last asked.
    pub(crate) fn news(&mut self) -> Timeline {
        let mut timeline = std::mem::take(&mut self.story.untold);
        timeline.agents = self
            .agents()
            .iter()
            .map(|it| it.name().to_owned())
            .collect();
        for (mut moment, value) in self.moments.drain(..) {
            let value = value
                .map(|it| show(&it, &self.story.names))
                .unwrap_or_default();
            let text = format!("{} {value}", self.story.names.in_text(&moment.text));
            moment.text = cut(text.trim(), MOMENT_LETTERS);
            timeline.moments.push(moment);
        }
        timeline
    }

    /// Ends a set-up. Each case that starts from it tells its timeline.
    pub(crate) fn into_story(mut self) -> Story {
        self.story.untold = self.news();
        self.story
    }

    /// With the author's names in place of any hash that is spelt out.
    pub(crate) fn named(&self, mut failure: Failure) -> Failure {
        let differences = failure.differences.iter_mut().map(|it| &mut it.found);
        for text in (failure.message.iter_mut())
            .chain(&mut failure.hints)
            .chain(differences)
        {
            *text = self.story.names.in_text(text);
        }
        failure
    }

    pub(super) fn agent(&self, name: &str) -> Checked<Agent> {
        staged(self.cast.agent(name))
    }

    pub(super) fn sound<T>(&self, result: Result<T, Slip>) -> Checked<T> {
        result.map_err(|it| it.into_failure(&self.origin))
    }

    pub(super) fn value(&self, term: &Term) -> Checked<Value> {
        Ok(self
            .sound(term.value(&self.story.names))?
            .unwrap_or(Value::Nil))
    }

    /// `place` is the agent, and the one that it came from.
    pub(crate) fn note(
        &mut self,
        kind: MomentKind,
        place: [Option<&str>; 2],
        text: impl Into<String>,
        value: Option<Value>,
    ) {
        let [agent, from] = place.map(|it| it.map(str::to_owned));
        let (step, text) = (self.story.step, text.into());
        self.moments.push((
            Moment {
                step,
                kind,
                agent,
                from,
                text,
            },
            value,
        ));
    }

    /// Takes in what each agent has been signalled, as signals of `step`. Gives who got the most.
    pub(super) fn collect_signals(&mut self, step: usize) -> Checked<(usize, String)> {
        let mut most = (0, String::new());
        for agent in self.agents() {
            let signals = staged(agent.signals::<Value>())?;
            most = most.max((signals.len(), agent.name().to_owned()));
            for signal in signals {
                self.note(
                    MomentKind::Signal,
                    [Some(agent.name()), None],
                    "",
                    Some(signal.clone()),
                );
                let unread = self.story.unread.entry(agent.name().to_owned());
                unread.or_default().push((step, signal));
            }
        }
        Ok(most)
    }

    /// Takes every signal that no check has taken, by agent.
    pub fn take_signals(&mut self) -> Checked<Vec<(String, Vec<Value>)>> {
        self.collect_signals(self.story.step)?;
        let unread = std::mem::take(&mut self.story.unread).into_iter();
        Ok(unread
            .map(|(agent, all)| (agent, all.into_iter().map(|it| it.1).collect()))
            .collect())
    }

    /// The failure, with what may have caused it unseen: refused writes, and faults that were allowed.
    pub(super) fn with_troubles(&self, mut failure: Failure) -> Box<Failure> {
        let troubles = self.story.troubles.iter().rev().take(TROUBLES_NAMED);
        failure.hints.extend(troubles.map(|it| cut(it, 400)));
        failure.into()
    }
}

pub fn staged<T>(result: Result<T, StageError>) -> Checked<T> {
    result.map_err(|error| Failure::new(error.to_string()).into())
}
