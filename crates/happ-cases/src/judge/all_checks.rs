//! Plays one step, and asks each check about it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use dance_engine::player::Checked;
use sweet_stage::holochain::prelude::ActionHash;
use sweet_stage::{CallError, Delivery};

use super::attempt::Attempt;
use super::incidents;
use super::invariants::{self, Rules};
use crate::app::Zome;
use crate::call::Expect;
use crate::checks::{self, Check, Learnt, Violation, agents_disagree};
use crate::play::{CallFailure, Observed, Player, Write};
use crate::steps::{CallStep, Forge, Step, StepKind};
use crate::value::Value;

/// Plays the steps of one case, and asks the checks about each.
pub struct CheckRunner {
    player: Rc<RefCell<Player>>,
    rules: Rules,
    /// The one check that counts, if not all do.
    only: Option<String>,
    checks: Vec<Box<dyn Check>>,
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
    pub violations: Vec<Violation>,
    /// The checks that could have failed in it.
    pub chances: Vec<&'static str>,
    /// The honest writes that a peer accepted.
    pub accepted: Vec<Attempt>,
    /// The write, if it was a forgery that peers accepted.
    pub forged: Option<Write>,
    /// How many functions the clock ran.
    pub scheduled_runs: usize,
}

/// What came of a call.
pub struct Answer {
    /// What the function was given.
    pub input: Value,
    /// What it returned, or why it failed.
    pub result: Result<Value, CallFailure>,
    /// The same failure, whole.
    pub error: Option<CallError>,
    /// What it wrote, in any cell.
    pub writes: Vec<Write>,
    /// What the checks have learnt from it.
    pub learnt: Learnt,
    /// What its trace shows.
    pub observed: Observed,
}

impl CheckRunner {
    /// With `only`, just the check or the invariant of that name is asked.
    pub fn new(player: Rc<RefCell<Player>>, rules: Rules, only: Option<String>) -> Self {
        let mut checks = checks::all();
        checks.retain(|it| only.as_ref().is_none_or(|only| it.about().word == only));
        Self {
            player,
            rules,
            only,
            checks,
            is_agreed: true,
            has_changed: true,
            zomes: HashMap::new(),
        }
    }

    /// A call that expects nothing may fail, and a step that needs its result is then left out.
    pub fn play(&mut self, step: &Step) -> Checked<Seen> {
        let shared = self.player.clone();
        let mut seen = self.play_step(&mut shared.borrow_mut(), step)?;
        let faults = incidents::violations(
            &mut self.checks,
            &shared.borrow(),
            &shared.borrow().effects.incidents,
        );
        seen.violations.splice(..0, faults);
        if matches!(step.kind, StepKind::AwaitAgreement(_)) && self.is_agreed && self.has_changed {
            self.has_changed = false;
            (seen.violations).extend(invariants::broken(
                &shared,
                &self.rules,
                self.only.as_deref(),
            )?);
        }
        for violation in &mut seen.violations {
            let zome = self.zomes.get(&violation.function);
            violation.source =
                (violation.source.take()).or_else(|| zome?.line_of(&violation.function));
        }
        Ok(seen)
    }

    fn play_step(&mut self, player: &mut Player, step: &Step) -> Checked<Seen> {
        if let StepKind::Call(call) = &step.kind {
            step.begin(player)?;
            self.call(player, call)
        } else if let StepKind::AwaitAgreement(_) = step.kind {
            step.begin(player)?;
            self.is_agreed = player.history.is_whole();
            let mut delivery = player.recall_genesis()?;
            delivery.arrivals.extend(player.deliver_all()?.arrivals);
            player.effects.has_agreed = self.is_agreed && delivery.unjudged().is_empty();
            Ok(self.delivered(player, &delivery, self.is_agreed))
        } else if let StepKind::Deliver(deliver) = &step.kind {
            step.begin(player)?;
            let delivery = deliver.what_there_is(player)?;
            Ok(self.delivered(player, &delivery, false))
        } else if let StepKind::Forge(forge) = &step.kind {
            step.begin(player)?;
            self.forge(player, forge)
        } else {
            if matches!(
                step.kind,
                StepKind::AdvanceTime(_)
                    | StepKind::CreateClone(_)
                    | StepKind::Join(_)
                    | StepKind::Upgrade(_)
            ) {
                (self.is_agreed, self.has_changed) = (false, true);
            }
            let before = player.history.calls.len();
            step.play(player)?;
            Ok(Seen {
                scheduled_runs: player.history.calls.len() - before,
                ..Seen::default()
            })
        }
    }

