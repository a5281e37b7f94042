//! Tells whether a conductor has zome calls or callbacks that run or wait to.
//!
//! Each of them owns a sender of its app's signals, from before its cause returns until its own end.
//! At rest only the conductor owns one for each app, and each cell one.

use holochain::conductor::ConductorHandle;
use holochain::prelude::Signal;
use tokio::sync::broadcast::{Sender, WeakSender};

use crate::error::{During, Result};

#[derive(Default)]
pub(super) struct Calls {
    apps: Vec<WeakSender<Signal>>,
    cells: usize,
}

impl Calls {
    pub async fn on(conductor: &ConductorHandle) -> Result<Self> {
        let cells = conductor.running_cell_ids();
        let mut apps: Vec<Sender<Signal>> = Vec::new();
        for cell in &cells {
            let sender = conductor.get_signal_tx(cell).await;
            let sender = sender.during("wait for callbacks")?;
            if !apps.iter().any(|app| app.same_channel(&sender)) {
                apps.push(sender);
            }
        }
        Ok(Self {
            apps: apps.iter().map(Sender::downgrade).collect(),
            cells: cells.len(),
        })
    }

    pub fn once_the_cells_are_gone(self) -> Self {
        Self { cells: 0, ..self }
    }

    pub fn have_ended(&self) -> bool {
        let at_rest = self.apps.len() + self.cells;
        let senders = || -> usize { self.apps.iter().map(WeakSender::strong_count).sum() };
        // Twice, because work can pass from one app to another while they are counted.
        senders() <= at_rest && senders() <= at_rest
    }
}
