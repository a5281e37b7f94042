//! The scheduled functions of a scripted network. They are kept from the conductors, whose clocks
//! would run them at any moment.

use holochain::prelude::{CellId, Schedule, ScheduledFn};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Timetable(Vec<(Key, Option<Schedule>)>);

/// A cell, a zome and a function.
type Key = (CellId, String, String);

fn key(cell: &CellId, function: &ScheduledFn) -> Key {
    let (zome, name) = (function.zome_name(), function.fn_name());
    (cell.clone(), zome.to_string(), name.to_string())
}

impl Timetable {
    /// What `function` would be given at its next run, if it is scheduled.
    pub fn get(&self, cell: &CellId, function: &ScheduledFn) -> Option<Option<Schedule>> {
        let wanted = key(cell, function);
        let found = self.0.iter().find(|(key, _)| *key == wanted);
        found.map(|(_, schedule)| schedule.clone())
    }

    pub fn put(&mut self, cell: &CellId, function: &ScheduledFn, schedule: Option<Schedule>) {
        self.remove(cell, function);
        self.0.push((key(cell, function), schedule));
    }

    pub fn remove(&mut self, cell: &CellId, function: &ScheduledFn) {
        let unwanted = key(cell, function);
        self.0.retain(|(key, _)| *key != unwanted);
    }
}
