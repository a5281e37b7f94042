//! A scripted network's clock and seed.

use std::time::Duration;

use holochain::prelude::Timestamp;

use super::Cast;
use crate::call::advance_time;
use crate::error::Result;

impl Cast {
    /// The time at which the next call begins. Unless the network is scripted, that is the system's.
    pub fn now(&self) -> Result<Timestamp> {
        Ok(self.group()?.router.now())
    }

    /// Moves a scripted network's clock, and runs each scheduled function at its time, in order.
    /// Gives how many ran. One that fails is among the [`callback_failures`](Self::callback_failures).
    pub fn advance_time(&self, by: Duration) -> Result<usize> {
        self.block_on(move |group| advance_time(group, by))
    }

    /// Stands for a client that waits a moment: the clock moves as it does after a call, and the last
    /// call's `post_commit` no longer [races](crate::IncidentKind::RacesWith) with the next call.
    pub fn pause(&self) -> Result<()> {
        self.group().map(|it| it.router.pause())
    }

    /// From now on, the zomes of a scripted network draw their random bytes and keys from `seed`.
    /// Any but the default, 0, also moves the clock by up to a tenth of a second, so hashes differ.
    pub fn reseed(&self, seed: u64) -> Result<()> {
        let group = self.group()?;
        group.require_scripted("has a seed")?;
        group.router.reseed(seed);
        Ok(())
    }
}
