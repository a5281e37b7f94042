//! What stays the same through an exploration: the agents, the functions and the template.

use std::sync::Arc;

use dance_source::Origin;
use happ_cases::app::{App, Zome};
use happ_cases::app::{Guided, TypeId};
use happ_cases::call::Call;
use happ_cases::play::History;
use happ_cases::play::Network;
use happ_cases::run_context::RunContext;
use happ_cases::script::Script;
use happ_cases::term::Term;
use sweet_stage::{Lease, StageError, Template};
use zome_probe::Shape;

use crate::old_build::{OldBuild, counterpart};

pub(crate) const NAMES: [&str; 8] = [
    "alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi",
];

pub(crate) struct ExploredApp {
    pub(crate) context: Arc<RunContext>,
    /// The build with which the hApp is compared, if it is.
    pub(crate) old: Option<OldBuild>,
    pub(crate) template: Template<History>,
    pub(crate) agents: Vec<String>,
    /// The agent that joins late, in the cases that have one.
    pub(crate) late: usize,
    /// A zome imports `get_validation_receipts`.
    pub(crate) reads_receipts: bool,
    pub(crate) types: Vec<TypeId>,
    /// Those that are to be called. Everything else knows them by their places here.
    pub(crate) functions: Vec<Function>,
}

pub(crate) struct Function {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) zome: Arc<Zome>,
    pub(crate) shape: Arc<Shape>,
    /// With as much of its zome and role as it takes to find it.
    pub(crate) call: Call,
}

impl ExploredApp {
    pub(crate) fn app(&self) -> &App {
        &self.context.app
    }

    pub(crate) fn guided(&self) -> &[Guided] {
        self.app().probes.as_ref().map_or(&[], |it| &it.guided)
    }

    /// A case of its agents, with no steps.
    pub(crate) fn script(&self, has_a_late_agent: bool) -> Script {
        Script {
            agents: self.agents.clone(),
            late: Vec::from_iter(has_a_late_agent.then(|| self.agents[self.late].clone())),
            ..Script::new(String::new(), Origin::default())
        }
    }

    pub(crate) fn lease(&self, has_a_late_agent: bool) -> Result<Lease<History>, StageError> {
        if !has_a_late_agent {
            return self.template.lease();
        }
        let template = self
            .context
            .template(&self.script(true), false, Network::Scripted);
        template.map_err(StageError::Invalid)?.lease()
    }
}

impl Function {
    /// If the old build has it too, its inputs are those that the clients of that one send.
    pub(crate) fn new(app: &App, zome: &Arc<Zome>, name: &str, old: Option<&OldBuild>) -> Self {
        let is_enough = |zome: Option<&str>| app.catalog.find(name, zome, None).is_ok();
        let call = Call {
            function: name.to_owned(),
            zome: (!is_enough(None)).then(|| zome.code.name.clone()),
            role: (!is_enough(Some(&zome.code.name))).then(|| Term::literal(zome.role.as_str())),
            ..Call::default()
        };
        Self {
            name: name.to_owned(),
            title: app.catalog.title(zome, name),
            zome: zome.clone(),
            shape: old
                .and_then(|it| counterpart(&it.app, zome, name))
                .unwrap_or(zome)
                .input(name),
            call,
        }
    }
}

/// Those that the settings name come first, since they may be the only ones who can join, or
/// moderate. One with no arc is left out: what it sees depends on whom it reaches.
pub(crate) fn agent_names(app: &App, count: usize) -> Vec<String> {
    let named = app.mentioned.iter().chain(app.singled_out());
    let mut agents: Vec<String> = Vec::new();
    for name in named.map(String::as_str).chain(NAMES) {
        if agents.len() < count && app.has_arc(name) && !agents.iter().any(|it| it == name) {
            agents.push(name.to_owned());
        }
    }
    agents.sort();
    agents
}
