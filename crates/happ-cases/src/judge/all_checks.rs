//! Plays one step, and asks each check about it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use dance_engine::player::Checked;
use dance_report::timeline::MomentKind;
use sweet_stage::Delivery;
use sweet_stage::holochain::prelude::ActionHash;

use super::incidents;
use super::invariants::{self, Rules};
use crate::app::Zome;
use crate::call::Expect;
use crate::checks::{self, Check, Learnt, Violation, agents_disagree};
use crate::play::{CallFailure, Player, Write};
use crate::steps::{CallStep, Deliver, Step, StepKind};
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
}

/// What came of a call.
pub struct Answer {
    /// What the function was given.
    pub input: Value,
    /// What it returned, or why it failed.
    pub result: Result<Value, CallFailure>,
    /// What it wrote, in any cell.
    pub writes: Vec<Write>,
    /// What the checks have learnt from it.
    pub learnt: Learnt,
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
            let delivery = deliver_what_there_is(player, deliver)?;
            Ok(self.delivered(player, &delivery, false))
        } else {
            step.play(player).map(|()| Seen::default())
        }
    }

    fn delivered(&mut self, player: &Player, delivery: &Delivery, is_final: bool) -> Seen {
        let (accepted, checks) = (delivery.accepted().into_iter(), self.checks.iter_mut());
        Seen {
            answer: None,
            arrivals: (accepted.map(|it| (it.agent.clone(), it.action_hash.clone()))).collect(),
            violations: checks
                .flat_map(|it| it.on_delivery(player, delivery, is_final))
                .collect(),
        }
    }

    fn call(&mut self, player: &mut Player, step: &CallStep) -> Checked<Seen> {
        let call = &step.call;
        let input = call
            .input
            .as_ref()
            .map(|it| it.value(&player.history.names));
        if matches!(input, Some(Ok(None))) {
            let text = format!(
                "{} is left out: it needs a result that there is not",
                call.function
            );
            player.note(MomentKind::Refusal, [Some(&call.by), None], text, None);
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
        let (mut learnt, mut is_compared, checks) =
            (Learnt::default(), false, self.checks.iter_mut());
        let mut violations =
            Vec::from_iter(checks.filter_map(|it| it.on_call(player, &made, &mut learnt)));
        for expectation in &step.expected {
            if !(matches!(expectation, Expect::SameForAll) && judges_answers) {
                player.expect(&made, expectation)?;
            } else if self.is_agreed && writes.is_empty() {
                for check in &mut self.checks {
                    violations.extend(check.on_shared_read(player, &made, &mut learnt)?);
                }
                is_compared = player.history.writes_of(made.step).is_empty();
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
            learnt,
        };
        Ok(Seen {
            answer: Some(answer),
            arrivals: Vec::new(),
            violations,
        })
    }
}

/// A call may have failed, so the steps that wrote nothing are left out of `only`.
fn deliver_what_there_is(player: &mut Player, step: &Deliver) -> Checked<Delivery> {
    let has_written = |it: &usize| {
        player
            .history
            .writes_of(*it)
            .iter()
            .any(|it| it.author == step.from)
    };
    let mut only = step.only.clone();
    only.iter_mut().for_each(|it| it.retain(has_written));
    match only.as_deref() {
        Some([]) => Ok(Delivery::default()),
        only => player.deliver(&step.from, &step.to, only),
    }
}
