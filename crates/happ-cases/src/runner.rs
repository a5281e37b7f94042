//! A case on a hApp, with where and why it is to be played.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use dance_engine::player::{self, Progress};
use dance_report::CaseReport;
use parking_lot::Mutex;

use crate::judge::FaultJudge;
use crate::play::{Network, Player, ScriptedOnly};
use crate::run_context::RunContext;
use crate::script::Script;

/// Rust code that makes a case's steps as it goes.
pub(crate) type Body =
    Arc<dyn Fn(Rc<RefCell<Player>>, Rc<RefCell<FaultJudge>>, Progress) + Send + Sync>;

/// A case, with where and why it is to be played.
#[derive(Clone)]
pub struct PlannedCase {
    /// What it shares with the other cases of its run.
    pub context: Arc<RunContext>,
    /// Its steps, as far as they are known beforehand.
    pub script: Arc<Script>,
    /// It starts from a template that holds its set-up.
    pub shares_setup: bool,
    /// Its code, if it is a case in Rust.
    pub body: Option<Body>,
    /// How its writes travel.
    pub network: Network,
    /// Why it is played.
    pub purpose: Purpose,
    /// Whether its zomes run with the hApp's probes.
    pub(crate) probing: Probing,
    /// Filled in when the case has been played.
    pub notes: Arc<Mutex<PlayNotes>>,
}

/// Why a case is played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To be reported.
    Verdict,
    /// To learn how it goes under other conditions. It counts for no coverage.
    Trial,
    /// To show an exploration's finding, which only its own check may do.
    Proof,
}

/// How much of a case runs with probes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Probing {
    Off,
    Steps,
    /// Also what checked the agents' genesis, which was before its lease.
    FromGenesis,
}

/// What a play has shown besides its report.
#[derive(Clone, Copy, Default)]
pub struct PlayNotes {
    pub(crate) scripted_only: Option<ScriptedOnly>,
    /// It failed for a fault, or for something else that only a scripted network can see.
    pub(crate) has_a_fault: bool,
    pub(crate) has_a_runaway: bool,
}

impl PlannedCase {
    /// For a verdict, on a scripted network.
    pub fn new(context: Arc<RunContext>, script: Script) -> Self {
        Self {
            context,
            script: Arc::new(script),
            shares_setup: false,
            body: None,
            network: Network::Scripted,
            purpose: Purpose::Verdict,
            probing: Probing::Off,
            notes: Arc::default(),
        }
    }

    /// Plays it once.
    pub fn play(mut self) -> (CaseReport, PlayNotes) {
        self.notes = Arc::default();
        let notes = self.notes.clone();
        let report = player::play(Arc::new(self), &[]);
        (report, *notes.lock())
    }
}
