//! Moves a scripted network's clock, for all its conductors at once.

use holochain::prelude::Timestamp;

use super::router::Router;

/// About what a call takes on a real conductor.
const TICK_MICROS: i64 = 10_000;

impl Router {
    pub fn now(&self) -> Timestamp {
        self.state.lock().now.unwrap_or_else(Timestamp::now)
    }

    /// Does nothing to a network that keeps the system's time.
    pub fn move_clock(&self, micros: i64) {
        let mut state = self.state.lock();
        state.now = state.now.map(|it| Timestamp(it.0.saturating_add(micros)));
        self.nodes()
            .iter()
            .for_each(|node| node.set_time(state.now));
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
