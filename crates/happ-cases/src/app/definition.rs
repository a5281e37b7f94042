//! A hApp with what each of its stages is given.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use dance_source::Diagnostic;
use sweet_stage::holochain::prelude::Timestamp;
use sweet_stage::{Coordinator, Happ, Limits, Stage};

use super::catalog::Catalog;
use super::path_names::PathNames;
use super::probes::Probes;
use super::rules::{Allowance, Invariant, Pin};
use super::{AppError, Stale, sources};

/// A hApp under test, with its settings. Cloning is cheap, and clones share the types that any of
/// them has learnt, so keep one in a `static`.
#[derive(Clone)]
pub struct App {
    #[doc(hidden)]
    pub happ: Happ,
    #[doc(hidden)]
    pub catalog: Catalog,
    /// Every file that it was read from.
    pub(crate) files: Vec<PathBuf>,
    /// The zomes' own files, as far as they are known.
    pub(crate) wasms: Vec<PathBuf>,
    /// Says that a zome was built for another release, on which it may still work.
    pub(crate) release_warning: Option<String>,
    /// The agents that the settings name, who need not be in a case.
    #[doc(hidden)]
    pub mentioned: BTreeSet<String>,
    #[doc(hidden)]
    pub allowances: Vec<Allowance>,
    #[doc(hidden)]
    pub invariants: Vec<Invariant>,
    pub(crate) pins: Vec<Pin>,
    pub(crate) starts_at: Option<Timestamp>,
    #[doc(hidden)]
    pub seed: u64,
    pub(crate) limits: Limits,
    /// Whether the Holochain that it ships on has them.
    pub(crate) has_unstable_features: bool,
    pub(crate) is_live: bool,
    /// If the lines that its cases reach are counted.
    #[doc(hidden)]
    pub probes: Option<Arc<Probes>>,
    pub(crate) path_names: Arc<PathNames>,
    properties: BTreeMap<String, serde_json::Value>,
    /// By agent and role.
    membrane_proofs: BTreeMap<(String, String), Vec<u8>>,
    init_properties: BTreeMap<(String, String), serde_json::Value>,
    coordinators: Vec<Coordinator>,
    arcless: BTreeSet<String>,
}

impl App {
    /// A hApp that is already read, with no settings.
    pub fn new(happ: Happ) -> Result<Self, AppError> {
        Ok(Self {
            release_warning: happ.release_warning()?,
            catalog: Catalog::of(&happ)?,
            files: happ.files().to_vec(),
            wasms: happ
                .files()
                .first()
                .map_or(Vec::new(), |it| sources::wasm_files(it)),
            probes: None,
            path_names: Arc::default(),
            happ,
            mentioned: BTreeSet::new(),
            allowances: Vec::new(),
            invariants: Vec::new(),
            pins: Vec::new(),
            starts_at: None,
            seed: 0,
            limits: Limits::default(),
            has_unstable_features: false,
            is_live: false,
            properties: BTreeMap::new(),
            membrane_proofs: BTreeMap::new(),
            init_properties: BTreeMap::new(),
            coordinators: Vec::new(),
            arcless: BTreeSet::new(),
        })
    }

    /// Replaces the DNA properties of a role. [`sweet_stage::key_of`] gives an agent's key.
    #[must_use]
    pub fn properties(mut self, role: impl Into<String>, properties: serde_json::Value) -> Self {
        self.properties.insert(role.into(), properties);
        self
    }

    /// Gives an agent its membrane proof for a role, in each case that has the agent.
    #[must_use]
    pub fn membrane_proof(
        mut self,
        agent: impl Into<String>,
        role: impl Into<String>,
        proof: impl Into<Vec<u8>>,
    ) -> Self {
        (self.membrane_proofs).insert((agent.into(), role.into()), proof.into());
        self
    }

    /// Gives an agent what its `init` reads with `get_init_properties`, in a role.
    #[must_use]
    pub fn init_properties(
        mut self,
        agent: impl Into<String>,
        role: impl Into<String>,
        properties: serde_json::Value,
    ) -> Self {
        (self.init_properties).insert((agent.into(), role.into()), properties);
        self
    }

    /// Has an agent store nothing of others, as on a phone, in each case that has the agent.
    #[must_use]
    pub fn without_arc(mut self, agent: impl Into<String>) -> Self {
        self.arcless.insert(agent.into());
        self
    }

    /// Where the clock starts, in each case that does not say. The default is 2027-01-01T00:00:00Z.
    #[must_use]
    pub fn starts_at(mut self, time: Timestamp) -> Self {
        self.starts_at = Some(time);
        self
    }

