//! Turns bare actions into statements, by working out from the model what must come of each.
//!
//! The rules are those of `docs/holons.md` and `docs/validation.md`. Nothing here calls the runtime.

mod findings;
mod load;
mod reads;
mod refusals;
#[cfg(test)]
mod tests;

use holons_model::{CommitStatus, HolonError};

pub(super) use findings::Finding;

use super::catalog::{Catalog, Shape};
use super::reached::Reached;
use crate::engine::Origin;
use crate::holons::language::{
    DanceTestStep, DancesTestCase, ExpectedDisposition, init_fixture_context,
};
use crate::holons::model::{DraftId, Model, Node, StatedOutcomes};
use crate::holons::script::{Action, CommitPlan, Compiler, Ref, Script, Statement, Var};

/// A case with every outcome worked out.
pub(super) struct Plan {
    pub(super) script: Script,
    pub(super) case: Result<DancesTestCase, HolonError>,
    pub(super) reached: Reached,
}

/// Builds a plan one action at a time.
pub(super) struct Planner<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) model: Model,
    /// The holons that statements have made, oldest first.
    pub(super) holons: Vec<Var>,
    pub(super) script: Script,
    compiler: Compiler,
    /// The adders refused a statement that should be sound, which fails the case.
    mistake: Option<HolonError>,
    reached: Reached,
}

impl Plan {
    /// Plans `actions` again, without those that no longer make sense.
    pub(super) fn of(catalog: &Catalog, name: &str, actions: &[(Var, Action)]) -> Self {
        let mut planner = Planner::new(catalog, name);
        for (id, action) in actions {
            planner.add(*id, action.clone());
        }
        planner.finish()
    }

    pub(super) fn actions(&self) -> Vec<(Var, Action)> {
        let statements = self.script.statements.iter();
        statements.map(|it| (it.id, it.action.clone())).collect()
    }
}

impl<'a> Planner<'a> {
    pub(super) fn new(catalog: &'a Catalog, name: &str) -> Self {
        let script = Script {
            name: name.to_owned(),
            ..Script::default()
        };
        Self {
            catalog,
            model: catalog.model.clone(),
            holons: Vec::new(),
            compiler: Compiler::new(&script),
            script,
            mistake: None,
            reached: Reached::default(),
        }
    }

    /// Appends `action` with what must come of it, whatever it stated before. `None` if it names a
    /// holon that does not exist, or has an outcome that a statement cannot put into words.
    pub(super) fn add(&mut self, id: Var, mut action: Action) -> Option<&Statement> {
        let fails_with = self.refusal(&action)?.err();
        match (&mut action, fails_with) {
            (Action::Commit(plan), None) => *plan = self.commit(),
            (Action::Commit(plan), Some(_)) => *plan = CommitPlan::default(),
            (Action::Load(files, expected), None) => *expected = self.load(files)?,
            (Action::Load(_, expected), Some(_)) => *expected = Default::default(),
            (read, None) => self.complete_read(read)?,
            (_, Some(_)) => {}
        }
        let statement = Statement {
            id,
            origin: Origin::default(),
            action,
            fails_with,
        };
        let first = self.compiler.case.steps.len();
        if let Err(mistake) = self.compiler.add(&statement) {
            self.mistake.get_or_insert(mistake);
        }
        for step in &self.compiler.case.steps[first..] {
            // Predicting a commit or a load has already applied it.
            if !matches!(
                step,
                DanceTestStep::Commit { .. } | DanceTestStep::LoadFiles { .. }
            ) {
                self.model.apply(step);
            }
        }
        if self.compiler.tokens.contains_key(&id) {
            self.holons.push(id);
        }
        self.reached.note_statement(&statement);
        self.script.statements.push(statement);
        self.script.statements.last()
    }

    pub(super) fn finish(self) -> Plan {
        let Compiler {
            mut case, ledger, ..
        } = self.compiler;
        let case = match self.mistake {
            Some(mistake) => Err(mistake),
            None => case
                .finalize(&init_fixture_context(), &ledger)
                .map(|()| case),
        };
        Plan {
            script: self.script,
            case,
            reached: self.reached,
        }
    }

    /// What a statement's name for a holon means now.
    pub(super) fn node(&self, holon: &Ref) -> Option<Node> {
        match holon {
            Ref::Holon(holon) => self.model.head(self.compiler.tokens.get(holon)?.holon()),
            Ref::Key(key) => match self.model.heads_with_key(key)[..] {
                [only] => Some(Node::Version(only)),
                _ => None,
            },
        }
    }

    /// A name for `node` that a statement can use.
    pub(super) fn name(&self, node: Node) -> Option<Ref> {
        let variables = self.holons.iter().map(|holon| Ref::Holon(*holon));
        let key = self.model.key(node).map(|key| Ref::Key(key.to_owned()));
        variables.chain(key).find(|it| self.node(it) == Some(node))
    }

    /// What the holon's type asks of it, if it has one.
    pub(super) fn shape(&self, holon: Node) -> Option<&'a Shape> {
        self.catalog.shape(self.model.type_of(holon)?)
    }

    pub(super) fn variable(&self, draft: DraftId) -> Option<Var> {
        let made = |holon: &Var| {
            self.model
                .draft_of(self.compiler.tokens.get(holon)?.holon())
        };
        self.holons
            .iter()
            .copied()
            .find(|it| made(it) == Some(draft))
    }

    /// Commits the model, unless validation must reject it.
    fn commit(&mut self) -> CommitPlan {
        let mut plan = CommitPlan::default();
        for finding in findings::findings(self.catalog, &self.model) {
            let holon = self.variable(finding.draft);
            plan.rejects
                .extend(holon.map(|it| (it, finding.expected())));
        }
        if plan.rejects.is_empty() {
            let effect = self.model.commit(&StatedOutcomes::default());
            for (draft, kinds) in &effect.errors {
                let list = match effect.dispositions.get(draft) {
                    Some(ExpectedDisposition::NotSaved) => &mut plan.cannot_save,
                    _ => &mut plan.cannot_link,
                };
                list.extend(self.variable(*draft).zip(kinds.first().copied()));
            }
            for disposition in effect.dispositions.values() {
                self.reached.note_outcome(format!("holon {disposition:?}"));
            }
        }
        let status = plan.status().unwrap_or(CommitStatus::Rejected);
        self.reached.note_outcome(format!("commit {status}"));
        plan
    }

    /// What a commit would find now.
    pub(super) fn findings(&self) -> Vec<Finding> {
        findings::findings(self.catalog, &self.model)
    }
}
