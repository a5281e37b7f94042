//! A pooled conductor for one agent, who begins a chain now and not in a template.

use std::sync::Arc;

use super::conductors::{BEFORE_GENESIS, PoolReturn, Reusable, before_genesis};
use super::snapshot::compile_meanwhile;
use crate::error::Result;
use crate::group::{AgentIds, ConductorGroup};
use crate::internals::conductor::{cells_of, run_genesis};
use crate::internals::keys::key_of;
use crate::internals::routing::NetworkState;
use crate::plan::Plan;

/// A group of the plan's one agent, just after its genesis.
pub(crate) async fn newcomer(
    plan: Arc<Plan>,
    state: NetworkState,
) -> Result<(ConductorGroup, PoolReturn)> {
    compile_meanwhile(&plan);
    let (name, (node, reusable)) = (&plan.agents[0], before_genesis(&plan, 0).await?);
    let ids = AgentIds {
        keys: vec![key_of(name)?],
        cells: vec![cells_of(&node, &plan, name).await?],
    };
    let group = ConductorGroup::of(plan.clone(), ids.into(), state, vec![node.clone()], None)?;
    let pool_return = PoolReturn {
        conductors: vec![Reusable {
            holds: Some(BEFORE_GENESIS),
            ..reusable
        }],
        _permit: None,
    };
    let beginning = async {
        run_genesis(&node, &plan, name).await?;
        group.load_zomes().await
    };
    match beginning.await {
        Ok(()) => Ok((group, pool_return)),
        Err(error) => {
            pool_return.hand_back(group);
            Err(error)
        }
    }
}
