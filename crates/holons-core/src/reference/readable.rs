//! Reading a holon through a reference.

use holons_model::{
    CollectionState, CoreRelationshipTypeName, HolonError, HolonId, MapString, PropertyMap,
    PropertyValue, StagedState, ToPropertyName, ToRelationshipName,
};

use super::{Located, Place};
use crate::pool::Phase;
use crate::{
    HolonCollection, HolonReference, RelationshipMap, TransactionContext, TransientReference,
};

/// The content of a holon's node.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HolonNodeModel {
    /// Its properties.
    pub property_map: PropertyMap,
}

/// What every reference can do. Reading a saved holon may take a dance, and works after its
/// transaction has closed. A deleted holon gives `HolonNotFound`.
pub trait ReadableHolon: Located {
    /// The `Key` property, if it is a string.
    fn key(&self) -> Result<Option<MapString>, HolonError> {
        let (context, place) = self.locate();
        context.key_at(place)
    }

    /// A name that tells the holon from others with its key: `Ada__2_staged`, or `Ada__{id}` once
    /// saved. For a keyless holon it is the id.
    fn versioned_key(&self) -> Result<MapString, HolonError> {
        match self.locate() {
            (context, Place::Pooled(phase, id)) => context.versioned_key(phase, id),
            (_, Place::Saved(id)) => Ok(MapString(match self.key()? {
                Some(key) => format!("{key}__{id}"),
                None => id.to_string(),
            })),
        }
    }

    /// The id of a saved or committed holon.
    fn holon_id(&self) -> Result<HolonId, HolonError> {
        let (context, place) = self.locate();
        match place {
            Place::Saved(id) => Ok(id.clone().into()),
            Place::Pooled(phase, id) => context.read(phase, id, |it| match (phase, &it.state) {
                (Phase::Staged, StagedState::Committed(id)) => Ok(id.clone().into()),
                (Phase::Staged, _) => Err(HolonError::NotImplemented(format!(
                    "{} has no id until it is committed",
                    it.label()
                ))),
                (Phase::Transient, _) => Err(HolonError::InvalidTransition(format!(
                    "{} is transient, so it has no id",
                    it.label()
                ))),
            })?,
        }
    }

    /// The value of one property.
    fn property_value(
        &self,
        name: impl ToPropertyName,
    ) -> Result<Option<PropertyValue>, HolonError> {
        let (context, place) = self.locate();
        let name = name.to_property_name();
        context.read_properties(place, |properties| properties.get(&name).cloned())
    }

    /// A copy of all the properties.
    #[allow(clippy::wrong_self_convention, reason = "the name is MAP's")]
    fn into_model(&self) -> Result<HolonNodeModel, HolonError> {
        let (context, place) = self.locate();
        let property_map = context.read_properties(place, PropertyMap::clone)?;
        Ok(HolonNodeModel { property_map })
    }

    /// The members of one relationship; none if the holon does not have it.
    fn related_holons(&self, name: impl ToRelationshipName) -> Result<HolonCollection, HolonError> {
        let (context, place) = self.locate();
        let members = context.members_at(place, &name.to_relationship_name())?;
        let state = collection_state(context, place)?;
        Ok(HolonCollection::new(state, context.attach_all(members)))
    }

    /// Every relationship. Those of a saved holon include its inverse links.
    fn all_related_holons(&self) -> Result<RelationshipMap, HolonError> {
        let (context, place) = self.locate();
        let state = collection_state(context, place)?;
        let relationships = context.relationships_at(place)?.into_iter();
        let collect = |members| HolonCollection::new(state, context.attach_all(members));
        let collections = relationships.map(|(name, members)| (name, collect(members)));
        Ok(RelationshipMap(collections.collect()))
    }

    /// The version that this one was made from.
    fn predecessor(&self) -> Result<Option<HolonReference>, HolonError> {
        if let (context, Place::Pooled(Phase::Staged, id)) = self.locate() {
            let source = context.read(Phase::Staged, id, |holon| {
                let source = holon.source.as_ref()?;
                let is_new_version =
                    holon.state != StagedState::Abandoned && holon.saved_id() != Some(source);
                is_new_version.then(|| source.clone())
            })?;
            if let Some(source) = source {
                return Ok(Some(context.smart_reference(source).into()));
            }
        }
        let predecessors = self.related_holons(CoreRelationshipTypeName::Predecessor)?;
        Ok(predecessors.into_members().into_iter().next())
    }

    /// A new transient holon with the same properties and forward links, `Predecessor` aside.
    fn clone_holon(&self) -> Result<TransientReference, HolonError> {
        let (context, place) = self.locate();
        context.clone_as_transient(place)
    }

    /// The holon in one line, for a log.
    fn summarize(&self) -> Result<String, HolonError> {
        let (context, place) = self.locate();
        let identity = match place {
            Place::Pooled(phase, id) => format!("{} holon {id}", phase.as_str()),
            Place::Saved(id) => format!("saved holon {id}"),
        };
        context.read_properties(place, |properties| {
            let shown = |(name, value): (_, &PropertyValue)| match value.as_str() {
                Some(text) => format!("{name}: {text:?}"),
                None => format!("{name}: {value}"),
            };
            let properties: Vec<_> = properties.iter().map(shown).collect();
            format!("{identity} {{{}}}", properties.join(", "))
        })
    }
}

fn collection_state(
    context: &TransactionContext,
    place: Place<'_>,
) -> Result<CollectionState, HolonError> {
    match place {
        Place::Saved(_) => Ok(CollectionState::Fetched),
        Place::Pooled(Phase::Transient, _) => Ok(CollectionState::Transient),
        Place::Pooled(phase, id) => context.read(phase, id, |holon| match holon.state {
            StagedState::Abandoned => CollectionState::Abandoned,
            StagedState::Committed(_) => CollectionState::Saved,
            _ => CollectionState::Staged,
        }),
    }
}
