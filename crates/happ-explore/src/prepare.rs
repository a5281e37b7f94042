//! Checks an exploration's settings, and starts its network.

use std::sync::Arc;

use dance_source::{Origin, suggest};
use happ_cases::app::{Invariant, Zome};
use happ_cases::call::Expect;
use happ_cases::checks::is_singled_out;
use happ_cases::play::Network;
use happ_cases::project::with_probes;
use happ_cases::run_context::RunContext;
use happ_cases::script::Script;
use happ_cases::steps::CallStep;

use crate::error::ExploreError;
use crate::explored_app::{ExploredApp, Function, NAMES, agent_names};
use crate::old_build::OldBuild;
use crate::settings::Exploration;

impl Exploration {
    pub(super) fn explored(&self) -> Result<ExploredApp, ExploreError> {
        let agents = agent_names(&self.app, self.agents);
        if let Some(fault) = self.fault(agents.len()) {
            return Err(ExploreError::Settings(fault));
        }
        let app = match self.app.probes {
            Some(_) => self.app.clone(),
            None => with_probes(self.app.clone(), None, true)
                .map_err(|it| ExploreError::Settings(it.to_string()))?,
        };
        let mut context = RunContext::new(app);
        context.rules = self.rules.clone().into();
        *context.progress.lock() = self.on_set_up.clone();
        let old = self
            .old
            .as_ref()
            .map(|it| OldBuild::open(&context, it))
            .transpose()?;
        let functions = self
            .functions(old.as_ref())
            .map_err(ExploreError::Settings)?;
        let mut script = Script::new(String::new(), Origin::default());
        script.agents.clone_from(&agents);
        context.try_out(&script).map_err(ExploreError::Network)?;
        if let Some(old) = &old {
            let tried = context.try_out(&old.starting(script.clone()));
            tried.map_err(|why| ExploreError::Network(format!("{}: {why}", old.path.display())))?;
        }
        let template = context
            .template(&script, false, Network::Scripted)
            .map_err(ExploreError::Network)?;
        if context
            .app
            .probes
            .as_ref()
            .is_some_and(|it| !it.guided.is_empty())
        {
            let probing = template.lease().and_then(|lease| {
                context
                    .player(
                        &script,
                        lease.cast(),
                        lease.output().clone(),
                        Network::Scripted,
                    )?
                    .probe()?;
                lease.probe_genesis()
            });
            probing.map_err(|it| ExploreError::Network(it.to_string()))?;
        }
        Ok(ExploredApp {
            late: (agents.iter().rposition(|it| !is_singled_out(&self.app, it)))
                .unwrap_or(agents.len() - 1),
            reads_receipts: self.app.catalog.imports("get_validation_receipts"),
            types: self.app.types().into_iter().map(|it| it.0).collect(),
            context: Arc::new(context),
            old,
            template,
            agents,
            functions,
        })
    }

    fn fault(&self, agents: usize) -> Option<String> {
        let own = self.app.invariants.iter().map(|it| &it.name);
        let names = Vec::from_iter(own.chain(self.rules.iter().map(|it| &it.0)));
        let is_taken = |(place, name): &(usize, &&String)| {
            name.trim().is_empty()
                || happ_cases::checks::named(name).is_some()
                || names[..*place].contains(name)
        };
        let compares =
            |it: &&Invariant| (it.expected.iter()).any(|it| matches!(it, Expect::SameForAll));
        Some(
            if self.cases == Some(0) || self.time.is_some_and(|it| it.is_zero()) {
                "an exploration needs at least one case".to_owned()
            } else if self.threads == Some(0) {
                "an exploration needs at least one thread".to_owned()
            } else if !(3..=1000).contains(&self.steps) {
                format!(
                    "a generated case has from 3 to 1000 steps, not {}",
                    self.steps
                )
            } else if agents != self.agents || !(1..=NAMES.len()).contains(&agents) {
                format!(
                    "an exploration has from 1 to {} agents with an arc, not {}",
                    NAMES.len(),
                    self.agents
                )
            } else if let Some(it) = self
                .app
                .invariants
                .iter()
                .find(compares)
                .filter(|_| agents == 1)
            {
                format!(
                    "the invariant {:?} compares agents, and there is only one",
                    it.name
                )
            } else {
                let (_, name) = names.iter().enumerate().find(is_taken)?;
                format!("an invariant needs a name of its own, which {name:?} is not")
            },
        )
    }

    fn fits(&self, pattern: &str, zome: &Zome, function: &str) -> bool {
        let title = self.app.catalog.title(zome, function);
        [function, &zome.code.name, &title]
            .iter()
            .any(|it| matches(pattern, it))
    }

    pub(super) fn skips_a_call_of(&self, script: &Script) -> bool {
        script.steps.iter().any(|step| {
            let Some(CallStep { call, .. }) = step.kind.as_call() else {
                return false;
            };
            let role = call.role.as_ref().and_then(|it| it.as_literal()?.as_str());
            let zome = (self.app.catalog).find(&call.function, call.zome.as_deref(), role);
            zome.is_ok_and(|zome| {
                self.skipped
                    .iter()
                    .any(|it| self.fits(it, zome, &call.function))
            })
        })
    }

    fn functions(&self, old: Option<&OldBuild>) -> Result<Vec<Function>, String> {
        let catalog = &self.app.catalog;
        let fits = |pattern: &str, zome: &Zome, function: &str| self.fits(pattern, zome, function);
        let is_idle = |it: &&String| !catalog.offered().any(|(zome, name)| fits(it, zome, name));
        if let Some(pattern) = self.only.iter().chain(&self.skipped).find(is_idle) {
            let nearest = suggest(pattern, catalog.offered().map(|it| it.1));
            let nearest = nearest.map(|it| format!("; did you mean `{it}`?"));
            return Err(format!(
                "no function or zome is called `{pattern}`{}",
                nearest.unwrap_or_default()
            ));
        }
        let chosen = catalog.offered().filter(|(zome, name)| {
            let is_in = |patterns: &[String]| patterns.iter().any(|it| fits(it, zome, name));
            (self.only.is_empty() || is_in(&self.only))
                && !is_in(&self.skipped)
                && !zome.is_scheduled(name)
        });
        let functions =
            Vec::from_iter(chosen.map(|(zome, name)| Function::new(&self.app, zome, name, old)));
        match functions.is_empty() {
            true => Err("there is no function to call".to_owned()),
            false => Ok(functions),
        }
    }
}

/// A `*` stands for any letters.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(head).and_then(|it| it.strip_suffix(tail));
    let after = |text: &'_ str, part: &str| text.find(part).map(|at| at + part.len());
    inner.is_some_and(|it| {
        middle
            .split('*')
            .try_fold(it, |it, part| Some(&it[after(it, part)?..]))
            .is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_letters() {
        for pattern in ["get_note", "*", "get_*", "*_note", "g*t*n*e", "get_note*"] {
            assert!(matches(pattern, "get_note"), "{pattern}");
        }
        for pattern in ["get", "note*", "*get", "get_n*_note", "g*n*t*t*", ""] {
            assert!(!matches(pattern, "get_note"), "{pattern}");
        }
    }
}