    /// What `random_bytes` draws from, in each case that does not say. The default is 0.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// What a zome may use before it is taken for a runaway.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Plays cases on Holochain's own call path and transport, on loopback. A case that needs a
    /// scripted network is skipped, and says why. An exploration is always scripted.
    #[must_use]
    pub fn live_network(mut self) -> Self {
        self.is_live = true;
        self
    }

    /// Adds a coordinator zome that the hApp does not ship.
    pub fn coordinator(mut self, coordinator: Coordinator) -> Result<Self, AppError> {
        let (role, code) = self.happ.check_coordinator(&coordinator)?;
        self.catalog.add(&role, code)?;
        self.coordinators.push(coordinator);
        Ok(self)
    }

    /// A role's DNA hash as the manifests ship it, so without the properties that are set for tests.
    pub fn dna_hash(&self, role: &str) -> Result<String, AppError> {
        Ok(self.happ.dna(role)?.hash.to_string())
    }

    /// Another build, with these settings as far as it has their roles.
    pub(crate) fn around(&self, mut other: Self) -> Result<Self, AppError> {
        // A zome that is the same keeps what has been learnt of it, and the names from its sources.
        for zome in &mut other.catalog.zomes {
            *zome = self.catalog.twin_of(zome).unwrap_or(zome).clone();
        }
        let mut app = Self {
            wasms: [other.wasms, self.wasms.clone()].concat(),
            happ: other.happ,
            catalog: other.catalog,
            files: other.files,
            release_warning: other.release_warning,
            pins: Vec::new(),
            path_names: Arc::default(),
            coordinators: Vec::new(),
            ..self.clone()
        };
        let roles = app.happ.roles();
        app.properties.retain(|role, _| roles.contains(&&**role));
        app.membrane_proofs.retain(|it, _| roles.contains(&&*it.1));
        app.init_properties.retain(|it, _| roles.contains(&&*it.1));
        self.coordinators
            .iter()
            .cloned()
            .try_fold(app, Self::coordinator)
    }

    /// What may make a verdict mislead: zomes that are older than their sources, or that were built
    /// for another Holochain than the one that plays them or that users have.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let stale = self.stale_files().into_iter();
        let stale = stale.map(|it| Diagnostic::warning(it.to_string()).with_help(it.cure()));
        self.build_warnings().into_iter().chain(stale).collect()
    }

    /// Those of the [`warnings`](Self::warnings) that are about Holochain.
    pub fn build_warnings(&self) -> Vec<Diagnostic> {
        let release = self.release_warning.iter().map(Diagnostic::warning);
        let is_unforeseen = !self.has_unstable_features
            && self
                .catalog
                .imports("accept_countersigning_preflight_request");
        let unstable = is_unforeseen.then(|| {
            let why = "a zome imports countersigning, so it loads only in a Holochain that was built with `unstable-countersigning`";
            Diagnostic::warning(why).with_help(
                "turn that feature of the hdk off, or if you ship on such a Holochain, put `unstable_features: true` in dance.yaml",
            )
        });
        release.chain(unstable).collect()
    }

    /// The files that are older than what they are made from, as of now.
    pub fn stale_files(&self) -> Vec<Stale> {
        sources::staleness(&self.happ, &self.wasms)
    }

    #[doc(hidden)]
    pub fn has_arc(&self, agent: &str) -> bool {
        !self.arcless.contains(agent)
    }

    /// The agents that have a setting of their own.
    #[doc(hidden)]
    pub fn singled_out(&self) -> BTreeSet<&String> {
        let places = self
            .membrane_proofs
            .keys()
            .chain(self.init_properties.keys());
        places.map(|it| &it.0).chain(&self.arcless).collect()
    }

    /// These agents with their settings, not yet joined in a network.
    pub(crate) fn stage(&self, agents: &[String]) -> Stage {
        let stage = Stage::new(self.happ.clone()).agents(agents);
        let mut stage = stage.init_at_first_call().limits(self.limits);
        for (role, properties) in &self.properties {
            stage = stage.properties(role, properties.clone());
        }
        for ((agent, role), proof) in self
            .membrane_proofs
            .iter()
            .filter(|it| agents.contains(&it.0.0))
        {
            stage = stage.membrane_proof(agent, role, proof.clone());
        }
        for ((agent, role), it) in self
            .init_properties
            .iter()
            .filter(|it| agents.contains(&it.0.0))
        {
            stage = stage.init_properties(agent, role, it);
        }
        let arcless = agents.iter().filter(|it| !self.has_arc(it));
        let stage = arcless.fold(stage, Stage::without_arc);
        self.coordinators
            .iter()
            .cloned()
            .fold(stage, Stage::coordinator)
    }
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("App").field(&self.happ).finish()
    }
}
