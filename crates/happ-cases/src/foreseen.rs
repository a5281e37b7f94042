//! A case whose `check` compares builds. It is judged first, and then played for its report.

use dance_engine::player::Checked;

use crate::checks::Violation;
use crate::comparison::{Comparison, on_side};
use crate::play::Player;
use crate::run_context::RunContext;
use crate::script::Script;
use crate::steps::{Step, StepKind};
use crate::transcript::{Side, play_leniently};

/// A value that the toss of a coin decides is the same under so many seeds once in 4,096 times.
const SEEDS_AGAINST_CHANCE: u64 = 12;
const EARLIER_NAMED: usize = 3;

pub(crate) struct Foreseen {
    side: Side,
    /// The step at which the case fails. It is the last that can, since that is what a finding leads up to.
    last: Option<usize>,
    violations: Vec<(usize, Violation)>,
}

impl Foreseen {
    /// Also gives the case as it is to be played.
    pub fn of(
        context: &RunContext,
        script: &Script,
        check: &str,
    ) -> Result<(Self, Script), String> {
        let compared = Comparison::new(context)
            .judge(script, SEEDS_AGAINST_CHANCE)
            .map_err(|it| it.to_string())?;
        let mut violations = compared.violations;
        if violations.is_empty() && !compared.chances.contains(&check) {
            return Err(format!(
                "no step of the case could be compared, so `{check}` checks nothing in it"
            ));
        }
        violations.retain(|it| it.1.is(check));
        let faults = Vec::from_iter(
            violations
                .iter()
                .filter(|it| !it.1.is_allowed(&context.app))
                .map(|it| (it.0, it.1.function.clone())),
        );
        let last = faults.last().map(|it| it.0);
        for (_, violation) in violations.iter_mut().filter(|it| Some(it.0) == last) {
            let earlier = faults
                .iter()
                .filter(|it| Some(it.0) != last && it.1 != violation.function)
                .take(EARLIER_NAMED);
            let earlier = Vec::from_iter(
                earlier.map(|(step, function)| format!("{function} in step {step}")),
            );
            let line = format!(
                "this may follow from an earlier difference: {}",
                earlier.join(", ")
            );
            violation
                .details
                .extend((!earlier.is_empty()).then_some(line));
        }
        let side = if script.has_step(StepKind::is_an_upgrade) {
            Side::Upgraded
        } else {
            Side::New
        };
        Ok((
            Self {
                side,
                last,
                violations,
            },
            on_side(script, side),
        ))
    }

    /// Gives the violations of the step.
    pub fn play(&self, player: &mut Player, step: &Step) -> Checked<Vec<Violation>> {
        play_leniently(player, step, self.side)?;
        let number = player.history.step;
        let counts =
            |it: &Violation| Some(number) == self.last || it.is_allowed(&player.builds.tested);
        Ok(Vec::from_iter(
            self.violations
                .iter()
                .filter(|it| it.0 == number && counts(&it.1))
                .map(|it| it.1.clone()),
        ))
    }
}
