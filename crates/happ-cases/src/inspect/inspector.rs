//! Plays one step, and asks each check about it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use dance_engine::player::Checked;
use dance_report::timeline::MomentKind;
use sweet_stage::Delivery;
use sweet_stage::holochain::prelude::ActionHash;

use super::breach::Breach;
use super::invariants::{self, Rules};
use super::lists::Lists;
use super::updates::Updates;
use super::{answers, arrivals, calls, incidents};
use crate::app::Zome;
use crate::check_kind::CheckKind;
use crate::play::{Player, Refusal, Write};
use crate::step::{Call, Expect, Step, Word};
use crate::value::Value;

pub struct Inspector {
    player: Rc<RefCell<Player>>,
    rules: Rules,
    /// The one check that counts, if not all do.
    only: Option<String>,
    lists: Lists,
    updates: Updates,
    /// Every agent has all that was written.
    is_agreed: bool,
    /// The agents may answer otherwise than when the invariants were last asked.
    has_changed: bool,
    /// By function: the zome in which it was last called.
    zomes: HashMap<String, Arc<Zome>>,
}

/// What came of a step.
#[derive(Default)]
pub struct Seen {
    /// None unless a call was made.
    pub answer: Option<Answer>,
    /// Who accepted which action.
    pub arrivals: Vec<(String, ActionHash)>,
    /// Allowed ones too.
    pub breaches: Vec<Breach>,
}

pub struct Answer {
    pub input: Value,
    pub result: Result<Value, Refusal>,
    pub writes: Vec<Write>,
    /// The entry of the call before this one, which was refused where this one's was accepted.
    pub barred: Option<Value>,
    /// Whether every agent got this result, if they were compared.
    pub is_shared: Option<bool>,
}

impl Inspector {
    pub fn new(player: Rc<RefCell<Player>>, rules: Rules, only: Option<String>) -> Self {
        Self {
            player,
            rules,
            only,
            lists: Lists::default(),
            updates: Updates::default(),
            is_agreed: true,
            has_changed: true,
            zomes: HashMap::new(),
        }
    }

    /// A call that expects nothing may fail, and a step that needs its result is then left out.
    pub fn play(&mut self, step: &Step) -> Checked<Seen> {
        let shared = self.player.clone();
        let mut seen = self.play_word(&mut shared.borrow_mut(), step)?;
        let faults = incidents::judge(&shared.borrow(), &shared.borrow().aftermath.sightings);
        seen.breaches.splice(..0, faults);
        if matches!(step.word, Word::AwaitAgreement) && self.is_agreed && self.has_changed {
            self.has_changed = false;
            (seen.breaches).extend(invariants::broken(
                &shared,
                &self.rules,
                self.only.as_deref(),
            )?);
        }
        seen.breaches
            .retain(|it| self.only.as_ref().is_none_or(|only| it.check == *only));
        for breach in &mut seen.breaches {
            let zome = self.zomes.get(&breach.function);
            breach.source = (breach.source.take()).or_else(|| zome?.line_of(&breach.function));
        }
        Ok(seen)
    }

    fn play_word(&mut self, player: &mut Player, step: &Step) -> Checked<Seen> {
        let delivery = match &step.word {
            Word::Call(call, expected, name) => {
                player.turn_to(step)?;
                return self.call(player, call, expected, name.as_deref());
            }
            Word::AwaitAgreement => {
                player.turn_to(step)?;
                self.is_agreed = player.story.is_whole();
                let mut delivery = player.recall_genesis()?;
                delivery.arrivals.extend(player.deliver_all()?.arrivals);
                player.aftermath.has_agreed = self.is_agreed && delivery.unjudged().is_empty();
                delivery
            }
            Word::Deliver { from, to, only } => {
                player.turn_to(step)?;
                let mut only = only.clone();
                let has_written = |it: &usize| {
                    let mut writes = player.story.writes_of(*it).iter();
                    writes.any(|it| it.author == *from)
                };
                only.iter_mut().for_each(|it| it.retain(has_written));
                match only.as_deref() {
                    Some([]) => Delivery::default(),
                    only => player.deliver(from, to, only)?,
                }
            }
            Word::ExpectSignals { .. }
            | Word::ExpectRefusals { .. }
            | Word::AdvanceTime(_)
            | Word::Partition(_)
            | Word::Heal
            | Word::ActAs(_)
            | Word::GoOffline(_)
            | Word::GoOnline(_)
            | Word::Restart(_)
            | Word::CreateClone(_)
            | Word::SetClone { .. } => return player.play(step).map(|()| Seen::default()),
        };
        self.updates.interrupt();
        let is_final = self.is_agreed && matches!(step.word, Word::AwaitAgreement);
        let accepted = delivery.accepted().into_iter();
        Ok(Seen {
            answer: None,
            arrivals: (accepted.map(|it| (it.agent.clone(), it.action_hash.clone()))).collect(),
            breaches: arrivals::judge(player, &delivery, is_final),
        })
    }

    fn call(
        &mut self,
        player: &mut Player,
        call: &Call,
        expected: &[Expect],
        name: Option<&str>,
    ) -> Checked<Seen> {
        let input = call.input.as_ref().map(|it| it.value(&player.story.names));
        if matches!(input, Some(Ok(None))) {
            let text = format!(
                "{} is left out: it needs a result that there is not",
                call.function
            );
            player.note(MomentKind::Refusal, [Some(&call.by), None], text, None);
            return Ok(Seen::default());
        }
        let judges_answers =
            (self.only.as_ref()).is_none_or(|it| it == CheckKind::AgentsDisagree.word());
        if judges_answers
            && self.is_agreed
            && expected.iter().any(|it| matches!(it, Expect::SameForAll))
        {
            invariants::prepare(player)?;
        }
        let made = player.call(call)?;
        player.name_all(&made, name);
        self.zomes.insert(call.function.clone(), made.zome.clone());
        let writes = player.story.writes_of(made.step).to_vec();
        let mut breaches = calls::judge(player, &made);
        breaches.extend(self.lists.judge(player, &made));
        let barred = self.updates.note(player, &made);
        breaches.extend(self.updates.judge(player, &made));
        let (mut is_shared, mut is_compared) = (None, false);
        for expectation in expected {
            if !(matches!(expectation, Expect::SameForAll) && judges_answers) {
                player.expect(&made, expectation)?;
            } else if self.is_agreed && writes.is_empty() {
                let (verdict, breach) = answers::compare(player, &made)?;
                (is_shared, is_compared) = (verdict, player.story.writes_of(made.step).is_empty());
                breaches.extend(breach);
            }
        }
        self.is_agreed &= is_compared;
        self.has_changed |= !is_compared;
        let answer = Answer {
            result: match made.refusal() {
                Some(refusal) => Err(refusal),
                None => Ok(made.result.unwrap_or(Value::Nil)),
            },
            input: made.input,
            writes,
            barred,
            is_shared,
        };
        Ok(Seen {
            answer: Some(answer),
            arrivals: Vec::new(),
            breaches,
        })
    }
}
