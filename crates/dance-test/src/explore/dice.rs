//! The source of every choice that the generator makes.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// The choices of one case. They are drawn as `u32`, so the width of `usize` plays no part.
pub(super) struct Dice(TestRunner);

impl Dice {
    /// Each case has a stream of its own, so it does not matter which thread plans it, or when.
    pub(super) fn new(seed: u64, case: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&case.to_le_bytes());
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &key);
        Self(TestRunner::new_with_rng(Config::default(), rng))
    }

    /// A number under `limit`; 0 if there is none.
    pub(super) fn below(&mut self, limit: usize) -> usize {
        let limit = u32::try_from(limit).unwrap_or(u32::MAX).max(1);
        let drawn = (0..limit).new_tree(&mut self.0);
        drawn.map_or(0, |tree| tree.current() as usize)
    }

    /// True this many times in a hundred.
    pub(super) fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub(super) fn pick<'a, T>(&mut self, options: &'a [T]) -> Option<&'a T> {
        options.get(self.below(options.len()))
    }

    pub(super) fn one_of<T: Copy, const N: usize>(&mut self, options: [T; N]) -> T {
        options[self.below(N)]
    }

    pub(super) fn weighted<T: Copy>(&mut self, options: &[(T, usize)]) -> Option<T> {
        let mut drawn = self.below(options.iter().map(|(_, weight)| weight).sum());
        for &(option, weight) in options {
            if drawn < weight {
                return Some(option);
            }
            drawn -= weight;
        }
        None
    }
}
