//! A case's name, agents and code.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use dance_source::Origin;
use sweet_stage::holochain::prelude::Timestamp;

use super::scene::Scene;
use super::shared::SharedCase;
use crate::run_context::RunContext;
use crate::runner::{Body, PlannedCase};
use crate::script::Script;
use crate::term::Term;
use crate::value::Value;

/// One case, for [`App::play`](crate::App::play) or a [`Suite`](crate::Suite).
#[derive(Clone)]
#[must_use = "a case checks nothing until it is played"]
pub struct Case {
    script: Script,
    body: Option<Body>,
}

impl Case {
    /// A case for one agent, `alice`, with no steps yet.
    #[track_caller]
    pub fn new(name: impl Into<String>) -> Self {
        let script = Script::new(name.into(), Origin::caller());
        Self { script, body: None }
    }

    /// Gives each of these a conductor, on which nothing arrives until the case says so.
    pub fn agents(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.script.agents = names.into_iter().map(Into::into).collect();
        self
    }

    /// Starts it on another build, such as the last release, with the settings of the hApp under test.
    #[track_caller]
    pub fn happ(mut self, path: impl Into<PathBuf>) -> Self {
        self.script.happ = Some((path.into(), Origin::caller()));
        self
    }

    /// Lets an agent write what its own conductor would refuse.
    pub fn without_self_validation(mut self, agent: impl Into<String>) -> Self {
        self.script.unvalidated.push(agent.into());
        self
    }

    /// Leaves one of its agents without the hApp until [`Agent::join`](crate::Agent::join).
    pub fn joins_late(mut self, agent: impl Into<String>) -> Self {
        self.script.late.push(agent.into());
        self
    }

    /// Replaces the DNA properties of a role, for this case alone.
    pub fn properties(mut self, role: impl Into<String>, properties: serde_json::Value) -> Self {
        // Every JSON value is one of MessagePack.
        let value = rmpv::ext::to_value(properties).unwrap_or(Value::Nil);
        self.script
            .properties
            .push((role.into(), Term::literal(value)));
        self
    }

    /// How long the steps may take in all. The default is two minutes.
    pub fn deadline(mut self, deadline: Duration) -> Self {
        self.script.deadline = Some(deadline);
        self
    }

    /// Where its clock starts. The default is the [hApp's](crate::App::starts_at).
    pub fn starts_at(mut self, time: Timestamp) -> Self {
        self.script.starts_at = Some(time);
        self
    }

    /// What its zomes' `random_bytes` draws from. The default is the [hApp's](crate::App::seed).
    pub fn seed(mut self, seed: u64) -> Self {
        self.script.seed = Some(seed);
        self
    }

    /// Says that the case breaks these checks or invariants on purpose, as in `["callback_failed"]`.
    #[track_caller]
    pub fn allow(mut self, checks: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let origin = Origin::caller();
        (self.script.allowed).extend(checks.into_iter().map(|it| (it.into(), origin.clone())));
        self
    }

    /// Leaves the case unplayed, which is counted and is no pass.
    pub fn skip(mut self, reason: impl Into<String>) -> Self {
        self.script.skip_reason = Some(reason.into());
        self
    }

    /// The code that plays it. The first step or check that fails ends that code, and so does a panic.
    pub fn steps(mut self, steps: impl Fn(&Scene) + Send + Sync + 'static) -> Self {
        let origin = self.script.origin.clone();
        self.body = Some(Arc::new(move |player, judge, progress| {
            SharedCase::run(player, Some(judge), progress, &origin, |case| {
                steps(&Scene { case })
            });
        }));
        self
    }

    pub(crate) fn planned(self, context: Arc<RunContext>) -> PlannedCase {
        PlannedCase {
            body: self.body,
            ..PlannedCase::new(context, self.script)
        }
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Case").field(&self.script.name).finish()
    }
}
