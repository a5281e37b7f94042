//! For tests that call the zomes directly, to see which action was written or which callback
//! refused it.

use std::borrow::Borrow;
use std::sync::Arc;

use holon_cases::space::{probes_coordinator, production_happ};
use holons_happ::{COORDINATOR_ZOME, PROBES_ZOME, ROLE};
use sweet_stage::holochain::conductor::ConductorHandle;
use sweet_stage::holochain::prelude::{AgentPubKey, CellId};
use sweet_stage::{CallError, Cast, Lease, Stage, StageError, Zome};

const AGENT: &str = "alice";
const PVL_PREFIX: &str = "MAP-PVL-";

/// A real conductor with one agent and an empty space, which no other test can see. It serves
/// another test once this value is dropped.
#[non_exhaustive]
pub struct LeasedConductor {
    /// The agent.
    pub agent: AgentPubKey,
    /// The agent's cell.
    pub cell: CellId,
    lease: Lease,
}

impl LeasedConductor {
    /// The `holons` coordinator.
    pub fn holons(&self) -> Zome {
        self.lease.zome(COORDINATOR_ZOME)
    }

    /// The `holons_test_probes` coordinator, where it has been added.
    pub fn probes(&self) -> Zome {
        self.lease.zome(PROBES_ZOME)
    }

    /// The lease's handle, for source chains, counts and further coordinators.
    pub fn cast(&self) -> &Cast {
        &self.lease
    }
}

/// A [`LeasedConductor`] with Holochain's own handle. Nothing can undo all that a handle does, so
/// each of these costs a conductor's start.
#[non_exhaustive]
pub struct MockConductorConfig {
    /// The conductor itself. It stops once this value is dropped.
    pub conductor: ConductorHandle,
    /// The agent.
    pub agent: AgentPubKey,
    /// The agent's cell.
    pub cell: CellId,
    leased: LeasedConductor,
}

impl MockConductorConfig {
    /// The `holons` coordinator.
    pub fn holons(&self) -> Zome {
        self.leased.holons()
    }

    /// The `holons_test_probes` coordinator, where it has been added.
    pub fn probes(&self) -> Zome {
        self.leased.probes()
    }

    /// The lease's handle, for source chains, counts and further coordinators.
    pub fn cast(&self) -> &Cast {
        self.leased.cast()
    }
}

/// A conductor with the production hApp and nothing else.
///
/// # Panics
/// If no conductor starts.
pub async fn lease_test_conductor() -> LeasedConductor {
    started(lease(Stage::new(production_happ())).await)
}

/// A conductor with the production hApp and the probes. It never serves a production-only test.
///
/// # Panics
/// If no conductor starts.
pub async fn lease_probe_enabled_conductor() -> LeasedConductor {
    let stage = Stage::new(production_happ()).coordinator(probes_coordinator());
    started(lease(stage).await)
}

/// As [`lease_test_conductor`], with Holochain's own handle.
///
/// # Panics
/// If no conductor starts.
pub async fn setup_test_conductor() -> Arc<MockConductorConfig> {
    started(with_handle(lease_test_conductor().await))
}

/// As [`lease_probe_enabled_conductor`], with Holochain's own handle.
///
/// # Panics
/// If no conductor starts.
pub async fn setup_probe_enabled_conductor() -> Arc<MockConductorConfig> {
    started(with_handle(lease_probe_enabled_conductor().await))
}

fn started<T>(result: Result<T, StageError>) -> T {
    result.unwrap_or_else(|error| panic!("cannot set up a conductor: {error}"))
}

async fn lease(stage: Stage) -> Result<LeasedConductor, StageError> {
    let template = stage.agents([AGENT]).template()?;
    let lease = template.lease_async().await?;
    let agent = lease.agent(AGENT)?;
    Ok(LeasedConductor {
        agent: agent.key().clone(),
        cell: agent.cell_id(ROLE)?,
        lease,
    })
}

fn with_handle(leased: LeasedConductor) -> Result<Arc<MockConductorConfig>, StageError> {
    Ok(Arc::new(MockConductorConfig {
        conductor: leased.lease.agent(AGENT)?.conductor()?,
        agent: leased.agent.clone(),
        cell: leased.cell.clone(),
        leased,
    }))
}

/// Asserts that the integrity zome refused the call with exactly this `MAP-PVL-` message.
#[track_caller]
pub fn assert_commit_rejected_with_pvl<T>(
    result: Result<T, impl Borrow<CallError>>,
    expected_message: &str,
) {
    assert_is_pvl(expected_message);
    assert_commit_rejected_with_message(result, expected_message);
}

/// Asserts that the integrity zome refused the call with exactly this message, coded or not.
#[track_caller]
pub fn assert_commit_rejected_with_message<T>(
    result: Result<T, impl Borrow<CallError>>,
    expected_message: &str,
) {
    match result.as_ref().map_err(Borrow::borrow) {
        Err(CallError::Rejected { reason, .. }) if reason == expected_message => {}
        found => fail("an Integrity rejection", expected_message, found.err()),
    }
}

/// Asserts that the coordinator refused the call before it wrote, with exactly this `MAP-PVL-`
/// message.
#[track_caller]
pub fn assert_preflight_rejected_with_pvl<T>(
    result: Result<T, impl Borrow<CallError>>,
    expected_message: &str,
) {
    assert_is_pvl(expected_message);
    match result.as_ref().map_err(Borrow::borrow) {
        Err(CallError::Guest { message, .. }) if message == expected_message => {}
        found => fail("a preflight refusal", expected_message, found.err()),
    }
}

#[track_caller]
fn assert_is_pvl(message: &str) {
    assert!(
        message.starts_with(PVL_PREFIX),
        "{message:?} does not start with {PVL_PREFIX}"
    );
}

#[track_caller]
fn fail(refusal: &str, message: &str, found: Option<&CallError>) -> ! {
    let found = found.map_or("success".to_owned(), CallError::to_string);
    panic!("\n  expected  {refusal}: {message}\n  found     {found}")
}
