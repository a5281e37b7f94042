//! The order in which a suite's threads take its cases.

use std::collections::{HashMap, VecDeque};

/// Cases by their group, in the order listed. A thread keeps to one group, then takes one that nobody
/// has begun, and at last helps with the longest.
pub(super) struct CaseQueue {
    queues: Vec<VecDeque<usize>>,
    begun: usize,
}

impl CaseQueue {
    pub(super) fn new<'a>(groups: impl Iterator<Item = &'a str>) -> Self {
        let (mut places, mut queues) = (HashMap::new(), Vec::<VecDeque<usize>>::new());
        for (case, group) in groups.enumerate() {
            let place = *places.entry(group).or_insert(queues.len());
            queues.resize_with(places.len(), VecDeque::new);
            queues[place].push_back(case);
        }
        Self { queues, begun: 0 }
    }

    /// `own` is the calling thread's group.
    pub(super) fn next(&mut self, own: &mut Option<usize>) -> Option<usize> {
        if own.is_none_or(|it| self.queues[it].is_empty()) {
            let longest = || (0..self.queues.len()).max_by_key(|it| self.queues[*it].len());
            *own = Some(self.begun)
                .filter(|it| *it < self.queues.len())
                .or_else(longest);
            self.begun += 1;
        }
        self.queues[(*own)?].pop_front()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_case_is_taken_once_and_a_thread_keeps_to_its_kin() {
        let mut queue = CaseQueue::new("abacaa".split("").filter(|it| !it.is_empty()));
        let mut threads = [None; 2];
        let taken = [0, 1, 0, 1, 1, 0, 1].map(|it| queue.next(&mut threads[it]));
        assert_eq!(taken[..6], [0, 1, 2, 3, 4, 5].map(Some));
        assert_eq!(taken[6], None);
    }
}
