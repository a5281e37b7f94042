//! The conductor lane: our zomes in a conductor that starts from a provisioned template.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use holons_happ::{DNAS, HAPP_MANIFEST, INTEGRITY_ZOME, PROBES_WASM, PROBES_ZOME, WASMS};
use holons_model::{HolonError, encode};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use sweet_stage::{Agent, CallError, Cast, Coordinator, Happ, Lease, Stage, StageError, Template};

use super::backend::SpaceTransport;
use super::provision::provision;
use super::{BootstrapError, CallFailure, Network, Prepared, Provisioned, Space, SpaceConfig};

pub(super) struct ConductorSpace {
    pub(super) cast: Cast,
    /// Who makes the calls, if not the first agent.
    agent: Option<Agent>,
    lease: Mutex<Option<Lease<Arc<Provisioned>>>>,
    /// Those of all agents.
    calls: Arc<AtomicU64>,
}

pub(super) fn restore(
    config: &SpaceConfig,
    prepared: &Prepared,
) -> Result<(Arc<dyn Space>, Arc<Provisioned>), BootstrapError> {
    let template = template(config, prepared)?;
    let lease = if config.is_dedicated {
        template.dedicated()
    } else {
        template.lease()
    }?;
    if config.agents.is_some() {
        // Added to the lease, so that one template and one pool serve every case.
        coordinators(config).try_for_each(|zome| lease.add_coordinator(zome))?;
    }
    let space = ConductorSpace::new(lease.cast());
    *space.lease.lock() = Some(lease);
    Ok((Arc::new(space), template.output().clone()))
}

/// The packed holons hApp, as `npm run build:happ` writes it.
///
/// # Panics
/// If the embedded manifests and zomes do not make a hApp.
pub fn production_happ() -> Happ {
    static HAPP: LazyLock<Result<Happ, StageError>> =
        LazyLock::new(|| Happ::from_manifests(HAPP_MANIFEST, DNAS, WASMS));
    let packed = HAPP.as_ref().cloned();
    packed.unwrap_or_else(|error| panic!("cannot pack the holons hApp: {error}"))
}

/// The test-only coordinator that writes with no preflight, so that Integrity itself is reached.
pub fn probes_coordinator() -> Coordinator {
    Coordinator::new(PROBES_ZOME, PROBES_WASM).depends_on(INTEGRITY_ZOME)
}

fn coordinators(config: &SpaceConfig) -> impl Iterator<Item = Coordinator> {
    let zomes = config.coordinators.iter();
    zomes.map(|(name, wasm)| Coordinator::new(name, wasm).depends_on(INTEGRITY_ZOME))
}

fn template(
    config: &SpaceConfig,
    prepared: &Prepared,
) -> Result<Template<Arc<Provisioned>>, BootstrapError> {
    let mut stage = Stage::new(production_happ()).fingerprint(fingerprint(prepared)?);
    if let Some(agents) = &config.agents {
        stage = match config.is_live {
            Some(false) => stage.agents(agents).scripted_after_set_up(),
            Some(true) | None => stage.agents(agents).networked_after_set_up(),
        };
        stage = (config.unvalidated.iter()).fold(stage, Stage::without_self_validation);
    } else {
        stage = coordinators(config).fold(stage, Stage::coordinator);
    }
    let mut refusal = None;
    let template = stage.set_up(|cast| {
        let transport = SpaceTransport(Arc::new(ConductorSpace::new(cast.clone())));
        let provisioned = provision(Arc::new(transport), prepared);
        Ok(Arc::new(
            provisioned.inspect_err(|error| refusal = Some(error.clone()))?,
        ))
    });
    template.map_err(|error| refusal.unwrap_or_else(|| error.into()))
}

/// Everything besides the zomes that shapes a template: the records, and the code that loads them.
fn fingerprint(prepared: &Prepared) -> Result<&[u8], HolonError> {
    if let Some(digest) = prepared.fingerprint.get() {
        return Ok(digest);
    }
    let mut digest = Sha256::new_with_prefix(concat!(
        env!("CARGO_PKG_VERSION"),
        include_str!("provision.rs"),
        include_str!("provisioned.rs")
    ));
    for set in &prepared.records {
        // File names and offsets reach error messages only.
        let records = set.bundles.iter().flat_map(|bundle| &bundle.records);
        let content: Vec<_> = records
            .map(|it| (&it.key, &it.properties, &it.relationships))
            .collect();
        digest.update(encode(&content)?);
    }
    Ok(prepared
        .fingerprint
        .get_or_init(|| digest.finalize().to_vec()))
}

impl From<StageError> for BootstrapError {
    fn from(error: StageError) -> Self {
        Self::Conductor(Arc::new(error))
    }
}

impl ConductorSpace {
    fn new(cast: Cast) -> Self {
        Self {
            cast,
            agent: None,
            lease: Mutex::new(None),
            calls: Arc::default(),
        }
    }

    pub(super) fn through(&self, agent: Agent) -> Self {
        Self {
            agent: Some(agent),
            calls: self.calls.clone(),
            ..Self::new(self.cast.clone())
        }
    }
}

impl Space for ConductorSpace {
    fn call(&self, zome: &str, function: &str, input: Vec<u8>) -> Result<Vec<u8>, CallFailure> {
        self.calls.fetch_add(1, Ordering::Relaxed);
        let agent = self.agent.as_ref();
        agent
            .map_or_else(|| self.cast.zome(zome), |agent| agent.zome(zome))
            .call_raw(function, input)
            .map_err(|error| match error {
                CallError::Guest { message, .. } => CallFailure::Refused(message),
                CallError::Rejected { .. } | CallError::InvalidCommit { .. } => {
                    CallFailure::Refused(error.to_string())
                }
                _ => CallFailure::Undelivered(error.to_string()),
            })
    }

    fn calls(&self) -> u64 {
        self.calls.load(Ordering::Relaxed)
    }

    fn actions_written(&self) -> Result<u64, HolonError> {
        let counts = self
            .cast
            .counts()
            .map_err(|error| HolonError::ConductorError(error.to_string()))?;
        Ok(counts.actions)
    }

    fn discard(&self) {
        if let Some(lease) = self.lease.lock().take() {
            lease.discard();
        }
    }

    fn network(&self) -> Option<&dyn Network> {
        Some(self)
    }

    fn cast(&self) -> Option<&Cast> {
        Some(&self.cast)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_edit_of_a_schema_file_gives_another_template() {
        let folder = tempfile::tempdir().unwrap();
        let digest = |text: &str| {
            std::fs::write(folder.path().join("a.json"), text).unwrap();
            let prepared = crate::prelude::Bootstrap::conductor()
                .with_package(folder.path())
                .space_config
                .prepare();
            fingerprint(&prepared.unwrap()).unwrap().to_vec()
        };
        let text = r#"{"holons": [{"key": "Aa", "type": "Bb", "properties": {"Cc": "Dd"},
            "relationships": [{"name": "Ee", "target": "Ff"}]}]}"#;
        let edits = ["none", "Aa", "Bb", "Cc", "Dd", "Ee", "Ff"];
        let digests = edits.map(|word| digest(&text.replace(word, "Zz")));
        assert_eq!(HashSet::from(digests).len(), edits.len());
        assert_eq!(digest(text), digest(&text.replace(": ", ":")));
    }
}
