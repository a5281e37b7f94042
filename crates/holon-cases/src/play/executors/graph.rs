//! Steps that read holons as a client does.

use dance_engine::log;
use dance_report::{Difference, Failure};
use holons_client::query_relationships;
use holons_core::{HolonReference, ReadableHolon};
use holons_model::{HolonError, QueryExpression, RelationshipName};

use crate::model::{NameKind, Node, Provenance};
use crate::play::advice::nearest_other;
use crate::play::compare::{LISTED_IN_FULL, Member, figure};
use crate::play::player::Player;
use crate::play::values::show_value;
use crate::play::{Checked, agree};
use crate::steps::{
    Claim, DanceTestStep, EdgePresence, ExpectedPersistedGraph, PersistedSubject, TestReference,
};

impl Player<'_> {
    pub(super) fn ensure_count(&self, expected: i64) -> Checked {
        let counted = self.listed_since_provisioning()?;
        let failure = match figure("count", expected, counted.len() as i64) {
            Some(difference) => Failure::differing(vec![difference]),
            None => return Ok(()),
        };
        let shown = self
            .holons
            .members(&counted[..counted.len().min(LISTED_IN_FULL)]);
        let more = match counted.len() - shown.len() {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        let hint = format!(
            "the space counts too; found {}{more}",
            self.holons.list(&shown)
        );
        Err(failure.with_hint(hint).into())
    }

    /// The space holon and the lineages that provisioning did not save.
    fn listed_since_provisioning(&self) -> Checked<Vec<HolonReference>> {
        let is_core = |holon: &HolonReference| {
            let Some(Node::Version(version)) = self.holons.node(&holon.to_wire()) else {
                return false;
            };
            self.holons.model.versions[version].provenance == Provenance::Provisioned
        };
        Ok(self
            .listed()?
            .into_iter()
            .filter(|holon| !is_core(holon))
            .collect())
    }

    pub(super) fn print_database(&self) -> Checked {
        let holons = self.listed_since_provisioning()?;
        self.runtime.reader().prefetch_holons(&holons)?;
        for holon in &holons {
            let properties = holon.into_model()?.property_map;
            let shown: Vec<String> = properties
                .iter()
                .map(|(name, value)| format!("{name}: {}", show_value(Some(value))))
                .collect();
            log::note(format!(
                "saved {} {{{}}}",
                self.holons.label(&self.holons.member(holon)),
                shown.join(", ")
            ));
        }
        Ok(())
    }

    pub(super) fn query(
        &mut self,
        step: &DanceTestStep,
        token: &TestReference,
        query: &QueryExpression,
        stated: Option<&[PersistedSubject]>,
    ) -> Checked {
        let (node, source) = self.subject(token)?;
        let context = match node {
            Node::Version(_) => self.runtime.reader(),
            Node::Draft(_) => self.runtime.context().clone(),
        };
        let Some(found) = self.settle(step, query_relationships(&context, &source, query))? else {
            return Ok(());
        };
        let name = query.relationship_name.as_str();
        if found.is_empty() {
            self.require_known(NameKind::Relationship, name)?;
            self.warn(self.doubtful_emptiness(node, name));
        }
        let stated = stated.map(|subjects| self.nodes_of(subjects)).transpose()?;
        let model = &self.holons.model;
        let trusts_model = stated.is_none() || !model.has_blind_spots;
        // A staged holon keeps a member that was deleted, but a query hides it.
        let mut members = model.members(node, name);
        members.retain(|it| !matches!(it, Node::Version(id) if model.is_deleted(*id)));
        let predicted = trusts_model.then_some(members);
        let difference = stated.into_iter().chain(predicted).find_map(|expected| {
            self.holons.member_difference(
                name,
                expected,
                self.holons.members(&found),
                self.holons.is_ordered(node, name),
            )
        });
        agree(Vec::from_iter(difference))
    }

    pub(super) fn verify_graph(&mut self, expected: &ExpectedPersistedGraph) -> Checked {
        let mut failure = Failure::default();
        for (subject, written) in &expected.claims {
            if let (PersistedSubject::Key(key), Claim::Absent) = (subject, written) {
                failure.differences.extend(self.key_difference(key)?);
                self.warn(self.doubtful_spelling(NameKind::Key, key));
                continue;
            }
            let node = self.node_of(subject)?;
            let claim = written.try_map(|other| self.node_of(other))?;
            let Some(difference) = self.claim_difference(node, &claim)? else {
                self.warn(self.doubtful_claim((subject, written), node, &claim));
                continue;
            };
            failure = self.suggest_name(failure, &claim);
            // With one claim, the step's description already names the holon.
            let name = self.holons.model.name(node);
            failure.differences.push(if expected.claims.len() > 1 {
                difference.of(name)
            } else {
                failure.holon = Some(name.to_owned());
                difference
            });
        }
        if failure.differences.is_empty() {
            Ok(())
        } else {
            Err(failure.into())
        }
    }

    fn suggest_name(&self, failure: Failure, claim: &Claim<Node>) -> Failure {
        let (kind, name) = match claim {
            Claim::Property(name, _) => (NameKind::Property, name.as_str()),
            Claim::Related(name, _) | Claim::Edge(name, ..) => {
                (NameKind::Relationship, name.as_str())
            }
            _ => return failure,
        };
        failure.suggesting(nearest_other(name, self.holons.model.names(kind)))
    }

    fn key_difference(&self, key: &str) -> Checked<Option<Difference>> {
        let found = match self
            .runtime
            .reader()
            .lookup()
            .get_saved_holon_by_key(&key.into())
        {
            Ok(_) => "readable",
            Err(HolonError::HolonNotFound(_)) => {
                self.require_known(NameKind::Key, key)?;
                "gone"
            }
            Err(other) => return Err(other.into()),
        };
        Ok(figure("state", "gone", found).map(|it| it.of(key)))
    }

    fn claim_difference(&self, node: Node, claim: &Claim<Node>) -> Checked<Option<Difference>> {
        let context = self.runtime.reader();
        let holon = self.holons.reference(node, &context)?;
        let times_listed =
            || -> Checked<usize> { Ok(self.listed()?.iter().filter(|it| **it == holon).count()) };
        Ok(match claim {
            Claim::Enumerated => figure("times listed", 1, times_listed()?),
            Claim::Absent => {
                let Node::Version(version) = node else {
                    return Err(
                        Failure::new("the holon was never saved, so it cannot be gone").into(),
                    );
                };
                figure("state", "gone", self.presence(version)?).or(figure(
                    "times listed",
                    0,
                    times_listed()?,
                ))
            }
            Claim::SameVersion(other, is_same) => {
                let id = |holon: HolonReference| holon.holon_id();
                let found = id(holon)? == id(self.holons.reference(*other, &context)?)?;
                let name = self.holons.model.name(*other);
                let say = |is_same: bool| {
                    format!(
                        "{} that of {name:?}",
                        if is_same { "the same as" } else { "not" }
                    )
                };
                figure("id", say(*is_same), say(found))
            }
            Claim::Property(name, expected) => {
                if expected.is_none() {
                    self.require_known(NameKind::Property, name.as_str())?;
                }
                self.holons.value_difference(
                    node,
                    name.as_str(),
                    expected.as_ref(),
                    holon.property_value(name)?.as_ref(),
                )
            }
            Claim::Related(name, expected) => {
                let found = self.related(&holon, name, expected.is_empty())?;
                let is_ordered = self.holons.is_ordered(node, name.as_str());
                self.holons.member_difference(
                    name.as_str(),
                    expected.iter().copied(),
                    found,
                    is_ordered,
                )
            }
            Claim::Edge(name, target, presence) => {
                let found = self.related(&holon, name, *presence == EdgePresence::Absent)?;
                let target = Member::Known(*target);
                let count = found.iter().filter(|it| **it == target).count();
                let (holds, wanted) = match presence {
                    EdgePresence::ExactlyOnce => (count == 1, "once"),
                    EdgePresence::Contains => (count > 0, "at least once"),
                    EdgePresence::Absent => (count == 0, "not at all"),
                };
                let label = self.holons.label(&target);
                (!holds).then(|| {
                    let wanted = format!("{label:?} {wanted}");
                    let mut it = Difference::new(name.as_str(), wanted, self.holons.list(&found));
                    match count {
                        0 => it.missing.push(label),
                        _ => it.unexpected.push(label),
                    }
                    it
                })
            }
        })
    }

    /// The members of a relationship. A claim that a misspelt name would satisfy needs a known one.
    fn related(
        &self,
        holon: &HolonReference,
        name: &RelationshipName,
        holds_if_empty: bool,
    ) -> Checked<Vec<Member>> {
        if holds_if_empty {
            self.require_known(NameKind::Relationship, name.as_str())?;
        }
        Ok(self.holons.members(holon.related_holons(name)?.members()))
    }

    fn nodes_of(&mut self, subjects: &[PersistedSubject]) -> Checked<Vec<Node>> {
        subjects
            .iter()
            .map(|subject| self.node_of(subject))
            .collect()
    }

    pub(super) fn node_of(&mut self, subject: &PersistedSubject) -> Checked<Node> {
        match subject {
            PersistedSubject::Token(token) => Ok(self.holons.head(token.holon())?),
            PersistedSubject::Key(key) => match self
                .runtime
                .reader()
                .lookup()
                .get_saved_holon_by_key(&key.as_str().into())
            {
                Ok(found) => self.recognise(key, &found.into()).map(Node::Version),
                Err(error) => Err(self.suggest_key(error.into(), key).into()),
            },
            PersistedSubject::Successor { of, generation } => {
                let start = self.node_of(of)?;
                (0..*generation).try_fold(start, |node, _| self.only_successor(node))
            }
        }
    }

    fn only_successor(&self, node: Node) -> Checked<Node> {
        let holon = self.holons.reference(node, &self.runtime.reader())?;
        match self
            .holons
            .members(holon.related_holons("Successor")?.members())
            .as_slice()
        {
            [Member::Known(only)] => Ok(*only),
            others => {
                let difference =
                    Difference::new("Successor", "one version", self.holons.list(others));
                Err(Failure::differing(vec![difference.of(self.holons.model.name(node))]).into())
            }
        }
    }
}
