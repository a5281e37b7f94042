//! The source of every choice that the generator makes.

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

/// The choices of one case. They are drawn as `u32`, so the width of `usize` plays no part.
pub struct Dice(ChaCha20Rng);

impl Dice {
    /// Each case has a stream of its own, so it does not matter which thread plans it, or when.
    pub fn new(seed: u64, case: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&case.to_le_bytes());
        Self(ChaCha20Rng::from_seed(key))
    }

    /// A number under `limit`; 0 if there is none.
    ///
    /// This is Lemire's method. A library's may change in any release, and with it every seed's cases.
    pub fn below(&mut self, limit: usize) -> usize {
        let limit = u32::try_from(limit).unwrap_or(u32::MAX).max(1);
        let uneven = limit.wrapping_neg() % limit;
        loop {
            let product = u64::from(self.0.next_u32()) * u64::from(limit);
            if product as u32 >= uneven {
                return (product >> 32) as usize;
            }
        }
    }

    /// True this many times in a hundred.
    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    /// One of the options, if there is any.
    pub fn pick<'a, T>(&mut self, options: &'a [T]) -> Option<&'a T> {
        options.get(self.below(options.len()))
    }

    /// One of the options.
    pub fn one_of<T: Copy, const N: usize>(&mut self, options: [T; N]) -> T {
        options[self.below(N)]
    }

    /// One of the options, each as likely as its weight. None if all weigh nothing.
    pub fn weighted<T: Copy>(&mut self, options: &[(T, usize)]) -> Option<T> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_the_numbers_that_it_gave_in_every_release() {
        let mut dice = Dice::new(7, 3);
        let limits = [1, 2, 100, 1000, 3_000_000_000, usize::MAX];
        let first = [0, 1, 27, 530, 1_530_147_380, 2_409_250_692];
        let second = [0, 1, 82, 786, 2_397_998_336, 2_388_030_041];
        assert_eq!(limits.map(|it| dice.below(it)), first);
        assert_eq!(limits.map(|it| dice.below(it)), second);
    }
}
