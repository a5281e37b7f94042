//! Moves a scripted network's clock, for all its conductors at once.

use holochain::prelude::Timestamp;

use super::router::Router;
use crate::internals::conductor::system_time;

/// About what a call takes on a real conductor.
const TICK_MICROS: i64 = 10_000;

impl Router {
    pub fn now(&self) -> Timestamp {
        let state = self.state.lock();
        (state.now).unwrap_or_else(|| Timestamp(system_time().0 + state.lead))
    }

    /// Stands for time that passes, and so does nothing to a network that keeps the system's.
    pub fn move_clock(&self, micros: i64) {
        let mut state = self.state.lock();
        state.now = state.now.map(|it| Timestamp(it.0.saturating_add(micros)));
        for node in self.nodes() {
            node.set_time(state.now);
            node.set_lead(state.lead);
        }
    }

    /// Moves either kind of clock, unless it is past `time`.
    pub fn skip_to(&self, time: Timestamp) {
        let micros = (time.0 - self.now().0).max(0);
        if self.plan.is_open {
            self.state.lock().lead += micros;
        }
        self.move_clock(micros);
    }

    /// The time that a step takes.
    pub fn tick(&self) {
        self.move_clock(TICK_MICROS);
    }

    /// The client waits for something, so the last call's `post_commit` has ended before the next.
    pub fn pause(&self) {
        self.forget_late_writes();
        self.tick();
    }

    pub fn reseed(&self, seed: u64) {
        let micros = self.state.lock().reseed(seed);
        self.move_clock(micros);
    }
}
