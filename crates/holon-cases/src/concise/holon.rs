//! Making and editing holons.

use holons_model::{HolonErrorKind, ToBaseValue, ToPropertyName, ToRelationshipName};

use super::{Dance, PlannedStep};
use crate::script::{Action, Ref, Var};
use crate::steps::SavedId;

/// A holon of the case. It stays valid through commits, and always means the holon as it is now.
#[derive(Clone)]
pub struct PlannedHolon {
    pub(super) variable: Var,
    /// The statement that returned this handle.
    pub(super) last: PlannedStep,
}

/// A [`PlannedHolon`], or the key of a saved holon.
pub struct HolonArg(pub(super) Arg);

pub(super) enum Arg {
    Holon(PlannedHolon),
    Key(String),
}

impl From<&PlannedHolon> for HolonArg {
    fn from(holon: &PlannedHolon) -> Self {
        Self(Arg::Holon(holon.clone()))
    }
}

impl From<PlannedHolon> for HolonArg {
    fn from(holon: PlannedHolon) -> Self {
        Self(Arg::Holon(holon))
    }
}

impl From<&str> for HolonArg {
    fn from(key: &str) -> Self {
        Self(Arg::Key(key.to_owned()))
    }
}

impl From<String> for HolonArg {
    fn from(key: String) -> Self {
        Self(Arg::Key(key))
    }
}

impl Dance {
    /// Creates a holon with this key, and stages it.
    #[track_caller]
    pub fn stage(&self, key: impl Into<String>) -> PlannedHolon {
        self.make(Action::Stage(Some(key.into())))
    }

    /// Creates a holon with no key, and stages it.
    #[track_caller]
    pub fn stage_keyless(&self) -> PlannedHolon {
        self.make(Action::Stage(None))
    }

    /// Creates a transient holon with this key.
    #[track_caller]
    pub fn transient(&self, key: impl Into<String>) -> PlannedHolon {
        self.make(Action::Transient(Some(key.into())))
    }

    /// Stages a copy of a transient holon.
    #[track_caller]
    pub fn stage_from(&self, transient: impl Into<HolonArg>) -> PlannedHolon {
        self.make(Action::StageFrom(self.name(transient)))
    }

    /// Stages a copy of a staged or saved holon under another key, as a lineage of its own.
    #[track_caller]
    pub fn clone_as(&self, original: impl Into<HolonArg>, key: impl Into<String>) -> PlannedHolon {
        self.make(Action::CloneAs(self.name(original), key.into()))
    }

    /// Stages an update of a saved holon. `saved` goes on naming the old version.
    #[track_caller]
    pub fn update(&self, saved: impl Into<HolonArg>) -> PlannedHolon {
        self.make(Action::Update(self.name(saved)))
    }

    /// Finds the one live head with this key.
    #[track_caller]
    pub fn lookup(&self, key: impl Into<String>) -> PlannedHolon {
        self.make(Action::Lookup(key.into()))
    }

    #[track_caller]
    fn make(&self, action: Action) -> PlannedHolon {
        let last = self.add(action);
        PlannedHolon {
            variable: last.id,
            last,
        }
    }
}

impl PlannedHolon {
    /// Sets a property.
    #[track_caller]
    pub fn with(&self, name: impl ToPropertyName, value: impl ToBaseValue) -> Self {
        self.then(Action::With(
            self.itself(),
            name.to_property_name(),
            value.to_base_value(),
        ))
    }

    /// Removes a property.
    #[track_caller]
    pub fn without(&self, name: impl ToPropertyName) -> Self {
        self.then(Action::Without(self.itself(), name.to_property_name()))
    }

    /// Sets the holon's type, which fills its defaults.
    #[track_caller]
    pub fn described_by(&self, descriptor: impl Into<HolonArg>) -> Self {
        self.then(Action::DescribedBy(
            self.itself(),
            self.last.dance.name(descriptor),
        ))
    }

    /// Adds members to a relationship.
    #[track_caller]
    pub fn relate(
        &self,
        name: impl ToRelationshipName,
        targets: impl IntoIterator<Item = impl Into<HolonArg>>,
    ) -> Self {
        let targets = self.last.dance.names(targets);
        self.then(Action::Relate(
            self.itself(),
            name.to_relationship_name(),
            targets,
        ))
    }

    /// Removes members from a relationship.
    #[track_caller]
    pub fn unrelate(
        &self,
        name: impl ToRelationshipName,
        targets: impl IntoIterator<Item = impl Into<HolonArg>>,
    ) -> Self {
        let targets = self.last.dance.names(targets);
        self.then(Action::Unrelate(
            self.itself(),
            name.to_relationship_name(),
            targets,
        ))
    }

    /// The runtime must refuse the call just before this one with this kind of error, and change
    /// nothing.
    pub fn fails_with(&self, kind: HolonErrorKind) {
        self.last.fails_with(kind);
    }

    /// Stands for the holon's saved id in the input or result of [`Dance::call`].
    pub fn id(&self) -> SavedId {
        SavedId {
            holon: self.variable,
        }
    }

    fn itself(&self) -> Ref {
        Ref::Holon(self.variable)
    }

    #[track_caller]
    fn then(&self, action: Action) -> Self {
        Self {
            variable: self.variable,
            last: self.last.dance.add(action),
        }
    }
}
