//! The rules for editing one transient or staged holon.

use std::collections::HashSet;
use std::sync::Arc;

use holons_model::{
    CoreRelationshipTypeName, HolonError, HolonReferenceWire, PropertyName, PropertyValue,
    RelationshipName, StagedState, TemporaryId,
};
use parking_lot::ReentrantMutexGuard;

use super::TransactionContext;
use crate::HolonReference;
use crate::pool::{Members, Phase, PooledHolon};
use crate::reference::Place;

/// The right to change one writable holon. Each edit makes all its checks before it writes.
pub(crate) struct Edit<'a> {
    pub(super) context: &'a Arc<TransactionContext>,
    pub(super) phase: Phase,
    pub(super) id: &'a TemporaryId,
    _writer: ReentrantMutexGuard<'a, ()>,
}

/// How a relationship of the edited holon behaves.
#[derive(Clone, Copy)]
struct Policy {
    is_definitional: bool,
    allows_duplicates: bool,
}

const UNCHECKED: Policy = Policy {
    is_definitional: true,
    allows_duplicates: true,
};

const ADDITIONAL: Policy = Policy {
    is_definitional: true,
    allows_duplicates: false,
};

pub(super) fn immutable(access: &str) -> HolonError {
    HolonError::NotAccessible(access.to_owned(), "Immutable".to_owned())
}

impl TransactionContext {
    pub(crate) fn edit<'a>(self: &'a Arc<Self>, place: Place<'a>) -> Result<Edit<'a>, HolonError> {
        let Place::Pooled(phase, id) = place else {
            return Err(immutable("Write"));
        };
        let _writer = match phase {
            Phase::Transient => self.writer.lock(),
            Phase::Staged => self.begin_write()?,
        };
        if !self.read(phase, id, |holon| holon.state.is_live())? {
            return Err(immutable("Write"));
        }
        Ok(Edit {
            context: self,
            phase,
            id,
            _writer,
        })
    }
}

