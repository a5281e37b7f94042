//! How a case ends if builds are compared: with reads of what it wrote, which an upgrade may come before.

use super::prerequisites::about;
use super::state::Generator;
use crate::knowledge::FunctionProfile;

const WRITES_READ: usize = 3;
const READS_OF_EACH: usize = 2;

impl Generator<'_> {
    pub(super) fn read_back(&mut self) {
        self.call_twice_at_once();
        self.catch_up();
        let plan = &self.played.plan;
        let has_written = |place: &usize| {
            let (planned, matters) = &plan[*place];
            *matters
                && planned
                    .as_call()
                    .is_some_and(|it| self.knowledge.functions[it.function].has_written)
        };
        let places = Vec::from_iter((0..plan.len()).filter(has_written));
        for place in self.some_of(places, WRITES_READ) {
            let Some(write) = self.played.plan[place].0.as_call().cloned() else {
                continue;
            };
            for read in self.related(
                Some(write.function),
                FunctionProfile::is_a_read,
                READS_OF_EACH,
            ) {
                let by = self.any_agent();
                self.call(read, by, about(write.id), 0);
            }
        }
    }
}
