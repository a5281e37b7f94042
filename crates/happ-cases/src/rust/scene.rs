//! The steps that concern the whole network.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::mpsc::channel;
use std::time::Duration;

use dance_engine::player::Progress;
use dance_report::{CaseReport, Failure};
use dance_source::Origin;
use sweet_stage::holochain::prelude::Timestamp;

use super::agent::{Agent, Request};
use super::called::Called;
use super::shared::SharedCase;
use crate::play::{Player, or_fail};
use crate::steps::{AdvanceTime, AtOnce, AwaitAgreement, CallStep, Heal, Partition, Upgrade};

/// The network of a case that is being played.
pub struct Scene {
    pub(super) case: Rc<SharedCase>,
}

impl Scene {
    /// The agent of this name.
    #[track_caller]
    pub fn agent(&self, name: &str) -> Agent {
        let found = self.case.with(|player| {
            let found = player
                .cast
                .agents()
                .into_iter()
                .find(|it| it.name() == name);
            Ok(found.ok_or_else(|| Failure::new(format!("the case has no agent {name:?}")))?)
        });
        Agent::new(self.case.clone(), &found)
    }

    /// All the agents, in the case's order: `let [alice, bob] = d.agents()`.
    #[track_caller]
    pub fn agents<const N: usize>(&self) -> [Agent; N] {
        let all: [_; N] = self.case.with(|player| {
            let wrong = |all: Vec<_>| Failure::mismatch("the case's agents", N, all.len());
            Ok(player.cast.agents().try_into().map_err(wrong)?)
        });
        all.map(|it| Agent::new(self.case.clone(), &it))
    }

    /// Begins all of these calls before any commits, as a client's parallel calls do. Each must
    /// succeed, unless a check on its result expects otherwise.
    #[track_caller]
    pub fn at_once<const N: usize>(&self, requests: [Request; N]) -> [Called; N] {
        let step = |Request(call, origin): &Request| {
            (
                CallStep {
                    call: call.clone().into(),
                    expected: Vec::new(),
                    name: None,
                },
                origin.clone(),
            )
        };
        self.case.play(AtOnce(requests.iter().map(step).collect()));
        let mut all = Vec::new();
        for Request(call, _) in requests {
            all.push(Called::of(&self.case, call));
        }
        self.case
            .unclaimed
            .replace(all.iter().map(|it| it.made.clone()).collect());
        std::array::from_fn(|it| all[it].clone())
    }

    /// Plays `steps` so many times, with the count from 0. Gives what the last round gave.
    #[track_caller]
    pub fn repeat<T>(&self, times: usize, steps: impl FnMut(usize) -> T) -> T {
        let last = (0..times).map(steps).reduce(|_, later| later);
        self.case
            .with(|_| Ok(last.ok_or("`repeat` needs a count from 1, or it plays nothing")?))
    }

    /// Delivers everything among agents that reach each other, and waits until it is validated.
    #[track_caller]
    pub fn await_agreement(&self) {
        self.case.play(AwaitAgreement);
    }

    /// Moves the clock, and runs what was scheduled for that time, in order.
    #[track_caller]
    pub fn advance_time(&self, by: Duration) {
        self.case.play(AdvanceTime(by));
    }

    /// The clock's time, at which the next step begins.
    #[track_caller]
    pub fn now(&self) -> Timestamp {
        self.case.with(|player| {
            player.needs_scripted_network("is followed by a look at the clock");
            or_fail(player.cast.now())
        })
    }

    /// From now on, agents reach only those of their own group. Each must be in one.
    #[track_caller]
    pub fn partition(&self, groups: &[&[&Agent]]) {
        let names = |group: &&[&Agent]| group.iter().map(|it| it.name().to_owned()).collect();
        self.case
            .play(Partition(groups.iter().map(names).collect()));
    }

    /// Gives every agent that has joined the coordinators of the build under test. Their data stays.
    #[track_caller]
    pub fn upgrade(&self) {
        self.case.play(Upgrade {
            to: None,
            agents: Vec::new(),
        });
    }

    /// As [`upgrade`](Self::upgrade), to the build at `path`.
    #[track_caller]
    pub fn upgrade_to(&self, path: impl Into<PathBuf>) {
        self.case.play(Upgrade {
            to: Some(path.into()),
            agents: Vec::new(),
        });
    }

    /// Lets all agents reach each other again, those that went offline too. It delivers nothing.
    #[track_caller]
    pub fn heal(&self) {
        self.case.play(Heal);
    }
}

/// Runs code in a case that is under way, and gives its first failure. No report has its steps.
pub fn play_apart(
    player: Rc<RefCell<Player>>,
    origin: &Origin,
    code: impl FnOnce(&Scene),
) -> Option<Failure> {
    let (sender, events) = channel();
    SharedCase::run(player, None, Progress::apart(sender), origin, |case| {
        code(&Scene { case })
    });
    let mut failure = CaseReport::from_events(events.try_iter())
        .failure()?
        .clone();
    failure.origin.get_or_insert_with(|| origin.clone());
    Some(failure)
}
