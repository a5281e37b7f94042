//! Statements that only read.

use holons_model::{HolonErrorKind, ToBaseValue, ToPropertyName, ToRelationshipName};

use super::{Dance, HolonArg, PlannedStep};
use crate::script::{Action, Ref};
use crate::steps::{Claim, EdgePresence, ExpectedDescriptor};

/// Statements about one holon, in any phase. Each call is a step of its own.
pub struct Expectation {
    dance: Dance,
    holon: Ref,
    /// Reports a mistake if it is dropped with nothing stated.
    unstated: Option<dance_source::Origin>,
}

/// A query. Its result must be the ledger's, whatever else is stated.
pub struct PlannedQuery(PlannedStep);

impl Dance {
    /// Starts statements about a holon.
    #[track_caller]
    #[must_use = "this checks nothing until a statement follows, such as `.has(..)`"]
    pub fn expect(&self, holon: impl Into<HolonArg>) -> Expectation {
        let unstated = Some(dance_source::Origin::caller());
        Expectation {
            dance: self.clone(),
            holon: self.name(holon),
            unstated,
        }
    }

    /// The space counts this many: 1 for itself, plus the live lineages saved since provisioning.
    #[track_caller]
    pub fn expect_count(&self, count: i64) {
        self.add(Action::ExpectCount(count));
    }

    /// The space holds exactly what the case has saved: every property, lineage and link.
    #[track_caller]
    pub fn expect_saved(&self) {
        self.add(Action::ExpectSaved);
    }

    /// A type declares and inherits what `members` states.
    #[track_caller]
    pub fn expect_type(
        &self,
        descriptor: impl Into<HolonArg>,
        members: impl FnOnce(ExpectedDescriptor) -> ExpectedDescriptor,
    ) {
        self.add(Action::ExpectType(
            self.name(descriptor),
            members(ExpectedDescriptor::default()),
        ));
    }

    /// Follows a relationship through the query dance.
    #[track_caller]
    pub fn query(
        &self,
        source: impl Into<HolonArg>,
        name: impl ToRelationshipName,
    ) -> PlannedQuery {
        PlannedQuery(self.add(Action::Query(
            self.name(source),
            name.to_relationship_name(),
            None,
        )))
    }

    /// Writes every holon saved since provisioning to the case's log.
    #[track_caller]
    pub fn print_saved(&self) {
        self.add(Action::Print);
    }
}

impl Expectation {
    /// The property has this value.
    #[track_caller]
    pub fn has(self, name: impl ToPropertyName, value: impl ToBaseValue) -> Self {
        self.claim(Claim::Property(
            name.to_property_name(),
            Some(value.to_base_value()),
        ))
    }

    /// The property is not set.
    #[track_caller]
    pub fn lacks(self, name: impl ToPropertyName) -> Self {
        self.claim(Claim::Property(name.to_property_name(), None))
    }

    /// The relationship has exactly these members; in this order, if it is ordered.
    #[track_caller]
    pub fn related(
        self,
        name: impl ToRelationshipName,
        members: impl IntoIterator<Item = impl Into<HolonArg>>,
    ) -> Self {
        let members = self.dance.names(members);
        self.claim(Claim::Related(name.to_relationship_name(), members))
    }

    /// The relationship has no members.
    #[track_caller]
    pub fn unrelated(self, name: impl ToRelationshipName) -> Self {
        self.claim(Claim::Related(name.to_relationship_name(), Vec::new()))
    }

    /// The relationship has this member exactly once, whatever others it has.
    #[track_caller]
    pub fn links_to(self, name: impl ToRelationshipName, member: impl Into<HolonArg>) -> Self {
        let member = self.dance.name(member);
        self.claim(Claim::Edge(
            name.to_relationship_name(),
            member,
            EdgePresence::ExactlyOnce,
        ))
    }

    /// The relationship does not have this member.
    #[track_caller]
    pub fn does_not_link_to(
        self,
        name: impl ToRelationshipName,
        member: impl Into<HolonArg>,
    ) -> Self {
        let member = self.dance.name(member);
        self.claim(Claim::Edge(
            name.to_relationship_name(),
            member,
            EdgePresence::Absent,
        ))
    }

    /// It has the same saved id as `other`.
    #[track_caller]
    pub fn is(self, other: impl Into<HolonArg>) -> Self {
        let other = self.dance.name(other);
        self.claim(Claim::SameVersion(other, true))
    }

    /// It has another saved id than `other`.
    #[track_caller]
    pub fn is_not(self, other: impl Into<HolonArg>) -> Self {
        let other = self.dance.name(other);
        self.claim(Claim::SameVersion(other, false))
    }

    /// Get-all, which lists the roots of lineages, lists it once.
    #[track_caller]
    pub fn listed(self) -> Self {
        self.claim(Claim::Enumerated)
    }

    /// It can be neither read nor listed; or, given a key, no live head has that key.
    #[track_caller]
    pub fn gone(self) -> Self {
        self.claim(Claim::Absent)
    }

    #[track_caller]
    fn claim(mut self, claim: Claim<Ref>) -> Self {
        self.unstated = None;
        self.dance.add(Action::Expect(self.holon.clone(), claim));
        self
    }
}

impl Drop for Expectation {
    fn drop(&mut self) {
        if let Some(place) = self.unstated.take() {
            let why = format!("{place}: this `expect` states nothing, so it could never fail");
            self.dance
                .0
                .mistake
                .get_or_init(|| holons_model::HolonError::InvalidParameter(why));
        }
    }
}

impl PlannedQuery {
    /// The query gives exactly these holons.
    #[track_caller]
    pub fn returns(self, members: impl IntoIterator<Item = impl Into<HolonArg>>) {
        let members = self.0.dance.names(members);
        self.0.edit(|statement| {
            if let Action::Query(_, _, expected) = &mut statement.action {
                *expected = Some(members);
            }
        });
    }

    /// The query gives no holon.
    pub fn returns_nothing(self) {
        self.returns(Vec::<HolonArg>::new());
    }

    /// The runtime must refuse the query with this kind of error.
    pub fn fails_with(self, kind: HolonErrorKind) {
        self.0.fails_with(kind);
    }
}
