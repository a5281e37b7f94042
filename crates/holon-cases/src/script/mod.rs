//! The concise form as data. Fixtures, case files and the generator all write a script, which the
//! adders then turn into a case.

mod checks;
mod compile;
mod families;
mod network;
mod plan;

use std::time::Duration;

pub use compile::Compiler;
use dance_engine::case_file::AgentStep;
use dance_source::Origin;
use holons_core::TransientReference;
use holons_model::{
    BaseValue, ContentSet, DanceRequest, HolonErrorKind, PropertyName, RelationshipName,
};
pub(crate) use plan::why_unplanned;

pub use crate::any_action;
use crate::planning::Remarks;
use crate::steps::{
    Claim, ExpectedCommitStatus, ExpectedDescriptor, ExpectedDisposition, ExpectedFinding,
    ExpectedLoad, ExpectedLoadStatus, ExpectedResult, Payload,
};

/// A holon of a script: the id of the statement that makes it.
pub type Var = usize;

/// A case that is written, but not yet planned.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// What reports call the case.
    pub name: String,
    /// What it shows.
    pub description: String,
    /// Where it is written.
    pub origin: Origin,
    /// What it does, in order.
    pub statements: Vec<Statement>,
    /// Why it is not played.
    pub skip_reason: Option<String>,
    /// How long its steps may take.
    pub deadline: Option<Duration>,
    /// Whether the memory lane must leave it unplayed.
    pub needs_conductor: bool,
    /// With any, the case plays on a network of these, and the first acts first.
    pub agents: Vec<String>,
    /// The agents whose conductors do not validate their own writes.
    pub unvalidated: Vec<String>,
    /// The slips that it allows, and those that only its text shows.
    pub remarks: Remarks,
}

/// One line of a script.
#[derive(Clone, Debug)]
pub struct Statement {
    /// Unique in the script, and unchanged when other statements are dropped.
    pub id: Var,
    /// Where it is written.
    pub origin: Origin,
    /// What it does.
    pub action: Action,
    /// The error that the runtime must answer with.
    pub fails_with: Option<HolonErrorKind>,
}

/// How a statement names a holon.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ref {
    /// The holon that an earlier statement made.
    Holon(Var),
    /// The one live head with this key.
    Key(String),
}

/// What a statement does.
#[derive(Clone, Debug)]
pub enum Action {
    /// Makes a transient holon with this key.
    Transient(Option<String>),
    /// Stages a new holon with this key.
    Stage(Option<String>),
    /// Stages a copy of a transient holon.
    StageFrom(Ref),
    /// Stages a copy of a holon under a new key.
    CloneAs(Ref, String),
    /// Stages an update of a saved holon.
    Update(Ref),
    /// Finds a saved holon by its key.
    Lookup(String),
    /// Sets a property.
    With(Ref, PropertyName, BaseValue),
    /// Removes a property.
    Without(Ref, PropertyName),
    /// Adds members to a relationship.
    Relate(Ref, RelationshipName, Vec<Ref>),
    /// Removes members from a relationship.
    Unrelate(Ref, RelationshipName, Vec<Ref>),
    /// Gives the first holon the second as its type.
    DescribedBy(Ref, Ref),
    /// Gives up a staged holon.
    Abandon(Ref),
    /// Deletes a saved holon's lineage.
    Delete(Ref),
    /// Opens a transaction.
    Begin,
    /// Commits the active transaction.
    Commit(CommitPlan),
    /// Loads import files.
    Load(ContentSet, ExpectedLoad),
    /// Loads a set that was built by hand, with the figures and the status that it must give.
    LoadSet(TransientReference, [i64; 6], ExpectedLoadStatus),
    /// Verifies Core, or loads it on a bare space.
    LoadCore,
    /// Counts the space and its saved lineages.
    ExpectCount(i64),
    /// Compares all that is saved with the model.
    ExpectSaved,
    /// Checks one claim about a holon.
    Expect(Ref, Claim<Ref>),
    /// Checks what a type declares.
    ExpectType(Ref, ExpectedDescriptor),
    /// Follows a relationship, and checks its members if they are given.
    Query(Ref, RelationshipName, Option<Vec<Ref>>),
    /// Logs every saved holon.
    Print,
    /// Calls a zome function. In both payloads, a `SavedId` holds a [`Var`].
    Call {
        /// The zome.
        zome: String,
        /// The function.
        function: String,
        /// Its argument.
        input: Payload,
        /// What it must answer.
        expected: ExpectedResult,
    },
    /// Sends a dance by name.
    Dance(DanceRequest, ExpectedResult),
    /// Switches to an agent, or changes its connection.
    Agent(AgentStep),
    /// Waits until the online agents hold the same writes.
    AwaitAgreement,
    /// Counts the actions that the acting agent has refused.
    ExpectRefusals(usize),
    /// Runs a custom step.
    Custom {
        /// The executor's name.
        name: String,
        /// Its argument.
        payload: serde_json::Value,
        /// The holons that it is given.
        holons: Vec<Ref>,
    },
}

/// What an author states about a commit. With nothing stated, it is `Complete`.
#[derive(Clone, Debug, Default)]
pub struct CommitPlan {
    /// `Incomplete`, for whatever causes the model finds.
    pub(crate) is_incomplete: bool,
    pub(crate) saves: Vec<(Var, ExpectedDisposition)>,
    /// The holons whose nodes fail to save, each with its error.
    pub cannot_save: Vec<(Var, HolonErrorKind)>,
    /// The holons whose links fail to save, each with its error.
    pub cannot_link: Vec<(Var, HolonErrorKind)>,
    /// What validation must find, by holon.
    pub rejects: Vec<(Var, ExpectedFinding)>,
}

impl CommitPlan {
    /// The status that the statements imply, unless they contradict each other.
    pub fn status(&self) -> Option<ExpectedCommitStatus> {
        let is_incomplete =
            self.is_incomplete || !self.cannot_save.is_empty() || !self.cannot_link.is_empty();
        match (self.rejects.is_empty(), is_incomplete) {
            (true, false) => Some(ExpectedCommitStatus::Complete),
            (true, true) => Some(ExpectedCommitStatus::Incomplete),
            (false, false) => Some(ExpectedCommitStatus::Rejected),
            (false, true) => None,
        }
    }
}

impl Script {
    /// Appends a statement, and gives its id.
    pub fn push(&mut self, origin: Origin, action: Action) -> Var {
        let id = self.statements.last().map_or(0, |last| last.id + 1);
        self.statements.push(Statement {
            id,
            origin,
            action,
            fails_with: None,
        });
        id
    }
}
