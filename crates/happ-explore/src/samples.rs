//! Generated cases for another judge than the explorer's.

use dance_engine::explore::Dice;
use dance_source::Origin;
use happ_cases::script::Script;
use happ_cases::steps::Step;

use crate::error::ExploreError;
use crate::examples::learn_from_cases;
use crate::generator::Generator;
use crate::knowledge::Knowledge;
use crate::planned_step::PlannedStep;
use crate::session::{Session, Terms};
use crate::settings::Exploration;

impl Exploration {
    /// Each has just the calls of a generated case, at most as many as it has steps. They expect nothing.
    pub(crate) fn samples(&self, count: u64) -> Result<Vec<Script>, ExploreError> {
        let explored = self.explored()?;
        let (mut knowledge, mut scripts) = (Knowledge::new(explored.functions.len()), Vec::new());
        for plan in learn_from_cases(
            &self.written_cases(&mut Vec::new())?,
            &explored,
            &mut knowledge,
        ) {
            knowledge.keep_opening(plan.into());
        }
        let mut numbers = 1..=count.saturating_mul(4);
        while let Some(number) = numbers.next().filter(|_| (scripts.len() as u64) < count) {
            let session = Session::open(&explored, Terms::default())
                .map_err(|it| ExploreError::Network(it.to_string()))?;
            let dice = Dice::new(self.seed, number);
            let played = Generator::new(&explored, &mut knowledge, session, dice, None)
                .run_plainly(self.steps);
            let mut script = Script::new(
                format!("seed {}, case {number}", self.seed),
                Origin::default(),
            );
            script.agents.clone_from(&explored.agents);
            let calls = played
                .plan
                .iter()
                .map(|it| &it.0)
                .filter(|it| it.as_call().is_some());
            script.steps = calls
                .take(self.steps)
                .flat_map(|it: &PlannedStep| it.resolved(&explored, &mut Vec::new()))
                .map(|it| Step::new(Origin::default(), it))
                .collect();
            scripts.extend((!script.steps.is_empty()).then_some(script));
        }
        Ok(scripts)
    }
}
