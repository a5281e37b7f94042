//! Fails a case for the faults that it shows, unless it says that it means them.

use std::collections::{BTreeSet, HashSet};

use dance_engine::player::Checked;
use dance_report::Failure;
use dance_source::Origin;
use dance_source::yaml::quote;
use sweet_stage::holochain::prelude::ActionHash;

use super::{incidents, invariants};
use crate::checks::{self, Check, Violation, callback_failed, honest_write_refused, trap};
use crate::play::{Network, Player};
use crate::script::Script;
use crate::steps::{Step, StepKind};

pub struct FaultJudge {
    checks: Vec<Box<dyn Check>>,
    allowed: Vec<(String, Origin)>,
    /// The words of `allowed` that have let something pass.
    needed: BTreeSet<String>,
    /// The refused actions that an `expect_refusals` has counted.
    counted: HashSet<ActionHash>,
    /// Refusals of honest writes, each at its step, that a later step may yet count.
    pending: Vec<(ActionHash, Violation, Origin)>,
    pub(crate) has_seen_a_runaway: bool,
}

/// What follows a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ahead {
    /// Steps that may have an `expect_refusals`.
    AnySteps,
    OtherSteps,
    Nothing,
}

impl Ahead {
    pub(crate) fn of(later: &[Step]) -> Self {
        let counts =
            |it: &Step| matches!(&it.kind, StepKind::ExpectRefusals(step) if step.count > 0);
        match later {
            [] => Self::Nothing,
            _ if later.iter().any(counts) => Self::AnySteps,
            _ => Self::OtherSteps,
        }
    }
}

impl FaultJudge {
    pub(crate) fn new(allowed: Vec<(String, Origin)>) -> Self {
        let mut checks = checks::all();
        checks.retain(|it| it.about().holds_in_every_case());
        Self {
            checks,
            allowed,
            needed: BTreeSet::new(),
            counted: HashSet::new(),
            pending: Vec::new(),
            has_seen_a_runaway: false,
        }
    }

    /// Judges the step that has just been `played`. A fault is told first, as the likely cause of
    /// whatever else went wrong.
    pub(crate) fn step(&mut self, player: &mut Player, played: Checked, ahead: Ahead) -> Checked {
        let has_agreed = player.effects.has_agreed;
        // A step that has failed ends the case, and the refusals that it may have counted are hints.
        let may_wait = ahead == Ahead::AnySteps || (played.is_err() && !self.pending.is_empty());
        match (self.examine(player, may_wait), played) {
            (Err(fault), Err(failure)) => return Err(with_its_effect(*fault, *failure)),
            (Err(failure), Ok(())) | (Ok(()), Err(failure)) => return Err(failure),
            (Ok(()), Ok(())) => {}
        }
        let is_owed = ahead == Ahead::Nothing && player.history.has_unasked_agents;
        if (has_agreed || is_owed) && !player.app.invariants.is_empty() {
            self.ask_invariants(player, ahead, may_wait)?;
        }
        if ahead == Ahead::Nothing {
            let ran = player.run_what_is_due();
            self.examine(player, false)?;
            ran?;
        }
        Ok(())
    }

    /// For a case that has passed.
    pub(crate) fn warnings(&mut self, player: &Player, script: &Script) -> Vec<Failure> {
        let mut warnings = Vec::new();
        for warning in &player.history.warnings {
            if self.allows(&warning.word) {
                continue;
            }
            // A set-up may have been played for the steps of another file.
            let step = warning
                .step
                .checked_sub(1)
                .and_then(|it| script.steps.get(it));
            let origin = step.map_or(&warning.origin, |it| &it.origin).clone();
            let hint = advice(&warning.word);
            warnings.push(Failure::new(&warning.message).at(origin).with_hint(hint));
        }
        // A live network hides most faults.
        let can_tell = player.network != Network::Live;
        for (word, origin) in self
            .allowed
            .iter()
            .filter(|it| can_tell && !self.needed.contains(&it.0))
        {
            let warning = Failure::new(format!(
                "the case allows `{word}`, and nothing in it needs that"
            ));
            warnings.push(
                warning
                    .at(origin.clone())
                    .with_hint("take it out, so that it hides no later fault"),
            );
        }
        warnings.into_iter().map(|it| player.named(it)).collect()
    }

