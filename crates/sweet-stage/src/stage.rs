//! The builder that says what a template holds.

use std::collections::BTreeSet;
use std::panic::Location;
use std::path::PathBuf;

use holochain::prelude::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cast::Cast;
use crate::data::Limits;
use crate::error::{BoxError, Result, StageError, warn};
use crate::happ::{Coordinator, Happ};
use crate::internals::ribosome::wants_placeholders;
use crate::plan::{CacheConfig, Plan, Progress, Topology};
use crate::release;
use crate::template::{self, SetUpIdentity, Template};

/// Describes a hApp, its agents and its starting state. Nothing starts until
/// [`set_up`](Self::set_up) or [`template`](Self::template), which check the whole description.
#[derive(Clone, Debug)]
#[must_use]
pub struct Stage {
    plan: Plan,
    unvalidated: BTreeSet<String>,
    inputs: Vec<Vec<u8>>,
    fingerprint: Option<Vec<u8>>,
    /// Why an argument could not be taken, to be told when the description is checked.
    fault: Option<String>,
}

impl Stage {
    /// One conductor, with `happ` installed for one agent, `alice`.
    pub fn new(happ: Happ) -> Self {
        Self {
            plan: Plan::new(happ, "alice"),
            unvalidated: BTreeSet::new(),
            inputs: Vec::new(),
            fingerprint: None,
            fault: None,
        }
    }

    /// Installs the hApp once for each name. A name always gives the same key.
    ///
    /// Unless [`scripted`](Self::scripted) or [`networked`](Self::networked), the agents share a
    /// conductor and see each other's writes at once.
    pub fn agents(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.plan.agents = names.into_iter().map(Into::into).collect();
        self
    }

    /// Gives each agent a conductor of its own, on which nothing happens until the test says so.
    ///
    /// Published data arrives only in a delivery, such as [`Cast::deliver_all`], and a scheduled
    /// function runs only in [`Cast::advance_time`] or [`Zome::run_scheduled`](crate::Zome::run_scheduled).
    /// A call returns when its `post_commit` and remote signals have ended too. The network has its
    /// own clock and seed, so the same calls give the same hashes.
    pub fn scripted(mut self) -> Self {
        (self.plan.topology, self.plan.is_stock) = (Topology::Scripted, false);
        self
    }

    /// Is to [`scripted`](Self::scripted) as [`networked_after_set_up`](Self::networked_after_set_up)
    /// is to [`networked`](Self::networked).
    pub fn scripted_after_set_up(mut self) -> Self {
        self.plan.apart = true;
        self.scripted()
    }

    /// On a scripted network, each lease begins with only those deliveries that the set-up made.
    /// Otherwise every agent begins with all that the set-up wrote.
    pub fn leave_undelivered(mut self) -> Self {
        self.plan.undelivered = true;
        self
    }

    /// Gives each agent a conductor of its own, which gossips with the others over loopback.
    pub fn networked(mut self) -> Self {
        self.plan.topology = Topology::Live;
        self
    }

    /// As [`networked`](Self::networked), but every agent is offline during the set-up, and then
    /// gets a copy of what the others wrote without validating it again.
    ///
    /// A large set-up then takes as long as on one conductor, however many agents there are.
    pub fn networked_after_set_up(mut self) -> Self {
        self.plan.apart = true;
        self.networked()
    }

    /// As [`networked`](Self::networked), but each call takes Holochain's own path, on its own
    /// compiler. So no [`Incident`](crate::Incident) and no failed callback is seen.
    pub fn stock_network(mut self) -> Self {
        self.plan.is_stock = true;
        self.networked()
    }

    /// Leaves each cell's `init` until its first call, as Holochain does. Otherwise it has run
    /// before the set-up.
    pub fn init_at_first_call(mut self) -> Self {
        self.plan.defers_init = true;
        self
    }

    /// Where a scripted network's clock starts. The default is 2027-01-01T00:00:00Z.
    pub fn starts_at(mut self, time: Timestamp) -> Self {
        self.plan.starts_at = Some(time);
        self
    }

