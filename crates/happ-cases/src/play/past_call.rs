//! A call as checks look back at it.

use sweet_stage::CallError;

use super::observed::Observed;
use super::write::Write;
use crate::value::{Value, is_same, list_items};

pub(crate) struct PastCall {
    pub step: usize,
    /// Who called, and whose cell it ran in.
    pub by: String,
    pub agent: String,
    pub has_a_secret: bool,
    pub function: String,
    /// Its zome, and its role if the call names one.
    pub cell: (String, Option<String>),
    pub input: Value,
    /// The parts of its input, and those of its result.
    pub given: Vec<Value>,
    pub shown: Vec<Value>,
    pub result: Result<Value, CallError>,
    pub has_written: bool,
    /// How many writes the case had before it.
    pub writes_before: usize,
    /// Its agent held all of those.
    pub is_current: bool,
    /// What it cost, in records and bases of links.
    pub reads: u64,
    /// In microseconds.
    pub time: i64,
    pub observed: Observed,
}

impl PastCall {
    /// Whether it succeeded and wrote nothing.
    pub fn is_a_read(&self) -> bool {
        self.result.is_ok() && !self.has_written
    }

    /// Whether the same agent called the same function.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.function, &self.by, &self.agent, &self.cell)
            == (&other.function, &other.by, &other.agent, &other.cell)
    }

    /// The same, with the same input too.
    pub fn repeats(&self, other: &Self) -> bool {
        self.is_like(other) && is_same(&self.input, &other.input)
    }

    /// Whether it read the links of this one's type at this one's base.
    pub fn has_asked_for(&self, link: &Write) -> bool {
        let mut reads = self.observed.link_reads.iter();
        link.link().is_some_and(|([own, _], _)| {
            reads.any(|(base, id)| is_same(base, &own) && link.content.subject.as_ref() == Some(id))
        })
    }

    /// Those of the list that it returned.
    pub fn items(&self) -> Vec<Value> {
        self.result.as_ref().map(list_items).unwrap_or_default()
    }
}
