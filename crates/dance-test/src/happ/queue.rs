//! Has cases take turns on a template's networks. Starting another costs as much as many cases do,
//! so that is done only when they have waited about as long in all.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

const START_OF_A_CONDUCTOR: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub(crate) struct Queue {
    state: Mutex<State>,
    freed: Condvar,
}

#[derive(Default)]
struct State {
    networks: usize,
    in_use: usize,
    /// Since the last network was added.
    waited: Duration,
}

/// The use of one network, until it is dropped.
pub(crate) struct Turn(Arc<Queue>);

impl Queue {
    pub(crate) fn take_turn(self: &Arc<Self>, conductors: usize) -> Turn {
        let (mut state, cost) = (self.state.lock(), START_OF_A_CONDUCTOR * conductors as u32);
        while state.in_use == state.networks {
            let (patience, since) = (cost.saturating_sub(state.waited), Instant::now());
            if state.networks == 0 || patience.is_zero() {
                (state.networks, state.waited) = (state.networks + 1, Duration::ZERO);
            } else {
                self.freed.wait_for(&mut state, patience);
                state.waited += since.elapsed();
            }
        }
        state.in_use += 1;
        Turn(self.clone())
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.0.state.lock().in_use -= 1;
        self.0.freed.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_free_network_is_used_again_and_a_stuck_one_holds_nobody_up_for_good() {
        let queue = Arc::new(Queue::default());
        drop(queue.take_turn(1));
        let _stuck = queue.take_turn(1);
        assert_eq!(queue.state.lock().networks, 1);

        let _next = queue.take_turn(1);
        assert_eq!(queue.state.lock().networks, 2);
    }
}
