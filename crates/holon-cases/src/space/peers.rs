//! A network of real conductors.

use std::sync::Arc;
use std::time::Duration;

use holons_model::{HolonError, LinkKind, LocalId, SmartLink};
use sweet_stage::holochain::prelude::{ActionData, CreateLinkData};
use sweet_stage::{Agent, Missing, StageError};

use super::conductor::ConductorSpace;
use super::{ActionSummary, MissingAction, Network, Space};

impl ConductorSpace {
    fn peer(&self, name: &str) -> Result<Agent, HolonError> {
        self.cast.agent(name).map_err(failed)
    }
}

impl Network for ConductorSpace {
    fn space_of(&self, agent: &str) -> Result<Arc<dyn Space>, HolonError> {
        Ok(Arc::new(self.through(self.peer(agent)?)))
    }

    fn set_online(&self, agent: &str, is_online: bool) -> Result<(), HolonError> {
        let agent = self.peer(agent)?;
        match is_online {
            true => agent.go_online().map_err(failed),
            false => agent.go_offline().map_err(failed),
        }
    }

    fn restart(&self, agent: &str) -> Result<(), HolonError> {
        self.peer(agent)?.restart().map_err(failed)
    }

    fn await_agreement(&self, limit: Duration) -> Result<Vec<MissingAction>, HolonError> {
        match self.cast.wait_until_agreed(limit) {
            Ok(()) => Ok(Vec::new()),
            Err(StageError::NoAgreement(found)) if !found.missing.is_empty() => {
                Ok(found.missing.into_iter().map(missing_action).collect())
            }
            Err(other) => Err(failed(other)),
        }
    }

    fn refusals(&self, agent: &str) -> Result<usize, HolonError> {
        Ok(self.peer(agent)?.refused_actions().map_err(failed)?.len())
    }
}

fn failed(error: StageError) -> HolonError {
    HolonError::ConductorError(error.to_string())
}

fn id(raw: &[u8]) -> LocalId {
    LocalId(raw.to_vec())
}

fn missing_action(missing: Missing) -> MissingAction {
    let action = match &missing.action.data {
        ActionData::Create(_) | ActionData::Update(_) => {
            ActionSummary::Node(id(missing.action_hash.get_raw_39()))
        }
        ActionData::Delete(it) => ActionSummary::Deletion(id(it.deletes_address.get_raw_39())),
        ActionData::CreateLink(link) => link_summary(link),
        ActionData::DeleteLink(it) => ActionSummary::Removal(id(it.base_address.get_raw_39())),
        _ => ActionSummary::Other(format!("{:?}", missing.action.action_type())),
    };
    MissingAction {
        agent: missing.agent,
        author: missing.author,
        action,
    }
}

fn link_summary(link: &CreateLinkData) -> ActionSummary {
    let base = id(link.base_address.get_raw_39());
    let target = id(link.target_address.get_raw_39());
    match LinkKind::ALL.get(usize::from(link.link_type.0)) {
        Some(LinkKind::SmartLink) => {
            let read = SmartLink::from_tag(base.clone(), target.clone(), &link.tag.0);
            ActionSummary::Link(base, read.ok().map(|it| it.relationship_name), target)
        }
        Some(LinkKind::DeletedLineage) => ActionSummary::Deletion(target),
        _ => ActionSummary::Index(target),
    }
}
