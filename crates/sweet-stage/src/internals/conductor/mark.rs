//! A state of one running conductor, and the way back to it.

use std::collections::{BTreeMap, BTreeSet};

use holochain::prelude::DnaHash;
use holochain_conductor_api::state::ConductorState;
use lair_keystore_api::prelude::LairEntry;
use serde::{Deserialize, Serialize};

use super::database::dht_files;
use super::journal::{Journal, Rows};
use super::node::Node;
use crate::error::{During, Result};

/// Code is stored by its hash, so what a lease compiled may stay for the next to reuse.
const CODE_TABLES: [&str; 2] = ["Wasm", "CompiledWasm"];
/// What changes in the conductor's own database while its apps stay as they are.
const OWN_TABLES: [&str; 3] = ["BlockSpan", "InitProperties", "Nonce"];
const ACTION: &str = "reset the conductor";

pub(crate) struct Mark {
    dhts: BTreeMap<DnaHash, Journal>,
    definitions: Journal,
    own: Journal,
    /// How many entries the keystore had at the first mark, and has at this one.
    keystore: (usize, usize),
    installed: Installed,
}

/// All that sets a conductor apart from another with the same apps. It has no code.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedState {
    dhts: BTreeMap<DnaHash, Rows>,
    own: Rows,
    secrets: Vec<LairEntry>,
}

/// What no journal undoes. A clone cell that failed its genesis shows only as a file.
#[derive(PartialEq)]
struct Installed {
    state: ConductorState,
    files: BTreeSet<String>,
}

impl Installed {
    async fn on(node: &Node) -> Result<Self> {
        let (state, files) = (node.state().await?, dht_files(node.root())?);
        Ok(Self { state, files })
    }
}

impl Mark {
    pub async fn of(node: &Node) -> Result<Self> {
        let mut dhts = BTreeMap::new();
        for dna in node.dnas() {
            let journal = Journal::begin(node.database(&dna), |_| true).await?;
            dhts.insert(dna, journal);
        }
        let (definitions, own) = (node.definitions.clone(), node.own_database.clone());
        Ok(Self {
            dhts,
            definitions: Journal::begin(definitions, |it| !CODE_TABLES.contains(&it)).await?,
            own: Journal::begin(own, |it| OWN_TABLES.contains(&it)).await?,
            keystore: (node.keystore.mark(), node.keystore.mark()),
            installed: Installed::on(node).await?,
        })
    }

    pub async fn undo(&self, node: &Node) -> Result<()> {
        for journal in self.dhts.values().chain([&self.own]) {
            journal.undo().await?;
        }
        node.host(node.keystore.forget_since(self.keystore.1))
            .await??;
        if self.definitions.undo().await? {
            for app in Vec::from_iter(self.installed.state.installed_apps().keys()) {
                node.reload(app).await?;
            }
        }
        Ok(())
    }

    pub async fn is_undoable(&self, node: &Node) -> Result<bool> {
        node.conductor.check_running().during(ACTION)?;
        for journal in self.dhts.values() {
            if journal.saw_a_change("ScheduledFunction").await? {
                return Ok(false);
            }
        }
        Ok(Installed::on(node).await? == self.installed)
    }

    /// The conductor's present state, unless its apps or their zomes have changed since the mark.
    pub async fn save(&self, node: &Node) -> Result<Option<SavedState>> {
        if node.is_unresettable()
            || !self.is_undoable(node).await?
            || self.definitions.saw_any_change().await?
        {
            return Ok(None);
        }
        let mut dhts = BTreeMap::new();
        for (dna, journal) in &self.dhts {
            dhts.insert(dna.clone(), journal.rows().await?);
        }
        let secrets = node.keystore.added_since(self.keystore.0);
        Ok(Some(SavedState {
            dhts,
            secrets,
            ..self.save_without_chains().await?
        }))
    }

    /// The state of a conductor that has only just been marked, as it was before genesis.
    pub async fn save_without_chains(&self) -> Result<SavedState> {
        let own = self.own.rows().await?;
        Ok(SavedState {
            own,
            ..SavedState::default()
        })
    }

    /// Puts the conductor in a state that was saved on one with the same apps, and marks that.
    pub async fn load(&mut self, node: &Node, state: &SavedState) -> Result<()> {
        for (dna, journal) in &self.dhts {
            journal
                .load(state.dhts.get(dna).map_or(&[], |it| it))
                .await?;
        }
        self.own.load(&state.own).await?;
        node.host(node.keystore.forget_since(self.keystore.0))
            .await??;
        node.keystore.add(&state.secrets);
        self.keystore.1 = node.keystore.mark();
        Ok(())
    }

    /// Marks the present state, which [`save`](Self::save) has just given.
    pub async fn renew(&mut self, node: &Node) -> Result<()> {
        for journal in self.dhts.values().chain([&self.own]) {
            journal.mark().await?;
        }
        self.keystore.1 = node.keystore.mark();
        Ok(())
    }
}
