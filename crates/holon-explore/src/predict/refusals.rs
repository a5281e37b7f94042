//! Which actions the runtime must refuse, and with what.

use holon_cases::model::{DraftId, Node, Phase, SPACE};
use holon_cases::script::{Action, Ref, any_action};
use holons_model::HolonErrorKind as Kind;

use super::Planner;

type Allowed<T = ()> = Result<T, Kind>;

fn refuse_if(condition: bool, kind: Kind) -> Allowed {
    if condition { Err(kind) } else { Ok(()) }
}

impl Planner<'_> {
    /// Whether the runtime must take `action`. `None` if the action cannot be planned at all.
    pub(super) fn refusal(&self, action: &Action) -> Option<Allowed> {
        let nodes = |holons: &[Ref]| -> Option<Vec<Node>> {
            holons.iter().map(|it| self.node(it)).collect()
        };
        Some(match action {
            Action::Transient(_) | Action::Stage(_) | Action::Commit(_) | Action::Load(..) => {
                self.open()
            }
            Action::StageFrom(source) => {
                self.stage(self.node(source)?, |phase| phase == Some(Phase::Transient))
            }
            Action::CloneAs(original, _) => {
                self.stage(self.own(original)?, |phase| phase != Some(Phase::Transient))
            }
            Action::Update(original) => self.stage(self.own(original)?, |phase| phase.is_none()),
            Action::Lookup(key) => self.look_up(key),
            Action::With(holon, ..) | Action::Without(holon, _) => {
                self.writable(self.node(holon)?).map(drop)
            }
            Action::Relate(holon, name, targets) => {
                let targets = nodes(targets)?;
                let is_type = |it: &Node| self.catalog.shape(*it).is_some();
                if name.as_str() == "DescribedBy" && !targets.iter().all(is_type) {
                    return None;
                }
                self.relate(self.node(holon)?, name.as_str(), &targets)
            }
            Action::Unrelate(holon, name, targets) => {
                self.unrelate(self.node(holon)?, name.as_str(), &nodes(targets)?)
            }
            Action::DescribedBy(holon, descriptor) => {
                self.catalog.shape(self.node(descriptor)?)?;
                self.writable(self.node(holon)?).map(drop)
            }
            Action::Abandon(holon) => self.abandon(self.node(holon)?),
            Action::Delete(holon) => self.delete(self.node(holon)?)?,
            Action::Query(source, ..) => self.query(self.node(source)?),
            Action::Begin
            | Action::ExpectCount(_)
            | Action::ExpectSaved
            | Action::Expect(..)
            | Action::ExpectType(..)
            | Action::Custom { .. } => Ok(()),
            any_action!(networking) => self.can_direct(action).then_some(Ok(()))?,
            any_action!(LoadSet | LoadCore | Print | Call | Dance) => return None,
        })
    }

    /// A holon that the case made: the schema is not its to change.
    fn own(&self, holon: &Ref) -> Option<Node> {
        let provisioned = self.catalog.model.versions.len();
        let node = self.node(holon)?;
        (!matches!(node, Node::Version(id) if id < provisioned)).then_some(node)
    }

    fn open(&self) -> Allowed {
        refuse_if(!self.model.is_open, Kind::TransactionAlreadyCommitted)
    }

    /// The phase of a holon that this transaction may use; `None` for a saved one.
    fn phase(&self, holon: Node) -> Allowed<Option<Phase>> {
        let Node::Draft(draft) = holon else {
            return Ok(None);
        };
        let draft = &self.model.drafts[draft];
        refuse_if(draft.tx != self.model.tx, Kind::CrossTransactionReference)?;
        Ok(Some(draft.phase))
    }

    fn surviving(&self, holon: Node) -> Allowed {
        refuse_if(self.is_deleted(holon), Kind::HolonNotFound)
    }

    pub(super) fn is_deleted(&self, holon: Node) -> bool {
        matches!(self.model.settled(holon), Node::Version(id) if self.model.is_deleted(id))
    }

    fn stage(&self, original: Node, takes: fn(Option<Phase>) -> bool) -> Allowed {
        self.open()?;
        refuse_if(!takes(self.phase(original)?), Kind::InvalidHolonReference)?;
        self.surviving(original)
    }

    fn look_up(&self, key: &str) -> Allowed {
        let heads = self.model.heads_with_key(key);
        let root = |version: &usize| self.model.versions[*version].root;
        match &heads[..] {
            [] => Err(Kind::HolonNotFound),
            [_] => Ok(()),
            [first, others @ ..] if others.iter().all(|it| root(it) == root(first)) => {
                Err(Kind::MultipleLineageHeads)
            }
            _ => Err(Kind::DuplicateError),
        }
    }

    fn writable(&self, holon: Node) -> Allowed<DraftId> {
        self.open()?;
        match (holon, self.phase(holon)?) {
            (Node::Draft(draft), Some(Phase::Transient | Phase::Live)) => Ok(draft),
            _ => Err(Kind::NotAccessible),
        }
    }

    /// Whether a staged holon may edit the relationship and, if so, whether members may repeat.
    fn policy(&self, draft: DraftId, name: &str) -> Allowed<bool> {
        let types = self.model.targets(Node::Draft(draft), "DescribedBy");
        refuse_if(types.count() > 1, Kind::MultipleDescribedBy)?;
        let Some(shape) = self.shape(Node::Draft(draft)) else {
            let is_update = self.model.drafts[draft].source.is_some();
            return refuse_if(is_update, Kind::MissingDescribedBy).map(|()| true);
        };
        if let Some(declared) = shape.relationship(name) {
            return Ok(declared.allows_duplicates);
        }
        refuse_if(shape.inverse_names.contains(name), Kind::ValidationError)?;
        refuse_if(
            !shape.allows_other_relationships,
            Kind::DescriptorDeclarationNotFound,
        )?;
        Ok(false)
    }

    fn phases(&self, targets: &[Node]) -> Allowed<Vec<Option<Phase>>> {
        targets.iter().map(|it| self.phase(*it)).collect()
    }

    fn relate(&self, holon: Node, name: &str, targets: &[Node]) -> Allowed {
        let draft = self.writable(holon)?;
        if self.model.drafts[draft].phase == Phase::Transient {
            return self.phases(targets).map(drop);
        }
        let allows_duplicates = self.policy(draft, name)?;
        let is_unfit = |it: &_| matches!(it, Some(Phase::Transient | Phase::Abandoned));
        refuse_if(
            self.phases(targets)?.iter().any(is_unfit),
            Kind::InvalidRelationship,
        )?;
        targets.iter().try_for_each(|it| self.surviving(*it))?;
        if allows_duplicates {
            return Ok(());
        }
        let model = &self.model;
        // A deleted member has given up its key.
        let mut members: Vec<Node> = model.targets(holon, name).collect();
        for target in model.newcomers(holon, name, targets) {
            let key = model.key(target);
            let has_namesake = key.is_some() && members.iter().any(|it| model.key(*it) == key);
            refuse_if(has_namesake, Kind::DuplicateError)?;
            members.push(target);
        }
        Ok(())
    }

    fn unrelate(&self, holon: Node, name: &str, targets: &[Node]) -> Allowed {
        let draft = self.writable(holon)?;
        let entry = &self.model.drafts[draft];
        if entry.source.is_some() {
            self.policy(draft, name)?;
        }
        refuse_if(
            !entry.relationships.contains_key(name),
            Kind::InvalidRelationship,
        )?;
        self.phases(targets).map(drop)
    }

    fn abandon(&self, holon: Node) -> Allowed {
        let draft = self.writable(holon)?;
        let is_transient = self.model.drafts[draft].phase == Phase::Transient;
        refuse_if(is_transient, Kind::InvalidHolonReference)
    }

    /// `None` if it would cascade into the schema, which is not a case's to change.
    fn delete(&self, holon: Node) -> Option<Allowed> {
        let is_saved = self.stage(holon, |phase| phase.is_none());
        let (Ok(()), Node::Version(version)) = (is_saved, holon) else {
            return Some(is_saved);
        };
        let deletion = self.model.deletion(version);
        if version == SPACE || deletion.is_blocked() {
            return Some(Err(Kind::DeletionNotAllowed));
        }
        let provisioned = self.catalog.model.versions.len();
        deletion
            .ended
            .iter()
            .all(|it| *it >= provisioned)
            .then_some(Ok(()))
    }

    fn query(&self, source: Node) -> Allowed {
        if matches!(source, Node::Draft(_)) {
            self.open()?;
            self.phase(source)?;
        }
        self.surviving(source)
    }
}
