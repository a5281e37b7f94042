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
use crate::language::Remarks;
use crate::steps::{
    Claim, ExpectedCommitStatus, ExpectedDescriptor, ExpectedDisposition, ExpectedFinding,
    ExpectedLoad, ExpectedLoadStatus, ExpectedResult, Payload,
};

/// A holon of a script: the id of the statement that makes it.
pub type Var = usize;

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub name: String,
    pub description: String,
    pub origin: Origin,
    pub statements: Vec<Statement>,
    pub skip_reason: Option<String>,
    pub deadline: Option<Duration>,
    pub needs_conductor: bool,
    /// With any, the case plays on a network of these, and the first acts first.
    pub agents: Vec<String>,
    /// The agents whose conductors do not validate their own writes.
    pub unvalidated: Vec<String>,
    pub remarks: Remarks,
}

#[derive(Clone, Debug)]
pub struct Statement {
    /// Unique in the script, and unchanged when other statements are dropped.
    pub id: Var,
    pub origin: Origin,
    pub action: Action,
    pub fails_with: Option<HolonErrorKind>,
}

/// How a statement names a holon.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ref {
    Holon(Var),
    /// The one live head with this key.
    Key(String),
}

#[derive(Clone, Debug)]
pub enum Action {
    Transient(Option<String>),
    Stage(Option<String>),
    StageFrom(Ref),
    CloneAs(Ref, String),
    Update(Ref),
    Lookup(String),
    With(Ref, PropertyName, BaseValue),
    Without(Ref, PropertyName),
    Relate(Ref, RelationshipName, Vec<Ref>),
    Unrelate(Ref, RelationshipName, Vec<Ref>),
    DescribedBy(Ref, Ref),
    Abandon(Ref),
    Delete(Ref),
    Begin,
    Commit(CommitPlan),
    Load(ContentSet, ExpectedLoad),
    LoadSet(TransientReference, [i64; 6], ExpectedLoadStatus),
    LoadCore,
    ExpectCount(i64),
    ExpectSaved,
    Expect(Ref, Claim<Ref>),
    ExpectType(Ref, ExpectedDescriptor),
    Query(Ref, RelationshipName, Option<Vec<Ref>>),
    Print,
    /// In both payloads, a `SavedId` holds a [`Var`].
    Call {
        zome: String,
        function: String,
        input: Payload,
        expected: ExpectedResult,
    },
    Dance(DanceRequest, ExpectedResult),
    Agent(AgentStep),
    AwaitAgreement,
    ExpectRefusals(usize),
    Custom {
        name: String,
        payload: serde_json::Value,
        holons: Vec<Ref>,
    },
}

/// What an author states about a commit. With nothing stated, it is `Complete`.
#[derive(Clone, Debug, Default)]
pub struct CommitPlan {
    /// `Incomplete`, for whatever causes the model finds.
    pub(crate) is_incomplete: bool,
    pub(crate) saves: Vec<(Var, ExpectedDisposition)>,
    pub cannot_save: Vec<(Var, HolonErrorKind)>,
    pub cannot_link: Vec<(Var, HolonErrorKind)>,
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
