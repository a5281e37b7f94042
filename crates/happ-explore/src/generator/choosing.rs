//! Which function is called next, and by whom.

use dance_engine::explore::Dice;

use super::state::Generator;
use crate::knowledge::{CALLER, FunctionProfile, rarity};

/// One of `options`, whose weights are from [`rarity`]. Once each has been done a few times, it is
/// mostly none, so a tactic makes way for others when it has little more to find.
pub(super) fn seldom_done<T: Copy>(dice: &mut Dice, options: &[(T, usize)]) -> Option<T> {
    let most = options.iter().map(|it| it.1).max()?;
    (dice.weighted(options)).filter(|_| dice.below(rarity(0)) < most)
}

impl Generator<'_> {
    /// An agent for whom all of these tend to succeed. Some are for a moderator alone.
    pub(super) fn agent_for(&mut self, functions: &[usize]) -> usize {
        let weight = |(at, name): (usize, &String)| {
            let rates = functions
                .iter()
                .map(|it| self.knowledge.functions[*it].score(CALLER, name).rate());
            (at, 1 + (1000.0 * rates.product::<f64>()) as usize)
        };
        let weights = Vec::from_iter(self.explored.agents.iter().enumerate().map(weight));
        self.dice.weighted(&weights).unwrap_or(0)
    }

    /// Up to `count` different functions, and most often those that touch what `writer` writes.
    pub(super) fn related(
        &mut self,
        writer: Option<usize>,
        is_wanted: impl Fn(&FunctionProfile) -> bool,
        count: usize,
    ) -> Vec<usize> {
        let profile = &self.knowledge.functions;
        let weight = |at: usize| {
            let mut written = writer.iter().flat_map(|it| &profile[*it].writes);
            let is_related = written.any(|it| profile[at].touches.contains(&it.1));
            (
                at,
                if is_related {
                    30
                } else if profile[at].touches.is_empty() {
                    6
                } else {
                    1
                },
            )
        };
        let mut left = Vec::from_iter(self.knowledge.those(is_wanted).into_iter().map(weight));
        let each = (0..count).map_while(|_| {
            let chosen = self.dice.weighted(&left)?;
            left.retain(|it| it.0 != chosen);
            Some(chosen)
        });
        each.collect()
    }
}
