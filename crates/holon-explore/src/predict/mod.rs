//! Turns bare actions into statements, by working out from the model what must come of each.
//!
//! The rules are those of `docs/runtime.md` and `docs/schema-packages.md`. Nothing here calls the runtime.
//!
//! This is the author of generated cases, and no part of the model. The model says what a step does
//! in any case, on any schema. Whether a step is refused is the author's word, and this can give it
//! only for the types of a catalog, which no case changes. It writes that word into the statements,
//! so a printed or saved case plays without it.

mod after_commit;
mod findings;
mod load;
mod network;
mod reads;
mod refusals;
#[cfg(test)]
mod tests;

use dance_source::Origin;
pub(super) use findings::Finding;
use holon_cases::model::{DraftId, Model, Node, StatedOutcomes};
use holon_cases::planning::{DancesTestCase, init_fixture_context};
use holon_cases::script::{Action, CommitPlan, Compiler, Ref, Script, Statement, Var};
use holon_cases::steps::{DanceTestStep, ExpectedDisposition};
use holons_model::{CommitStatus, HolonError};

use crate::catalog::{Catalog, Shape};
use crate::reached::Reached;

/// A case with every outcome worked out.
pub(super) struct Plan {
    pub(super) script: Script,
    pub(super) case: Result<DancesTestCase, HolonError>,
    pub(super) reached: Reached,
}

/// Why an action did not become a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unplanned {
    /// It names a holon that is not there to name, or has an outcome that a statement cannot put
    /// into words.
    Senseless,
    /// Its outcome depends on a write that may still be on its way.
    Race,
}

/// Builds a plan one action at a time.
#[derive(Clone)]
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
    /// Plans `actions` in place of this plan's, without those that no longer make sense.
    pub(super) fn with(&self, catalog: &Catalog, actions: &[(Var, Action)]) -> Self {
        let mut planner = Planner::new(catalog, &self.script.name, &self.script.agents);
        for (id, action) in actions {
            let _ = planner.add(*id, action.clone());
        }
        planner.finish()
    }

    pub(super) fn actions(&self) -> Vec<(Var, Action)> {
        let statements = self.script.statements.iter();
        statements.map(|it| (it.id, it.action.clone())).collect()
    }
}

impl<'a> Planner<'a> {
    pub(super) fn new(catalog: &'a Catalog, name: &str, agents: &[String]) -> Self {
        let script = Script {
            name: name.to_owned(),
            agents: agents.to_vec(),
            ..Script::default()
        };
        let (mut model, mut compiler) = (catalog.model.clone(), Compiler::new(&script));
        model.form_network(agents);
        Self {
            catalog,
            model,
            holons: Vec::new(),
            mistake: compiler.name_agents(&script).err(),
            compiler,
            script,
            reached: Reached::default(),
        }
    }

    /// Appends `action` with what must come of it, whatever it stated before.
    pub(super) fn add(&mut self, id: Var, action: Action) -> Result<&Statement, Unplanned> {
        match self.model.network {
            Some(_) => self.add_on_network(id, action)?,
            None => self.append(id, action).ok_or(Unplanned::Senseless)?,
        }
        self.script.statements.last().ok_or(Unplanned::Senseless)
    }

    fn append(&mut self, id: Var, mut action: Action) -> Option<()> {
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
        Some(())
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
        if network::is_apart(&self.model) {
            self.reached.note_outcome("commit while apart".to_owned());
        }
        plan
    }

    /// What a commit would find now.
    pub(super) fn findings(&self) -> Vec<Finding> {
        findings::findings(self.catalog, &self.model)
    }
}