impl Edit<'_> {
    pub fn set(&self, name: PropertyName, value: Option<PropertyValue>) -> Result<(), HolonError> {
        let mut state = self.context.state.lock();
        state.pool(self.phase).set_property(self.id, name, value)
    }

    pub fn add(
        &self,
        name: &RelationshipName,
        holons: &[HolonReference],
    ) -> Result<(), HolonError> {
        let policy = self.policy(name)?;
        let mut members = self.members_from(name, holons)?;
        self.check_targets(name, &members)?;
        if !policy.allows_duplicates {
            members = self.without_repeats(name, members)?;
        }
        let mut state = self.context.state.lock();
        let pool = state.pool(self.phase);
        if !members.is_empty() {
            pool.get_mut(self.id)?.note_edit(policy.is_definitional);
        }
        pool.add_members(self.id, name, members)
    }

    pub fn remove(
        &self,
        name: &RelationshipName,
        holons: &[HolonReference],
    ) -> Result<(), HolonError> {
        // A new holon may always shed a relationship, which is how an undeclared one is corrected.
        let policy = if self.read(|holon| holon.state == StagedState::ForCreate)? {
            UNCHECKED
        } else {
            self.policy(name)?
        };
        if !self.read(|holon| holon.links.contains_key(name))? {
            let fault = format!("{} has no {name} to remove from", self.label());
            return Err(HolonError::InvalidRelationship(fault));
        }
        let removals = self.members_meant(name, &self.members_from(name, holons)?)?;
        let mut state = self.context.state.lock();
        let holon = state.pool(self.phase).get_mut(self.id)?;
        for removal in &removals {
            if (holon.links.get_mut(name)).is_some_and(|members| members.remove(removal)) {
                holon.note_edit(policy.is_definitional);
            }
        }
        Ok(())
    }

    pub fn describe(&self, descriptor: &HolonReference) -> Result<(), HolonError> {
        let name = CoreRelationshipTypeName::DescribedBy.as_relationship_name();
        let members = self.members_from(&name, std::slice::from_ref(descriptor))?;
        self.check_targets(&name, &members)?;
        let effective = self.context.effective_descriptor(descriptor)?;

        let mut state = self.context.state.lock();
        let aliases = state.aliases(self.context.tx_id, &members[0]);
        let pool = state.pool(self.phase);
        let holon = pool.get_mut(self.id)?;
        let is_current = |it: &Members| it.len() == 1 && it.iter().all(|it| aliases.contains(it));
        if !holon.links.get(&name).is_some_and(is_current) {
            holon.links.remove(&name);
            holon.note_edit(true);
            pool.add_members(self.id, &name, members)?;
        }
        for property in effective.properties.iter().filter(|it| it.is_required) {
            let is_unset = !pool.get(self.id)?.properties.contains_key(&property.name);
            if is_unset && property.default.is_some() {
                pool.set_property(self.id, property.name.clone(), property.default.clone())?;
            }
        }
        Ok(())
    }

    pub(super) fn label(&self) -> String {
        self.context.label(Place::Pooled(self.phase, self.id))
    }

    pub(super) fn read<T>(&self, read: impl FnOnce(&PooledHolon) -> T) -> Result<T, HolonError> {
        self.context.read(self.phase, self.id, read)
    }

    /// Checks that the holon may have the relationship.
    fn policy(&self, name: &RelationshipName) -> Result<Policy, HolonError> {
        if self.phase == Phase::Transient {
            return Ok(UNCHECKED);
        }
        let (types, is_new) = self.read(|holon| {
            let types = holon.links.get("DescribedBy").map(Members::to_vec);
            (types.unwrap_or_default(), holon.source.is_none())
        })?;
        let descriptor = match types.as_slice() {
            [descriptor] => Place::from(descriptor),
            [] if is_new => return Ok(UNCHECKED),
            [] => {
                let fault = format!("the update of {} needs one to edit {name}", self.label());
                return Err(HolonError::MissingDescribedBy(fault));
            }
            _ => return Err(HolonError::MultipleDescribedBy(self.label())),
        };
        let effective = self.context.descriptor_at(descriptor)?;
        if let Some(declared) = effective.relationship(name.as_str()) {
            return Ok(Policy {
                is_definitional: declared.is_definitional,
                allows_duplicates: declared.allows_duplicates,
            });
        }
        if self.context.receives_inverse(descriptor, name)? {
            Err(HolonError::ValidationError(format!(
                "{name} is an inverse relationship, so {} cannot edit it: write the link in its \
                 declared orientation, from the opposite endpoint",
                self.label()
            )))
        } else if effective.allows_additional_relationships {
            Ok(ADDITIONAL)
        } else {
            Err(HolonError::DescriptorDeclarationNotFound(format!(
                "{}, the type of {}, has no relationship {name}",
                effective.type_name,
                self.label()
            )))
        }
    }

    fn members_from(
        &self,
        name: &RelationshipName,
        holons: &[HolonReference],
    ) -> Result<Vec<HolonReferenceWire>, HolonError> {
        let member = |holon| {
            let place = (self.context).place_of(holon, &format_args!("the {name} target"))?;
            Ok(self.context.wire(place))
        };
        holons.iter().map(member).collect()
    }

    /// Checks that a commit could link the holon to each of `members`.
    fn check_targets(
        &self,
        name: &RelationshipName,
        members: &[HolonReferenceWire],
    ) -> Result<(), HolonError> {
        if self.phase == Phase::Transient {
            return Ok(());
        }
        let refusal = |member: Place<'_>, why: &str| {
            let (source, target) = (self.label(), self.context.label(member));
            format!("{source} cannot have {target} in {name}, because that holon is {why}")
        };
        let mut saved = Vec::new();
        for member in members.iter().map(Place::from) {
            let why = match member {
                Place::Pooled(Phase::Transient, _) => "transient",
                Place::Pooled(phase, id)
                    if (self.context)
                        .read(phase, id, |it| it.state == StagedState::Abandoned)? =>
                {
                    "abandoned"
                }
                _ => {
                    saved.extend(self.context.committed_id(member)?);
                    continue;
                }
            };
            return Err(HolonError::InvalidRelationship(refusal(member, why)));
        }
        let live = self.context.live_keys(&saved)?;
        let live: HashSet<_> = live.iter().map(|(id, _)| id).collect();
        match saved.iter().find(|id| !live.contains(id)) {
            Some(id) => Err(HolonError::HolonNotFound(refusal(
                Place::Saved(id),
                "missing or deleted",
            ))),
            None => Ok(()),
        }
    }
}
