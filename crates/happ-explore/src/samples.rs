//! Generated cases for another judge than the explorer's.

use dance_engine::explore::Dice;
use dance_source::Origin;
use happ_cases::step::Script;

use crate::act::Act;
use crate::director::Director;
use crate::error::ExploreError;
use crate::lore::Lore;
use crate::session::Session;
use crate::settings::Exploration;

impl Exploration {
    /// Each has just the calls of a generated case, at most as many as it has steps. They expect nothing.
    pub(crate) fn samples(&self, count: u64) -> Result<Vec<Script>, ExploreError> {
        let ground = self.ground()?;
        let (mut lore, mut scripts) = (Lore::new(ground.functions.len()), Vec::new());
        self.study(&ground, &mut lore)?;
        let mut numbers = 1..=count.saturating_mul(4);
        while let Some(number) = numbers.next().filter(|_| (scripts.len() as u64) < count) {
            let session =
                Session::open(&ground, None).map_err(|it| ExploreError::Network(it.to_string()))?;
            let dice = Dice::new(self.seed, number);
            let played = Director::new(&ground, &mut lore, session, dice, None).run(self.steps);
            let mut script = Script::new(
                format!("seed {}, case {number}", self.seed),
                Origin::default(),
            );
            script.agents.clone_from(&ground.agents);
            let calls = played
                .acts
                .iter()
                .map(|it| &it.0)
                .filter(|it| it.turn().is_some());
            script.steps = calls
                .take(self.steps)
                .map(|it: &Act| it.step(&ground, &[]))
                .collect();
            scripts.extend((!script.steps.is_empty()).then_some(script));
        }
        Ok(scripts)
    }
}