    fn delivered(&mut self, player: &Player, delivery: &Delivery, is_final: bool) -> Seen {
        let (accepted, mut learnt) = (delivery.accepted(), Learnt::default());
        let checks = self.checks.iter_mut();
        let honest = accepted.iter().filter_map(|it| {
            player
                .history
                .write(&it.action_hash)
                .filter(|it| !it.is_forged)
        });
        Seen {
            arrivals: (accepted
                .iter()
                .map(|it| (it.agent.clone(), it.action_hash.clone())))
            .collect(),
            violations: checks
                .flat_map(|it| it.on_delivery(player, delivery, is_final, &mut learnt))
                .collect(),
            chances: learnt.chances,
            accepted: honest.filter_map(|it| Attempt::of(player, it)).collect(),
            ..Seen::default()
        }
    }

    /// A forgery that expects nothing may be refused.
    fn forge(&mut self, player: &mut Player, step: &Forge) -> Checked<Seen> {
        if player.leaves_out(&step.write.by, "a forgery", step.write.terms()) {
            return Ok(Seen::default());
        }
        let forged = step.make(player)?;
        if step.rejected.is_some() {
            step.judge(player, &forged)?;
        }
        (self.is_agreed, self.has_changed) = (false, true);
        let mut seen = self.delivered(player, &forged.delivery, false);
        if forged.is_accepted() {
            let checks = self.checks.iter_mut();
            seen.violations
                .extend(checks.filter_map(|it| it.on_forgery(player, &forged.write)));
            seen.forged = Some(forged.write);
        }
        Ok(seen)
    }

    fn call(&mut self, player: &mut Player, step: &CallStep) -> Checked<Seen> {
        let call = &step.call;
        if player.leaves_out(&call.by, &call.function, &call.input) {
            return Ok(Seen::default());
        }
        let judges_answers = self
            .checks
            .iter()
            .any(|it| it.about().word == agents_disagree::WORD);
        if judges_answers && self.is_agreed && step.is_compared() {
            invariants::prepare(player)?;
        }
        let made = player.call(call)?;
        player.name_all(&made, step.name.as_deref());
        self.zomes.insert(call.function.clone(), made.zome.clone());
        let writes = player.history.writes_of(made.step).to_vec();
        player.remember(&made);
        let has_a_forgery = player.history.writes.iter().any(|it| it.is_forged);
        let checks =
            (self.checks.iter_mut()).filter(|it| !has_a_forgery || it.outlasts_a_forgery());
        let (mut learnt, mut is_compared) = (Learnt::default(), false);
        let mut violations =
            Vec::from_iter(checks.filter_map(|it| it.on_call(player, &made, &mut learnt)));
        for expectation in &step.expected {
            if !(matches!(expectation, Expect::SameForAll) && judges_answers) {
                player.expect(&made, expectation)?;
            } else if self.is_agreed && writes.is_empty() && !has_a_forgery {
                for check in &mut self.checks {
                    violations.extend(check.on_shared_read(player, &made, &mut learnt)?);
                }
                is_compared = player.history.writes_of(made.step).is_empty();
            }
        }
        self.is_agreed &= is_compared;
        self.has_changed |= !is_compared;
        let chances = std::mem::take(&mut learnt.chances);
        let answer = Answer {
            error: made.result.as_ref().err().cloned(),
            observed: player
                .past
                .last()
                .map(|it| it.observed.clone())
                .unwrap_or_default(),
            result: match made.refusal() {
                Some(refusal) => Err(refusal),
                None => Ok(made.result.unwrap_or(Value::Nil)),
            },
            input: made.input,
            writes,
            learnt,
        };
        Ok(Seen {
            answer: Some(answer),
            violations,
            chances,
            ..Seen::default()
        })
    }
}
