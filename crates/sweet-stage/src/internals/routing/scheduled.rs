//! The scheduled functions of a scripted network. They are kept from the conductors, whose
//! schedulers would run them at any moment.

use holochain::prelude::{AgentPubKey, CellId, Schedule, ScheduledFn, Timestamp};
use serde::{Deserialize, Serialize};

/// In the order in which they were scheduled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ScheduledFunctions(Vec<ScheduledRun>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ScheduledRun {
    pub cell: CellId,
    pub zome: String,
    pub function: String,
    /// What the function is given.
    pub schedule: Option<Schedule>,
    pub due: Timestamp,
}

impl ScheduledRun {
    fn is(&self, cell: &CellId, function: &ScheduledFn) -> bool {
        self.cell == *cell
            && self.zome == function.zome_name().0
            && self.function == function.fn_name().0
    }
}

impl ScheduledFunctions {
    /// What `function` would be given at its next run, if it is scheduled.
    pub fn get(&self, cell: &CellId, function: &ScheduledFn) -> Option<Option<Schedule>> {
        let found = self.0.iter().find(|it| it.is(cell, function));
        found.map(|it| it.schedule.clone())
    }

    pub fn put(
        &mut self,
        cell: &CellId,
        function: &ScheduledFn,
        schedule: Option<Schedule>,
        due: Timestamp,
    ) {
        self.remove(cell, function);
        self.0.push(ScheduledRun {
            cell: cell.clone(),
            zome: function.zome_name().to_string(),
            function: function.fn_name().to_string(),
            schedule,
            due,
        });
    }

    pub fn remove(&mut self, cell: &CellId, function: &ScheduledFn) {
        self.0.retain(|it| !it.is(cell, function));
    }

    /// Of an agent whose conductor starts, Holochain keeps only the persisted ones.
    pub fn drop_ephemeral(&mut self, agent: &AgentPubKey) {
        let is_persisted = |it: &ScheduledRun| matches!(it.schedule, Some(Schedule::Persisted(_)));
        (self.0).retain(|it| it.cell.agent_pubkey() != agent || is_persisted(it));
    }

    /// Those that are due by `time`, the earliest first.
    pub fn due_by(&self, time: Timestamp) -> Vec<ScheduledRun> {
        let mut due = Vec::from_iter(self.0.iter().filter(|it| it.due <= time).cloned());
        due.sort_by_key(|it| it.due);
        due
    }
}
