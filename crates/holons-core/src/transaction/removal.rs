//! Which members a removal takes.

use std::collections::HashSet;

use holons_model::{HolonError, HolonReferenceWire, LocalId, RelationshipName, StagedState};

use super::State;
use super::edit::Edit;
use crate::pool::Members;

impl State {
    /// The saved version that `holon` is, or is an update of.
    fn version_behind(&self, holon: &HolonReferenceWire) -> Option<LocalId> {
        let staged = match holon {
            HolonReferenceWire::Smart(id) => return Some(id.clone()),
            HolonReferenceWire::Staged { id, .. } => self.nursery.get(id).ok()?,
            HolonReferenceWire::Transient { .. } => return None,
        };
        let version = staged.saved_id().or(staged.source.as_ref());
        version
            .filter(|_| staged.state != StagedState::Abandoned)
            .cloned()
    }
}

impl Edit<'_> {
    /// The members that `named` stand for. A link stays on the version that it was made to, so a
    /// holon that is not itself a member stands for its other versions.
    pub(super) fn members_meant(
        &self,
        name: &RelationshipName,
        named: &[HolonReferenceWire],
    ) -> Result<Vec<HolonReferenceWire>, HolonError> {
        let (mut meant, mut strangers) = (Vec::new(), Vec::new());
        let mut state = self.context.state.lock();
        for holon in named {
            let mut aliases = state.aliases(self.context.tx_id, holon);
            let links = &mut state.pool(self.phase).get_mut(self.id)?.links;
            aliases.retain(|it| links.get_mut(name).is_some_and(|all| all.contains(it)));
            if aliases.is_empty() {
                strangers.extend(state.version_behind(holon));
            }
            meant.extend(aliases);
        }
        drop(state);
        if !strangers.is_empty() {
            meant.extend(self.members_in_lineages_of(name, &strangers)?);
        }
        Ok(meant)
    }

    fn members_in_lineages_of(
        &self,
        name: &RelationshipName,
        versions: &[LocalId],
    ) -> Result<Vec<HolonReferenceWire>, HolonError> {
        let members = self.read(|holon| holon.links.get(name).map(Members::to_vec))?;
        let members: Vec<_> = {
            let state = self.context.state.lock();
            let with_version = |it| Some((state.version_behind(&it)?, it));
            let members = members.into_iter().flatten();
            members.filter_map(with_version).collect()
        };
        if members.is_empty() {
            return Ok(Vec::new());
        }
        let ids = members.iter().map(|(id, _)| id).chain(versions);
        let roots = self.context.saved_lineages(ids)?;
        let wanted: HashSet<_> = versions.iter().filter_map(|id| roots.get(id)).collect();
        let is_wanted = |id: &LocalId| roots.get(id).is_some_and(|root| wanted.contains(root));
        let members = members.into_iter().filter(|(id, _)| is_wanted(id));
        Ok(members.map(|(_, member)| member).collect())
    }
}
