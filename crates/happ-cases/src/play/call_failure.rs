//! Why a call failed, in a form that is the same for calls that fail alike.

use serde::{Deserialize, Serialize};
use sweet_stage::CallError;

use crate::value::{Value, cut, leaves};

const LETTERS: usize = 240;
/// A longer word is a hash, an id or a dump.
const LONGEST_WORD: usize = 40;
/// A shorter text of an input is in many a reason by chance.
const SHORTEST_ECHO: usize = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CallFailure {
    pub reason: String,
    pub(crate) is_by_validation: bool,
}

impl CallFailure {
    pub(crate) fn of(error: &CallError, input: &Value) -> Self {
        let (reason, is_by_validation) = match error {
            CallError::Rejected { reason, .. } | CallError::InvalidCommit { reason, .. } => {
                (reason.clone(), true)
            }
            CallError::MissingDependency { .. } => {
                ("validation could not find what it needs".to_owned(), true)
            }
            CallError::Guest { message, .. } => (message.clone(), false),
            CallError::Trap { .. } => ("the zome trapped".to_owned(), false),
            CallError::BadInput { .. } => ("the input did not decode".to_owned(), false),
            _ => (error.to_string(), false),
        };
        let leaves = leaves(input);
        let echoes = leaves.iter().filter_map(|it| it.as_str());
        let echoes = echoes.filter(|it| it.trim().len() >= SHORTEST_ECHO);
        Self {
            reason: gist(&echoes.fold(reason, |reason, echo| reason.replace(echo, "…"))),
            is_by_validation,
        }
    }
}

/// A reason without its hashes and lists of bytes.
pub(crate) fn gist(reason: &str) -> String {
    let is_byte = |word: &str| word.trim_matches([',', '[', ']']).parse::<u8>().is_ok();
    let words = reason.split_whitespace().map(|word| {
        let is_noise = word.len() > LONGEST_WORD || (word.ends_with(',') && is_byte(word));
        if is_noise { "…" } else { word }
    });
    let mut words = Vec::from_iter(words);
    words.dedup_by(|later, earlier| *earlier == "…" && (later == earlier || is_byte(later)));
    cut(&words.join(" "), LETTERS)
}
