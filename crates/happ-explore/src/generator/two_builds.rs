//! The tactics for comparing builds: ordinary writes of many kinds, and reads of them that an upgrade may come before.

use super::prerequisites::about;
use super::state::Generator;
use crate::input::InputHints;
use crate::knowledge::FunctionProfile;

const FUNCTIONS_TOURED: usize = 6;
const WRITES_READ: usize = 4;
const READS_OF_EACH: usize = 2;

impl Generator<'_> {
    /// Has the agents call several functions that may write, each with what the others have left.
    pub(super) fn tour(&mut self) -> Option<()> {
        let mut functions = self.some_of(
            self.knowledge.those(|it| it.has_written || !it.has_told),
            FUNCTIONS_TOURED,
        );
        functions.sort_by_key(|it| {
            let profile = &self.knowledge.functions[*it];
            (!profile.has_written, profile.works_on().len())
        });
        let mut last = None;
        for function in functions {
            let by = self.agent_for(&[function]);
            if self.undelivered.iter().any(|it| it.1 != by) {
                self.catch_up();
            }
            let done = self.call(
                function,
                by,
                last.map_or_else(InputHints::default, about),
                0,
            );
            last = last.or(done.filter(|it| it.has_written()).map(|it| it.call.id));
        }
        Some(())
    }

    pub(super) fn read_back(&mut self) {
        self.call_twice_at_once();
        self.catch_up();
        let plan = self.played.plan.iter().filter(|it| it.1);
        let mut writes = Vec::from_iter(plan.filter_map(|it| it.0.as_call()).cloned());
        // The last call of each function stands for the others.
        writes.retain(|it| self.knowledge.functions[it.function].has_written);
        writes.sort_by_key(|it| (it.function, std::cmp::Reverse(it.id)));
        writes.dedup_by_key(|it| it.function);
        for place in self.some_of(Vec::from_iter(0..writes.len()), WRITES_READ) {
            let write = &writes[place];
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
