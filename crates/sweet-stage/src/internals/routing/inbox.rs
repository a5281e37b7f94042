//! Keeps an agent's signals until the test reads them.

use std::collections::VecDeque;
use std::sync::Arc;

use holochain::prelude::{CellId, Signal};
use parking_lot::Mutex;
use tokio::sync::broadcast::error::{RecvError, TryRecvError};
use tokio::sync::broadcast::{Receiver, Sender};
use tokio::task::AbortHandle;

use crate::error::{Result, StageError};
use crate::internals::process::runtime::spawn;

/// How far a zome may run ahead of the task that collects. The conductor's own channel allows 64.
const SLACK: usize = 1 << 14;
const MOST_UNREAD: usize = 100_000;

/// A channel of that size takes milliseconds to make, so one that nobody can send on is used again.
static SPARE: Mutex<Vec<Sender<Signal>>> = Mutex::new(Vec::new());

pub(crate) struct Unread {
    pub cell: CellId,
    pub zome: String,
    /// As MessagePack.
    pub payload: Vec<u8>,
}

pub(crate) struct Inbox {
    pub(super) sender: Sender<Signal>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    sources: Vec<Receiver<Signal>>,
    listeners: Vec<AbortHandle>,
    unread: VecDeque<Unread>,
    lost: u64,
}

impl Inbox {
    /// Unless it `keeps` them, signals reach only those who [subscribe](Self::subscribe).
    pub(super) fn new(keeps: bool) -> Arc<Self> {
        let inbox = Arc::new(Self {
            sender: SPARE.lock().pop().unwrap_or_else(|| Sender::new(SLACK)),
            state: Mutex::default(),
        });
        if keeps {
            inbox.listen(inbox.sender.subscribe());
        }
        inbox
    }

    pub fn subscribe(&self) -> Receiver<Signal> {
        self.sender.subscribe()
    }

    pub(super) fn listen(self: &Arc<Self>, source: Receiver<Signal>) {
        // The task only waits on a copy. Were it to carry signals, a reader could overtake one.
        let (mut wakeup, inbox) = (source.resubscribe(), Arc::downgrade(self));
        self.state.lock().sources.push(source);
        let listener = spawn(async move {
            while wakeup.recv().await.err() != Some(RecvError::Closed)
                && let Some(inbox) = inbox.upgrade()
            {
                inbox.state.lock().collect();
            }
        });
        self.state.lock().listeners.push(listener.abort_handle());
    }

    /// Lets `read` take what it wants, unless signals were lost. That is told once.
    pub fn read<T>(&self, read: impl FnOnce(&mut VecDeque<Unread>) -> Result<T>) -> Result<T> {
        let mut state = self.state.lock();
        state.collect();
        match std::mem::take(&mut state.lost) {
            0 => read(&mut state.unread),
            lost => Err(StageError::conductor(
                "read the signals",
                format!("{lost} were lost: they came too fast, or {MOST_UNREAD} were unread"),
            )),
        }
    }

    pub fn has_news(&self) -> bool {
        let mut state = self.state.lock();
        state.collect();
        state.lost > 0 || !state.unread.is_empty()
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        let listeners = &self.state.get_mut().listeners;
        listeners.iter().for_each(AbortHandle::abort);
        // A subscriber that is left must not hear the next lease.
        let is_heard = listeners.is_empty() && self.sender.receiver_count() > 0;
        if self.sender.strong_count() == 1 && !is_heard {
            SPARE.lock().push(self.sender.clone());
        }
    }
}

impl State {
    fn collect(&mut self) {
        for source in &mut self.sources {
            loop {
                match source.try_recv() {
                    Ok(Signal::App { .. }) if self.unread.len() >= MOST_UNREAD => self.lost += 1,
                    Ok(Signal::App {
                        cell_id,
                        zome_name,
                        signal,
                    }) => self.unread.push_back(Unread {
                        cell: cell_id,
                        zome: zome_name.to_string(),
                        payload: signal.into_inner().0,
                    }),
                    Ok(_) => {}
                    Err(TryRecvError::Lagged(count)) => self.lost += count,
                    Err(TryRecvError::Empty | TryRecvError::Closed) => break,
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use holochain::prelude::{AgentPubKey, AppSignal, DnaHash, ExternIO};

    use super::*;

    #[test]
    fn a_loss_is_told_and_never_passed_over() {
        let (dna, agent) = (vec![0; 32], vec![0; 32]);
        let signal = Signal::App {
            cell_id: CellId::new(DnaHash::from_raw_32(dna), AgentPubKey::from_raw_32(agent)),
            zome_name: "zome".into(),
            signal: AppSignal::new(ExternIO(Vec::new())),
        };
        let inbox = Inbox::new(true);
        for _ in 0..MOST_UNREAD + 2 {
            inbox.sender.send(signal.clone()).unwrap();
            inbox.state.lock().collect();
        }
        let count = || inbox.read(|unread| Ok(unread.len()));
        assert!(count().unwrap_err().to_string().contains("2 were lost"));
        assert_eq!(count().unwrap(), MOST_UNREAD);
    }
}