    /// A call would run an agent's `init` too early. So one that has made none is asked only at the
    /// end of the case, after one more agreement, for which all are brought together.
    fn ask_invariants(&mut self, player: &mut Player, ahead: Ahead, may_wait: bool) -> Checked {
        if ahead == Ahead::Nothing {
            if !player.history.is_whole() {
                player.heal()?;
            }
            let agreed = invariants::prepare(player).and_then(|()| player.deliver_all());
            self.examine(player, may_wait)?;
            agreed?;
        }
        let broken = invariants::declared(player, None);
        self.examine(player, may_wait)?;
        broken.iter().try_for_each(|it| self.rule_on(player, it))
    }

    fn examine(&mut self, player: &mut Player, may_wait: bool) -> Checked {
        player.recall_genesis()?;
        let effects = std::mem::take(&mut player.effects);
        for violation in incidents::violations(&mut self.checks, player, &effects.incidents) {
            self.rule_on(player, &violation)?;
        }
        let mut refusals = effects.refusals;
        refusals.retain(|it| player.is_honest(it));
        refusals.sort_by_key(|it| (it.action.timestamp(), it.action.action_seq()));
        for arrival in refusals {
            let violation = honest_write_refused::violation(player, &arrival);
            self.pending
                .push((arrival.action_hash, violation, player.origin.clone()));
        }
        self.counted.extend(effects.counted);
        self.pending.retain(|it| !self.counted.contains(&it.0));
        if may_wait {
            return Ok(());
        }
        for (_, violation, origin) in std::mem::take(&mut self.pending) {
            self.rule_on(player, &violation)
                .map_err(|it| it.at(origin))?;
        }
        Ok(())
    }

    fn rule_on(&mut self, player: &mut Player, violation: &Violation) -> Checked {
        let is_allowed = self.allows(&violation.check)
            || (violation.is_of_a_callback && self.allows(callback_failed::WORD))
            || violation.is_allowed(&player.app);
        self.has_seen_a_runaway |= violation.is_a_runaway;
        if is_allowed {
            player
                .history
                .troubles
                .push(format!("{}: {}", violation.check, violation.sentence));
            return Ok(());
        }
        player.has_seen_a_fault = true;
        let mut failure = violation.as_failure();
        if violation.is(honest_write_refused::WORD) {
            failure.hints.push(
                "if the case means that, count it in a later step, with `expect_refusals`"
                    .to_owned(),
            );
        } else if !violation.is(trap::WORD) || violation.is_of_a_callback {
            failure.hints.push(advice(&violation.check));
        }
        Err(failure.into())
    }

    fn allows(&mut self, word: &str) -> bool {
        let is_allowed = self.allowed.iter().any(|it| it.0 == word);
        self.needed.extend(is_allowed.then(|| word.to_owned()));
        is_allowed
    }
}

fn advice(word: &str) -> String {
    format!(
        "if the case means that, write `allow: [{}]` beside its `steps`",
        quote(word)
    )
}

/// The message of a call that trapped would only say the same again.
fn with_its_effect(mut fault: Failure, effect: Failure) -> Box<Failure> {
    let is_news = |it: &String| !it.starts_with("the zome trapped");
    fault.origin = effect.origin.or(fault.origin);
    fault.differences = effect.differences;
    let said = fault.message.clone().unwrap_or_default();
    let hints = effect.hints.into_iter().filter(|it| !said.contains(it));
    fault.hints.extend(hints);
    let message = effect.message.filter(is_news);
    fault
        .explained_by(message.map(|it| format!("in this step, {it}")))
        .into()
}
