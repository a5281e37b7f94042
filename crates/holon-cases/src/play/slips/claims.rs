//! Claims that could never be false.

use dance_source::suggest;

use crate::model::{NameKind, Node, Phase};
use crate::planning::{Slip, SlipWarning};
use crate::play::allowed_members::{can_have_property, can_link, is_only_inverse};
use crate::play::player::Player;
use crate::steps::{Claim, DescriptorClaim, EdgePresence, ExpectedDescriptor, PersistedSubject};

fn never_false(why: &str, help: &str) -> SlipWarning {
    Slip::CannotFail.warning(format!("{why}, so this check could never fail"), help)
}

impl Player<'_> {
    /// Judges a claim that holds, as it was `written` and with its holons found.
    pub(in crate::play) fn doubtful_claim(
        &self,
        written: (&PersistedSubject, &Claim<PersistedSubject>),
        holon: Node,
        claim: &Claim<Node>,
    ) -> Option<SlipWarning> {
        let model = &self.holons.model;
        if let Some(warning) = self.doubtful_draft(holon) {
            return Some(warning);
        }
        match claim {
            Claim::Property(name, None) => self.doubtful_absence(holon, name.as_str()),
            Claim::Related(name, members) if members.is_empty() => {
                self.doubtful_emptiness(holon, name.as_str())
            }
            Claim::Edge(name, other, EdgePresence::Absent) => self
                .doubtful_emptiness(holon, name.as_str())
                .or_else(|| self.doubtful_unknown_name(holon, name.as_str(), *other)),
            Claim::SameVersion(_, true) => {
                let mut others = written.1.others().iter();
                others.any(|it| is_one_name(it, written.0)).then(|| {
                    never_false(
                        &format!("{:?} is compared with itself", model.name(holon)),
                        "name each with `as`, since `update` moves a name; or write one as `{key: ..}`",
                    )
                })
            }
            Claim::SameVersion(other, false) => self.doubtful_difference(holon, *other),
            Claim::Property(..)
            | Claim::Related(..)
            | Claim::Edge(..)
            | Claim::Enumerated
            | Claim::Absent => None,
        }
    }

    /// A holon that can no longer be saved is still readable.
    fn doubtful_draft(&self, holon: Node) -> Option<SlipWarning> {
        let (model, Node::Draft(draft)) = (&self.holons.model, holon) else {
            return None;
        };
        let fate = match model.drafts[draft].phase {
            Phase::Abandoned => "was abandoned",
            Phase::Live if model.drafts[draft].tx != model.tx => {
                "was left behind in its transaction"
            }
            Phase::Live | Phase::Transient | Phase::Committed(_) | Phase::Unchanged(_) => {
                return None;
            }
        };
        let message = format!(
            "{:?} {fate}, so this reads what was never saved",
            model.name(holon)
        );
        Some(Slip::Uncommitted.warning(message, "check it earlier, or commit it"))
    }

    fn doubtful_absence(&self, holon: Node, name: &str) -> Option<SlipWarning> {
        match can_have_property(&self.holons.model, holon, name) {
            true => self.doubtful_spelling(NameKind::Property, name),
            false => self.impossible(holon, NameKind::Property, "InstanceProperties", name),
        }
    }

    /// Judges a claim that a relationship has no members, or lacks one.
    pub(in crate::play) fn doubtful_emptiness(
        &self,
        holon: Node,
        name: &str,
    ) -> Option<SlipWarning> {
        let model = &self.holons.model;
        if !can_link(model, holon, name, None) {
            return self.impossible(holon, NameKind::Relationship, "InstanceRelationships", name);
        }
        if matches!(holon, Node::Draft(_)) && is_only_inverse(model, holon, name) {
            let holon = model.name(holon);
            let why =
                format!("{holon:?} is not saved, and only a commit writes the inverse {name}");
            return Some(never_false(&why, "commit first"));
        }
        self.doubtful_spelling(NameKind::Relationship, name)
    }

    fn impossible(
        &self,
        holon: Node,
        kind: NameKind,
        list: &str,
        name: &str,
    ) -> Option<SlipWarning> {
        let model = &self.holons.model;
        let descriptor = model.type_of(holon)?;
        let (holon, type_key) = (model.name(holon), model.name(descriptor));
        let why = format!("{holon:?} is a {type_key}, which cannot have the {kind} {name}");
        let warning = never_false(&why, "name one that it can have, or use `expect_type`");
        let declared = model.declared(descriptor, list).map(|it| it.0);
        Some(warning.suggesting(suggest(name, declared)))
    }

    /// A call may have written any name, so an unknown one is no error. It may still be misspelt.
    pub(in crate::play) fn doubtful_spelling(
        &self,
        kind: NameKind,
        name: &str,
    ) -> Option<SlipWarning> {
        let model = &self.holons.model;
        if !model.has_blind_spots || self.is_known(kind, name) {
            return None;
        }
        let nearest = suggest(name, model.names(kind))?;
        let message = format!("no schema or step has the {kind} {name:?}");
        Some(Slip::CannotFail.warning(message, format!("did you mean {nearest:?}?")))
    }

    fn doubtful_unknown_name(&self, holon: Node, name: &str, other: Node) -> Option<SlipWarning> {
        let model = &self.holons.model;
        let stranger = model.name(other);
        if !can_link(model, holon, name, Some(other)) {
            let why = format!("{stranger:?} is of a type that {name} cannot hold");
            return Some(never_false(&why, "name a holon that could be a member"));
        }
        match (holon, model.identity(other)) {
            (Node::Version(_), Node::Draft(_)) => Some(never_false(
                &format!("{stranger:?} is not saved, and a saved holon links only to saved ones"),
                "commit first, or state all the members with `related`",
            )),
            (_, Node::Version(version)) if !matches!(name, "Predecessor" | "Successor") => {
                let root = |it: usize| model.versions[it].root;
                let is_kin =
                    |it: &Node| matches!(it, Node::Version(it) if root(*it) == root(version));
                let kin = model.name(model.members(holon, name).into_iter().find(is_kin)?);
                Some(Slip::CannotFail.warning(
                    format!("{name} does hold {kin:?}, another version of {stranger:?}"),
                    "state all the members with `related`",
                ))
            }
            _ => None,
        }
    }

    /// Holons that were made apart, under different keys, have no way to share an id.
    fn doubtful_difference(&self, holon: Node, other: Node) -> Option<SlipWarning> {
        let model = &self.holons.model;
        let (Node::Version(one), Node::Version(another)) = (holon, other) else {
            return None;
        };
        let are_apart = model.versions[one].root != model.versions[another].root
            && model.key(holon) != model.key(other)
            && !self.slip_state.has_cloned;
        are_apart.then(|| {
            let (holon, other) = (model.name(holon), model.name(other));
            never_false(
                &format!("{holon:?} and {other:?} were never one holon"),
                "compare a holon with its update, its clone or a lookup of its key",
            )
        })
    }

    /// Only a holon type has members, so any other descriptor lacks them all.
    pub(in crate::play) fn doubtful_type(
        &self,
        descriptor: Node,
        expected: &ExpectedDescriptor,
    ) -> Option<SlipWarning> {
        let model = &self.holons.model;
        let is_of_members = |it| {
            let name = model.type_name(it);
            matches!(
                name,
                Some("PropertyType" | "ValueType" | "RelationshipType")
            )
        };
        let claims_none = |claim: &DescriptorClaim| {
            matches!(claim, DescriptorClaim::Properties(names) if names.is_empty())
                || matches!(claim, DescriptorClaim::Relationships(names) if names.is_empty())
                || matches!(claim, DescriptorClaim::AllowsAdditional { .. })
        };
        let is_idle =
            expected.claims.iter().any(claims_none) && model.chain(descriptor).any(is_of_members);
        is_idle.then(|| {
            let why = format!("{:?} is no holon type", model.name(descriptor));
            never_false(&why, "name the holon type that has it")
        })
    }
}

fn is_one_name(one: &PersistedSubject, another: &PersistedSubject) -> bool {
    match (one, another) {
        (PersistedSubject::Token(one), PersistedSubject::Token(another)) => {
            one.holon() == another.holon()
        }
        _ => one == another,
    }
}
