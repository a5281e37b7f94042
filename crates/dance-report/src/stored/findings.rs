//! What an exploration of a hApp found. It is part of the stored JSON report.

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Explored {
    pub seed: u64,
    pub agents: Vec<String>,
    pub cases: u64,
    pub calls: u64,
    pub replayed: u64,
    pub findings: Vec<Found>,
    /// The reads whose answer depends on who asks, or on when.
    pub not_compared: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Found {
    pub check: String,
    /// The one in the case first.
    pub functions: Vec<String>,
    pub sentence: String,
    pub details: Vec<String>,
    pub source: Option<String>,
    /// A whole case file.
    pub case: String,
    pub steps: usize,
    pub file: Option<String>,
    pub allowance: Option<String>,
}
