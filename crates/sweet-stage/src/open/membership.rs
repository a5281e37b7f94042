//! Changes which conductors an open network has. That needs a moment in which no zome runs.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::RwLockWriteGuard;
use tokio::time::{sleep, timeout};

use super::shared::{Conductors, Shared};
use crate::error::{Result, StageError};
use crate::group::ConductorGroup;
use crate::internals::conductor::SETTLE_LIMIT;
use crate::template::{PoolReturn, end_lease};

/// How long new calls are held back at a time, for those that run to end.
const PATIENCE: Duration = Duration::from_secs(2);
const BETWEEN_ATTEMPTS: Duration = Duration::from_millis(200);

/// Gives the group that `alone` has become a part of.
pub(super) async fn join(
    shared: &Shared,
    alone: ConductorGroup,
    its_return: PoolReturn,
) -> Result<Arc<ConductorGroup>> {
    let error = match at_rest(shared).await.as_deref_mut() {
        Some(conductors @ Conductors::NoneYet) => {
            let group = Arc::new(alone);
            group.router.reach.lock().set_online(0, false);
            *conductors = Conductors::Running(group.clone(), its_return.into());
            return Ok(group);
        }
        Some(Conductors::Running(group, pool_return)) => match group.joined_by(&alone) {
            Ok(joined) => {
                *group = Arc::new(joined);
                pool_return.get_mut().absorb(its_return);
                return Ok(group.clone());
            }
            Err(error) => error,
        },
        Some(Conductors::Ended) => StageError::Revoked,
        None => StageError::Invalid(format!(
            "an agent is added at a moment when no zome runs, and none came in {SETTLE_LIMIT:?}"
        )),
    };
    its_return.hand_back(alone);
    Err(error)
}

async fn at_rest(shared: &Shared) -> Option<RwLockWriteGuard<'_, Conductors>> {
    let attempt = async || {
        let conductors = shared.conductors.write().await;
        if let Conductors::Running(group, _) = &*conductors {
            group.router.at_rest().await;
        }
        conductors
    };
    let began = Instant::now();
    while began.elapsed() < SETTLE_LIMIT {
        match timeout(PATIENCE, attempt()).await {
            Ok(conductors) => return Some(conductors),
            Err(_) => sleep(BETWEEN_ATTEMPTS).await,
        }
    }
    None
}

/// Conductors whose calls end in time go back to the pool, and any others are stopped.
pub(super) async fn end(shared: Arc<Shared>) {
    let mut conductors = match timeout(PATIENCE, shared.conductors.write()).await {
        Ok(conductors) => conductors,
        Err(_) => {
            if let Conductors::Running(group, _) = &*shared.conductors.read().await {
                group.nodes().iter().for_each(|it| it.mark_unresettable());
                group.shut_down().await;
            }
            shared.conductors.write().await
        }
    };
    if let Conductors::Running(group, pool_return) =
        std::mem::replace(&mut *conductors, Conductors::Ended)
    {
        // So that signals which answer each other come to an end.
        (0..group.plan.agents.len()).for_each(|it| group.router.reach.lock().set_online(it, false));
        end_lease(group, Some(pool_return.into_inner()));
    }
}
