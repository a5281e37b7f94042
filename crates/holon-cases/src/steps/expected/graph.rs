//! Expectations about properties, links and lineage.

use holons_model::{
    BaseValue, PropertyName, RelationshipName, ToBaseValue, ToPropertyName, ToRelationshipName,
};
use serde::{Deserialize, Serialize};

use crate::steps::TestReference;

/// A holon that an expectation is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PersistedSubject {
    /// The holon that a token names.
    Token(TestReference),
    /// The one live head with this key.
    Key(String),
    /// The version reached by following the only `Successor`, `generation` times.
    Successor {
        /// Where to start.
        of: Box<PersistedSubject>,
        /// How many versions to go on.
        generation: u32,
    },
}

impl PersistedSubject {
    pub(crate) fn token(&self) -> Option<&TestReference> {
        match self {
            Self::Token(token) => Some(token),
            Self::Key(_) => None,
            Self::Successor { of, .. } => of.token(),
        }
    }
}

impl From<TestReference> for PersistedSubject {
    fn from(token: TestReference) -> Self {
        Self::Token(token)
    }
}

impl From<&TestReference> for PersistedSubject {
    fn from(token: &TestReference) -> Self {
        Self::Token(token.clone())
    }
}

impl From<&str> for PersistedSubject {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

/// How often a link must occur.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EdgePresence {
    /// Once.
    ExactlyOnce,
    /// Once or more.
    Contains,
    /// Never.
    Absent,
}

/// One statement about a holon, whose other holons are named by `S`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Claim<S> {
    /// Get-all lists it once.
    Enumerated,
    /// It can be neither read nor listed.
    Absent,
    /// It is (or is not) the very same version as the other.
    SameVersion(S, bool),
    /// The property has this value, or is not set.
    Property(PropertyName, Option<BaseValue>),
    /// Exactly these members, in order if the relationship is ordered.
    Related(RelationshipName, Vec<S>),
    /// How often the relationship has this member.
    Edge(RelationshipName, S, EdgePresence),
}

impl<S> Claim<S> {
    pub(crate) fn others(&self) -> &[S] {
        match self {
            Self::Related(_, members) => members,
            Self::SameVersion(other, _) | Self::Edge(_, other, _) => std::slice::from_ref(other),
            Self::Enumerated | Self::Absent | Self::Property(..) => &[],
        }
    }

    pub(crate) fn try_map<T, E>(
        &self,
        mut map: impl FnMut(&S) -> Result<T, E>,
    ) -> Result<Claim<T>, E> {
        Ok(match self {
            Self::Enumerated => Claim::Enumerated,
            Self::Absent => Claim::Absent,
            Self::SameVersion(other, same) => Claim::SameVersion(map(other)?, *same),
            Self::Property(name, value) => Claim::Property(name.clone(), value.clone()),
            Self::Related(name, members) => Claim::Related(
                name.clone(),
                members.iter().map(map).collect::<Result<_, _>>()?,
            ),
            Self::Edge(name, other, presence) => Claim::Edge(name.clone(), map(other)?, *presence),
        })
    }
}

/// Statements about holons, all checked by one step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpectedPersistedGraph {
    pub(crate) claims: Vec<(PersistedSubject, Claim<PersistedSubject>)>,
}

impl ExpectedPersistedGraph {
    /// Get-all lists the holon exactly once.
    pub fn enumerated(self, holon: impl Into<PersistedSubject>) -> Self {
        self.claim(holon, Claim::Enumerated)
    }

    /// The holon can be neither read nor listed.
    pub fn absent(self, holon: impl Into<PersistedSubject>) -> Self {
        self.claim(holon, Claim::Absent)
    }

    /// The holon's property has this value.
    pub fn property(
        self,
        holon: impl Into<PersistedSubject>,
        name: impl ToPropertyName,
        value: impl ToBaseValue,
    ) -> Self {
        self.claim(
            holon,
            Claim::Property(name.to_property_name(), Some(value.to_base_value())),
        )
    }

    /// The link from `source` to `target` occurs as often as `presence` says.
    pub fn edge(
        self,
        source: impl Into<PersistedSubject>,
        name: impl ToRelationshipName,
        target: impl Into<PersistedSubject>,
        presence: EdgePresence,
    ) -> Self {
        self.claim(
            source,
            Claim::Edge(name.to_relationship_name(), target.into(), presence),
        )
    }

    /// As [`edge`](Self::edge), and the same of the link back under the `inverse` name.
    pub fn edge_with_inverse(
        self,
        source: impl Into<PersistedSubject>,
        name: impl ToRelationshipName,
        target: impl Into<PersistedSubject>,
        inverse: impl ToRelationshipName,
        presence: EdgePresence,
    ) -> Self {
        let (source, target) = (source.into(), target.into());
        self.edge(source.clone(), name, target.clone(), presence)
            .edge(target, inverse, source, presence)
    }

    /// The relationship has exactly these members, in this order if it is ordered.
    pub fn relationship(
        self,
        source: impl Into<PersistedSubject>,
        name: impl ToRelationshipName,
        targets: impl IntoIterator<Item = PersistedSubject>,
    ) -> Self {
        let targets = targets.into_iter().collect();
        self.claim(source, Claim::Related(name.to_relationship_name(), targets))
    }

    /// The version has exactly these predecessors and successors.
    pub fn lineage(
        self,
        version: impl Into<PersistedSubject>,
        predecessors: impl IntoIterator<Item = PersistedSubject>,
        successors: impl IntoIterator<Item = PersistedSubject>,
    ) -> Self {
        let version = version.into();
        self.relationship(version.clone(), "Predecessor", predecessors)
            .relationship(version, "Successor", successors)
    }

    pub(crate) fn claim(
        mut self,
        holon: impl Into<PersistedSubject>,
        claim: Claim<PersistedSubject>,
    ) -> Self {
        self.claims.push((holon.into(), claim));
        self
    }

    pub(crate) fn subjects(&self) -> impl Iterator<Item = &PersistedSubject> {
        self.claims
            .iter()
            .flat_map(|(holon, claim)| std::iter::once(holon).chain(claim.others()))
    }
}
