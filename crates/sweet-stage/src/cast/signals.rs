//! The signals that an agent's zomes emit to its client.

use std::time::Duration;

use holochain::prelude::CellId;
use serde::de::DeserializeOwned;

use super::agent::Agent;
use crate::call::decode;
use crate::data::CallError;
use crate::error::{Result, StageError};
use crate::internals::process::runtime::eventually;
use crate::internals::routing::Unread;

const SIGNALS_SHOWN: usize = 10;

impl Agent {
    /// [Settles](crate::Cast::settle), and takes the agent's unread signals, oldest first.
    ///
    /// If one is not a `T`, none is taken; any signal is a `serde_json::Value`. Signals are kept from
    /// the start of the lease, through restarts, up to 100,000 unread.
    pub fn signals<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        self.take_signals(None)
    }

    /// Settles, and asserts that the agent has no unread signal.
    #[track_caller]
    pub fn assert_no_signals(&self) {
        let found = match self.signals::<serde_json::Value>() {
            Ok(signals) if signals.is_empty() => return,
            Ok(signals) => {
                let shown = signals.iter().take(SIGNALS_SHOWN).map(ToString::to_string);
                format!("{}: {}", signals.len(), Vec::from_iter(shown).join(", "))
            }
            Err(error) => error.to_string(),
        };
        let name = self.name();
        panic!("{name}'s signals\n  expected  none\n  found     {found}")
    }

    /// Takes the oldest unread signal, and waits up to `limit` for one.
    ///
    /// It is for signals that no settling foresees: from a live network, or a function that the
    /// clock runs.
    pub fn next_signal<T: DeserializeOwned>(&self, limit: Duration) -> Result<T> {
        let agent = self.index;
        let group = self.cast.block_on(move |group| async move {
            let inbox = &group.router.inboxes[agent];
            eventually(limit, || std::future::ready(inbox.has_news())).await;
            Ok(group)
        })?;
        group.router.inboxes[agent].read(|unread| {
            let silence =
                || StageError::conductor("read a signal", format!("none came in {limit:?}"));
            let signal = open(unread.front().ok_or_else(silence)?)?;
            unread.pop_front();
            Ok(signal)
        })
    }

    /// Takes those of one cell and zome, or else all.
    pub(crate) fn take_signals<T: DeserializeOwned>(
        &self,
        source: Option<(&CellId, &str)>,
    ) -> Result<Vec<T>> {
        let agent = self.index;
        let group = self.cast.block_on(move |group| async move {
            group.settle().await?;
            Ok(group)
        })?;
        let is_wanted = |it: &Unread| source.is_none_or(|source| source == (&it.cell, &it.zome));
        group.router.inboxes[agent].read(|unread| {
            let wanted = unread.iter().filter(|it| is_wanted(it));
            let signals = wanted.map(open).collect::<Result<_>>()?;
            unread.retain(|it| !is_wanted(it));
            Ok(signals)
        })
    }
}

fn open<T: DeserializeOwned>(signal: &Unread) -> Result<T> {
    decode(&signal.payload).map_err(|error| {
        let cause = error.to_string().replacen("the result", "it", 1);
        let message = format!("the zome {:?} emitted a signal, but {cause}", signal.zome);
        CallError::Codec { message }.into()
    })
}
