//! Has cases take turns on the networks of a run. Starting another costs as much as many cases do,
//! so that is done only when they have waited about as long in all.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

const START_OF_A_CONDUCTOR: Duration = Duration::from_millis(500);
/// So many networks are started without any wait.
const FIRST_NETWORKS: usize = 2;

#[derive(Default)]
pub(crate) struct Queue {
    state: Mutex<State>,
    freed: Condvar,
}

#[derive(Default)]
struct State {
    networks: usize,
    in_use: usize,
    /// A network's conductors are starting. Another start would end no sooner.
    is_starting: bool,
    /// Since the last network had started.
    waited: Duration,
}

/// The use of one network, until it is dropped.
pub(crate) struct Turn {
    queue: Arc<Queue>,
    is_starting: bool,
}

impl Queue {
    pub(crate) fn take_turn(self: &Arc<Self>, conductors: usize) -> Turn {
        let (mut state, cost) = (self.state.lock(), START_OF_A_CONDUCTOR * conductors as u32);
        let mut is_starting = false;
        while state.in_use == state.networks {
            let (patience, since) = (cost.saturating_sub(state.waited), Instant::now());
            let is_among_the_first = state.networks < FIRST_NETWORKS;
            if state.is_starting && !is_among_the_first {
                self.freed.wait(&mut state);
            } else if is_among_the_first || patience.is_zero() {
                (state.networks, state.is_starting, is_starting) = (state.networks + 1, true, true);
            } else {
                self.freed.wait_for(&mut state, patience);
                state.waited += since.elapsed();
            }
        }
        state.in_use += 1;
        let queue = self.clone();
        Turn { queue, is_starting }
    }
}

impl Turn {
    /// Says that its network is running.
    pub(crate) fn begin(&mut self) {
        if std::mem::take(&mut self.is_starting) {
            let mut state = self.queue.state.lock();
            (state.is_starting, state.waited) = (false, Duration::ZERO);
            self.queue.freed.notify_all();
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.begin();
        self.queue.state.lock().in_use -= 1;
        self.queue.freed.notify_one();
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

        let mut second = queue.take_turn(1);
        second.begin();
        let _third = queue.take_turn(1);
        assert_eq!(queue.state.lock().networks, 3);
    }

    #[test]
    fn a_slow_start_is_no_reason_for_another() {
        let queue = Arc::new(Queue::default());
        let starting = [(); FIRST_NETWORKS].map(|()| queue.take_turn(0));
        std::thread::scope(|scope| {
            let next = scope.spawn(|| queue.take_turn(0));
            std::thread::sleep(Duration::from_millis(50));
            assert!(!next.is_finished());
            drop(starting);
        });
    }
}
