//! What a client sees as one conductor: its keys, its apps and its ports.

use std::sync::Arc;

use futures::future::try_join_all;
use holochain_conductor_api::{AppInfo, AppInterfaceInfo, AppRequest, AppResponse};
use parking_lot::Mutex;
use sweet_stage::holochain::prelude::{
    AgentPubKey, AppStatus, CellId, DisabledAppReason, InstallAppPayload,
};
use sweet_stage::{Effect, Member, key_of};

use crate::error::{Error, Result};
use crate::happs::ServedApp;
use crate::network::Network;
use crate::tokens::Tokens;
use crate::wire::Port;

pub struct Conductor {
    pub network: Arc<Network>,
    has_arc: bool,
    /// The keys that it has made and that have no app yet, with their agents' names.
    spare_keys: Mutex<Vec<(AgentPubKey, String)>>,
    pub apps: Mutex<Vec<Installed>>,
    pub tokens: Mutex<Tokens>,
    /// They open again when it starts again.
    pub interfaces: Mutex<Vec<AppInterfaceInfo>>,
    pub ports: Mutex<Vec<Port>>,
}

#[derive(Clone)]
pub struct Installed {
    /// As the client knows it. The real conductor knows it by the member's name.
    pub id: String,
    pub member: Member,
    pub served: Arc<ServedApp>,
    /// The real conductor's app runs from the start, so until then its cells are only hidden.
    pub was_enabled: bool,
}

impl Conductor {
    pub fn new(network: Arc<Network>, has_arc: bool) -> Arc<Self> {
        Arc::new(Self {
            network,
            has_arc,
            spare_keys: Mutex::default(),
            apps: Mutex::default(),
            tokens: Mutex::default(),
            interfaces: Mutex::default(),
            ports: Mutex::default(),
        })
    }

    pub fn new_key(&self) -> Result<AgentPubKey> {
        let name = self.network.new_name();
        let key = key_of(&name)?;
        self.spare_keys.lock().push((key.clone(), name));
        Ok(key)
    }

    pub async fn install(&self, request: InstallAppPayload) -> Result<Installed> {
        let id = request.installed_app_id.clone();
        let id =
            id.ok_or_else(|| Error::Lacking("an install without `installed_app_id`".into()))?;
        if self.app(&id).is_ok() {
            return Err(Error::Invalid(format!(
                "the app {id:?} is already installed"
            )));
        }
        let key = request
            .agent_key
            .clone()
            .map_or_else(|| self.new_key(), Ok)?;
        let name = self.take_spare(&key)?;
        let installing = self.network.install(name.clone(), request, self.has_arc);
        // An agent that was refused may try again.
        let (member, served) =
            (installing.await).inspect_err(|_| self.spare_keys.lock().push((key, name)))?;
        let installed = Installed {
            id,
            member,
            served,
            was_enabled: false,
        };
        self.apps.lock().push(installed.clone());
        Ok(installed)
    }

    fn take_spare(&self, key: &AgentPubKey) -> Result<String> {
        let mut spare = self.spare_keys.lock();
        match spare.iter().position(|it| it.0 == *key) {
            Some(place) => Ok(spare.remove(place).1),
            None if self.network.members().iter().any(|it| it.key() == key) => {
                Err(Error::Lacking("a second app for one agent key".into()))
            }
            None => Err(Error::Invalid(format!(
                "the key {key} was not made by this conductor"
            ))),
        }
    }

    pub fn all_apps(&self) -> Vec<Installed> {
        self.apps.lock().clone()
    }

    pub fn app(&self, id: &str) -> Result<Installed> {
        let found = self.apps.lock().iter().find(|it| it.id == id).cloned();
        found.ok_or_else(|| Error::Invalid(format!("the app {id:?} is not installed")))
    }

    /// The app that has `cell`, if that has been enabled.
    pub fn app_with(&self, cell: &CellId) -> Result<Installed> {
        match self
            .apps
            .lock()
            .iter()
            .find(|it| it.member.key() == cell.agent_pubkey())
        {
            Some(app) if app.was_enabled => Ok(app.clone()),
            Some(app) => Err(Error::Invalid(format!(
                "the app {:?} has not been enabled",
                app.id
            ))),
            None => Err(Error::Invalid(format!("this conductor has no cell {cell}"))),
        }
    }

    /// Closes every port, and forgets the tokens, as a conductor that stops does.
    pub fn close(&self) {
        self.ports.lock().clear();
        *self.tokens.lock() = Tokens::default();
    }

    pub async fn stop(&self) -> Result<()> {
        self.close();
        try_join_all(self.all_apps().iter().map(|it| it.member.stop())).await?;
        Ok(())
    }
}

impl Installed {
    /// None if it has been uninstalled.
    pub async fn info(&self) -> Result<Option<AppInfo>> {
        match self
            .member
            .ask_app(AppRequest::AppInfo, Effect::Reads)
            .await?
        {
            AppResponse::AppInfo(info) => Ok(info.map(|it| self.as_the_client_knows(it))),
            other => Err(Error::Invalid(format!("the conductor answered {other:?}"))),
        }
    }

    pub fn as_the_client_knows(&self, mut info: AppInfo) -> AppInfo {
        info.installed_app_id.clone_from(&self.id);
        if !self.was_enabled {
            info.status = AppStatus::Disabled(DisabledAppReason::NeverStarted);
        }
        info
    }
}
