//! Which function is called next, and by whom.

use dance_engine::explore::Dice;

use super::state::Generator;
use crate::knowledge::{CALLER, FunctionProfile, TacticKey, rarity};

/// One of `options`, whose weights are from [`rarity`]. Once each has been done a few times, it is
/// mostly none, so a tactic makes way for others when it has little more to find.
pub(super) fn seldom_done<T: Copy>(dice: &mut Dice, options: &[(T, usize)]) -> Option<T> {
    let most = options.iter().map(|it| it.1).max()?;
    (dice.weighted(options)).filter(|_| dice.below(rarity(0)) < most)
}

impl Generator<'_> {
    /// One of the things that a tactic can be used on, as [`seldom_done`] chooses. It counts as used.
    pub(super) fn seldom_used(
        &mut self,
        options: impl IntoIterator<Item = TacticKey>,
    ) -> Option<(usize, usize)> {
        let uses = &mut self.knowledge.uses;
        let weights = Vec::from_iter(
            options
                .into_iter()
                .map(|it| (it, rarity(uses.get(&it).copied().unwrap_or(0)))),
        );
        let chosen = seldom_done(&mut self.dice, &weights)?;
        *uses.entry(chosen).or_default() += 1;
        Some((chosen.1, chosen.2))
    }

    /// The reads that touch what `writer` writes.
    pub(super) fn readers_of(&self, writer: usize) -> Vec<usize> {
        let written = &self.knowledge.functions[writer].writes;
        (self.knowledge)
            .those(|it| it.is_a_read() && written.iter().any(|write| it.touches.contains(&write.1)))
    }

    /// Each writer of which `is_wanted` holds, with each of its readers.
    pub(super) fn pairs(
        &self,
        is_wanted: impl Fn(&FunctionProfile) -> bool,
    ) -> Vec<(usize, usize)> {
        let writers = self.knowledge.those(is_wanted).into_iter();
        writers
            .flat_map(|writer| {
                self.readers_of(writer)
                    .into_iter()
                    .map(move |it| (writer, it))
            })
            .collect()
    }

    /// Up to `count` of `all`, in a random order.
    pub(super) fn some_of(&mut self, mut all: Vec<usize>, count: usize) -> Vec<usize> {
        Vec::from_iter(
            (0..count.min(all.len())).map(|_| all.swap_remove(self.dice.below(all.len()))),
        )
    }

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