    /// What a zome may use on a scripted network.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.plan.limits = limits;
        self
    }

    /// Replaces the DNA properties of a role.
    pub fn properties(mut self, role: impl Into<String>, properties: serde_json::Value) -> Self {
        self.plan.properties.insert(role.into(), properties);
        self
    }

    /// Gives an agent its membrane proof for a role. The zome receives exactly these bytes.
    pub fn membrane_proof(
        mut self,
        agent: impl Into<String>,
        role: impl Into<String>,
        proof: impl Into<Vec<u8>>,
    ) -> Self {
        let place = (agent.into(), role.into());
        self.plan.membrane_proofs.insert(place, proof.into());
        self
    }

    /// Gives an agent what its `init` reads with `get_init_properties`, in a role.
    pub fn init_properties(
        mut self,
        agent: impl Into<String>,
        role: impl Into<String>,
        properties: impl Serialize,
    ) -> Self {
        let place = (agent.into(), role.into());
        match rmp_serde::to_vec_named(&properties) {
            Ok(bytes) => drop(self.plan.init_properties.insert(place, bytes)),
            Err(why) => self.fault = Some(format!("init properties cannot be encoded: {why}")),
        }
        self
    }

    /// Leaves an agent without the hApp until [`Agent::join`](crate::Agent::join).
    pub fn joins_late(mut self, agent: impl Into<String>) -> Self {
        self.plan.late.insert(agent.into());
        self
    }

    /// Has an agent of a network store nothing of others, as on a phone. It asks them for everything.
    pub fn without_arc(mut self, agent: impl Into<String>) -> Self {
        self.plan.arcless.insert(agent.into());
        self
    }

    /// Adds a coordinator zome to the template, for every agent.
    pub fn coordinator(mut self, coordinator: Coordinator) -> Self {
        self.plan.coordinators.push(coordinator);
        self
    }

    /// Lets an agent write what its own conductor would refuse. The set-up is still validated.
    pub fn without_self_validation(mut self, agent: impl Into<String>) -> Self {
        self.unvalidated.insert(agent.into());
        self
    }

    /// Names something that the set-up captures or reads at run time, such as a file's contents.
    /// Different inputs give different templates.
    pub fn input(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.inputs.push(bytes.as_ref().to_vec());
        self
    }

    /// Identifies the set-up by `bytes` alone, so that its template outlives a recompile and is
    /// shared between executables. You must change `bytes` whenever the set-up changes.
    pub fn fingerprint(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.fingerprint = Some(bytes.as_ref().to_vec());
        self
    }

    /// Keeps templates in `folder`, instead of `DANCE_CACHE_DIR` or the user's cache folder.
    pub fn cache_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.plan.cache = CacheConfig::locate(Some(folder.into()), self.plan.cache.limit);
        self
    }

    /// Evicts the least recently used templates above this many bytes. The default is 2 GiB.
    pub fn cache_limit(mut self, bytes: u64) -> Self {
        self.plan.cache.limit = bytes;
        self
    }

    /// Tells `listener` of each slow step of building the template, such as compiling a zome.
    pub fn on_progress(mut self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.plan.progress = Progress(Some(std::sync::Arc::new(listener)));
        self
    }

    /// The template of the hApp as installed and initialised, with nothing else written.
    pub fn template(self) -> Result<Template<()>> {
        self.obtain(Some(SetUpIdentity::Nothing), |_| Ok(()))
    }

    /// The template of the state that `set_up` leaves, together with what it returns.
    ///
    /// The closure runs on this thread, and only if no process has built the template yet. It is
    /// identified by the running executable, so any recompile runs it again. A closure that
    /// captures variables runs every time, unless [`input`](Self::input) or
    /// [`fingerprint`](Self::fingerprint) describes them. So does a `dyn Fn`, unless it has a
    /// fingerprint.
    #[track_caller]
    pub fn set_up<T, F>(self, set_up: F) -> Result<Template<T>>
    where
        T: Serialize + DeserializeOwned,
        F: FnOnce(&Cast) -> Result<T, BoxError>,
    {
        let identity = self.identify::<F, fn(&Cast) -> Result<T, BoxError>>(&set_up);
        self.obtain(identity, set_up)
    }

    /// As [`set_up`](Self::set_up), for async code, and without blocking.
    ///
    /// The set-up runs in the task that awaits this, so it may rely on that task's runtime and need
    /// not be `Send`. If the future is dropped before the set-up ends, no template is kept.
    #[track_caller]
    pub fn set_up_async<T, F, W>(self, set_up: F) -> impl Future<Output = Result<Template<T>>>
    where
        T: Serialize + DeserializeOwned + Send + Sync + 'static,
        F: FnOnce(Cast) -> W,
        W: Future<Output = Result<T, BoxError>>,
    {
        let identity = self.identify::<F, fn(Cast) -> W>(&set_up);
        template::set_up_here(set_up, |stand_in| self.obtain(identity, stand_in))
    }

    /// `Pointer` is the type of a function pointer with the signature of `set_up`.
    #[track_caller]
    fn identify<F, Pointer>(&self, set_up: &F) -> Option<SetUpIdentity> {
        match &self.fingerprint {
            Some(bytes) => Some(SetUpIdentity::Fingerprint(bytes.clone())),
            None => {
                let identity = SetUpIdentity::of::<F, Pointer>(set_up, !self.inputs.is_empty());
                let place = Location::caller();
                let warn = |why: &&str| warn(&format!("the set-up at {place} {why}"));
                identity.inspect_err(warn).ok()
            }
        }
    }

    fn obtain<T: Serialize + DeserializeOwned>(
        mut self,
        identity: Option<SetUpIdentity>,
        set_up: impl FnOnce(&Cast) -> Result<T, BoxError>,
    ) -> Result<Template<T>> {
        if let Some(fault) = self.fault {
            return Err(StageError::Invalid(fault));
        }
        self.plan.check(&self.unvalidated)?;
        release::check(self.plan.happ.mismatches())?;
        for coordinator in std::mem::take(&mut self.plan.coordinators) {
            let placed = self.plan.happ.resolve_coordinator(coordinator)?;
            self.plan.coordinators.push(placed);
        }
        self.plan.has_placeholders = wants_placeholders(&self.plan);
        let key = identity.map(|identity| template::key_of(&self.plan, &identity, &self.inputs));
        template::obtain(self.plan, self.unvalidated, key, set_up)
    }
}
