//! What a scripted network keeps beside its conductors. A template holds it, so a lease goes on
//! from where the set-up ended.

use std::hash::{BuildHasher, RandomState};

use holochain::prelude::{CellId, Timestamp};
use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use serde::{Deserialize, Serialize};

use super::scheduled::ScheduledFunctions;
use crate::data::Site;
use crate::plan::Plan;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct NetworkState {
    /// None where the conductors keep the system's time.
    pub now: Option<Timestamp>,
    /// By how many microseconds they are then ahead of it.
    #[serde(skip)]
    pub lead: i64,
    seed: u64,
    draws: u64,
    pub scheduled: ScheduledFunctions,
    /// While the clock runs a function: when what that schedules is due, which is the next round.
    pub next_round: Option<Timestamp>,
    /// The cells in which a call has met a warrant. Only that makes one with no arc validate.
    pub warned: Vec<CellId>,
    /// The strict writes of the last call's `post_commit`, which Holochain runs beside the next call.
    pub(super) late_writes: Vec<(CellId, Site)>,
}

impl NetworkState {
    pub fn at_the_start(plan: &Plan) -> Self {
        Self {
            now: plan.start(),
            ..Self::default()
        }
    }

    /// Of an open network. No two draw the same bytes, as no two real ones would.
    pub fn unrepeatable() -> Self {
        Self {
            seed: RandomState::new().hash_one(()),
            ..Self::default()
        }
    }

    pub(super) fn draw(&mut self) -> ChaCha20Rng {
        let mut stream = ChaCha20Rng::seed_from_u64(self.seed);
        stream.set_stream(self.draws);
        self.draws += 1;
        stream
    }

    /// Gives the microseconds by which the clock should move, so that hashes differ too.
    pub(super) fn reseed(&mut self, seed: u64) -> i64 {
        const MOST_MICROS: u32 = 100_000;
        (self.seed, self.draws) = (seed, 0);
        match seed {
            0 => 0,
            _ => i64::from(1 + self.draw().next_u32() % MOST_MICROS),
        }
    }
}
