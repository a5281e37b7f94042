//! One agent of an open network, and what a client asks of its conductor.

use std::sync::Arc;

use holochain::conductor::api::error::ConductorApiResult;
use holochain::conductor::api::{AdminInterfaceApi, AppInterfaceApi};
use holochain::prelude::{
    ActionHash, AgentPubKey, CellId, GrantZomeCallCapabilityPayload, Signal, ZomeCallParams,
    ZomeCallResponse,
};
use holochain_conductor_api::{AdminRequest, AdminResponse, AppRequest, AppResponse};
use tokio::sync::broadcast::Receiver;

use super::shared::Shared;
use crate::data::Trace;
use crate::error::{During, Result};
use crate::group::ConductorGroup;
use crate::internals::conductor::Node;
use crate::internals::routing::CellRunner;

const ASKING: &str = "ask the conductor";

/// An agent with one app, on a conductor of its own. Its name is the id of that app.
#[derive(Clone)]
pub struct Member {
    shared: Arc<Shared>,
    index: usize,
    name: String,
    key: AgentPubKey,
    cells: Vec<(String, CellId)>,
}

/// What a request does to a conductor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing.
    Reads,
    /// Something that no reset undoes, so the conductor serves no later network.
    Changes,
}

impl Member {
    pub(super) fn last_of(group: &ConductorGroup, shared: Arc<Shared>) -> Self {
        let index = group.plan.agents.len() - 1;
        Self {
            shared,
            index,
            name: group.plan.agents[index].clone(),
            key: group.ids.keys[index].clone(),
            cells: group.ids.cells[index].clone(),
        }
    }

    pub(super) fn index(&self) -> usize {
        self.index
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its key.
    pub fn key(&self) -> &AgentPubKey {
        &self.key
    }

    /// The name and the cell of each provisioned role.
    pub fn cells(&self) -> &[(String, CellId)] {
        &self.cells
    }

    /// Lets it reach the others.
    pub async fn go_online(&self) -> Result<()> {
        self.on_its_conductor(|_, group, agent| async move {
            group.router.reach.lock().set_online(agent, true);
            group.router.commits.news.notify_one();
            Ok(())
        })
        .await
    }

    /// Makes a call whose signature has been checked. It returns before its `post_commit` runs.
    pub async fn call(
        &self,
        call: ZomeCallParams,
    ) -> Result<(ConductorApiResult<ZomeCallResponse>, Trace)> {
        self.on_its_conductor(|shared, group, agent| async move {
            let (scope, follow_up) = group.router.new_scope();
            let answer = CellRunner::call_for_a_client(scope, agent, call).await;
            shared.note_follow_up(&follow_up);
            Ok(answer)
        })
        .await
    }

    /// Runs the cell's `init` if need be, and writes the grant.
    #[allow(clippy::useless_conversion, reason = "one release needs it")]
    pub async fn grant(
        &self,
        request: GrantZomeCallCapabilityPayload,
    ) -> Result<ConductorApiResult<ActionHash>> {
        self.on_its_conductor(|shared, group, agent| async move {
            let (scope, follow_up) = group.router.new_scope();
            let granted = match CellRunner::open(&scope, agent, &request.cell_id).await {
                Ok(runner) => runner.grant(request.cap_grant.into()).await,
                Err(error) => Err(error),
            };
            shared.note_follow_up(&follow_up);
            Ok(granted)
        })
        .await
    }

    /// The signals that its zomes emit from now on, and those of Holochain itself.
    pub async fn signals(&self) -> Result<[Receiver<Signal>; 2]> {
        self.on_its_conductor(|_, group, agent| async move {
            let (node, app) = (group.node(agent), group.plan.agents[agent].clone());
            let of_holochain = node.conductor.subscribe_to_app_signals(app);
            Ok([group.router.inboxes[agent].subscribe(), of_holochain])
        })
        .await
    }

    /// Passes a request that runs no coordinator to Holochain's own admin interface.
    pub async fn ask_admin(&self, request: AdminRequest, effect: Effect) -> Result<AdminResponse> {
        self.ask(effect, |node| async move {
            let interface = AdminInterfaceApi::new(node.conductor.clone());
            interface.handle_request(Ok(request)).await.during(ASKING)
        })
        .await
    }

    /// As [`ask_admin`](Self::ask_admin), for the app interface.
    pub async fn ask_app(&self, request: AppRequest, effect: Effect) -> Result<AppResponse> {
        let app = self.name.clone();
        self.ask(effect, |node| async move {
            let interface = AppInterfaceApi::new(node.conductor.clone());
            interface
                .handle_request(app, Ok(request))
                .await
                .during(ASKING)
        })
        .await
    }

    /// Stops its conductor.
    pub async fn stop(&self) -> Result<()> {
        self.on_its_conductor(|shared, group, agent| async move {
            shared.wait_for_follow_ups().await;
            let _round = shared.round.lock().await;
            group.stop_conductor(agent).await
        })
        .await
    }

    /// Starts a conductor on the files of the one that was stopped.
    pub async fn start(&self) -> Result<()> {
        self.on_its_conductor(|shared, group, agent| async move {
            let _round = shared.round.lock().await;
            group.start_conductor(agent).await?;
            group.router.commits.news.notify_one();
            Ok(())
        })
        .await
    }

    async fn ask<T: Send + 'static, F: Future<Output = Result<T>> + Send>(
        &self,
        effect: Effect,
        asking: impl FnOnce(Arc<Node>) -> F + Send + 'static,
    ) -> Result<T> {
        self.on_its_conductor(move |shared, group, agent| async move {
            let node = group.node(agent);
            let asking = Box::pin(asking(node.clone()));
            match effect {
                Effect::Reads => node.host(asking).await?,
                Effect::Changes => {
                    node.mark_unresettable();
                    let _round = shared.round.lock().await;
                    let answer = node.host_start(asking).await??;
                    node.set_full_arcs().await?;
                    group.router.commits.news.notify_one();
                    Ok(answer)
                }
            }
        })
        .await
    }

    async fn on_its_conductor<T: Send + 'static, F: Future<Output = Result<T>> + Send>(
        &self,
        work: impl FnOnce(Arc<Shared>, Arc<ConductorGroup>, usize) -> F + Send + 'static,
    ) -> Result<T> {
        let agent = self.index;
        self.shared
            .perform(move |shared, group| work(shared, group, agent))
            .await
    }
}
