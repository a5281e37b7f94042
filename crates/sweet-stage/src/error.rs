//! What can go wrong outside a zome call.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::data::{CallError, Disagreement};

/// Any error that a set-up closure may return.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// Why a hApp could not be read, a template built, or a conductor supplied.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StageError {
    /// A file or folder could not be read or written.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// A bundle, manifest or WASM module is malformed.
    #[error("{origin}: {reason}")]
    #[non_exhaustive]
    Bundle {
        /// The file, or a description of the bytes.
        origin: String,
        /// What is wrong with it.
        reason: String,
    },
    /// The request cannot work as it stands; nothing was started for it.
    #[error("{0}")]
    Invalid(String),
    /// The set-up closure returned an error, or a result that does not survive serialisation.
    #[error("the set-up failed: {0}")]
    SetUp(#[source] BoxError),
    /// Holochain refused or failed.
    #[error("could not {action}: {reason}")]
    #[non_exhaustive]
    Conductor {
        /// What was being done.
        action: String,
        /// Holochain's message.
        reason: String,
    },
    /// A zome's `genesis_self_check` refused an agent, as it installed the hApp or made a clone.
    #[error("could not {action}: `genesis_self_check` refused it: {reason}")]
    #[non_exhaustive]
    GenesisRefused {
        /// What was being done.
        action: String,
        /// The zome's own text, exactly.
        reason: String,
        /// What Holochain tells a client.
        message: String,
    },
    /// Every conductor that the pool allows stayed leased for the whole wait.
    #[error("all {0} leases are held and none was returned; drop a lease before taking another")]
    PoolExhausted(usize),
    /// The agents of a network did not come to hold the same data in time.
    #[error("{0}")]
    NoAgreement(Disagreement),
    /// The handle belongs to a lease that has ended.
    #[error("the lease has ended")]
    Revoked,
    /// A zome call failed.
    #[error(transparent)]
    Call(#[from] CallError),
}

pub(crate) type Result<T, E = StageError> = std::result::Result<T, E>;

impl StageError {
    pub(crate) fn conductor(action: impl Into<String>, reason: impl ToString) -> Self {
        let reason = reason.to_string();
        Self::of_a_full_disk(&reason).unwrap_or(Self::Conductor {
            action: action.into(),
            reason,
        })
    }

    /// A conductor writes only to the temporary folder, and says neither that nor where it is.
    pub(crate) fn of_a_full_disk(message: &str) -> Option<Self> {
        let signs = ["disk is full", "No space left on device"];
        let is_full = signs.iter().any(|sign| message.contains(sign));
        is_full.then(Self::full_temporary_folder)
    }

    fn full_temporary_folder() -> Self {
        let advice = "the temporary folder is full; free some space, or set TMPDIR to another";
        Self::Io {
            path: std::env::temp_dir(),
            source: std::io::Error::new(ErrorKind::StorageFull, advice),
        }
    }

    pub(crate) fn is_lack_of_space(&self) -> bool {
        matches!(self, Self::Io { source, .. } if source.kind() == ErrorKind::StorageFull)
    }

    pub(crate) fn bundle(origin: &str, reason: impl ToString) -> Self {
        Self::Bundle {
            origin: origin.to_owned(),
            reason: reason.to_string(),
        }
    }

    /// Says that there is no `kind` called `name`, and lists those that there are.
    pub(crate) fn unknown<'a>(
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let known: Vec<_> = known.into_iter().collect();
        Self::Invalid(format!("no {kind} is named {name:?}; there are {known:?}"))
    }
}

impl CallError {
    pub(crate) fn from_stage(error: StageError) -> Self {
        match error {
            StageError::Call(error) => error,
            StageError::Revoked => Self::Revoked,
            other => Self::Other {
                message: other.to_string(),
            },
        }
    }
}

/// Names the action that a Holochain or database error interrupted.
pub(crate) trait During<T> {
    fn during(self, action: &str) -> Result<T>;
}

impl<T, E: std::fmt::Display> During<T> for Result<T, E> {
    fn during(self, action: &str) -> Result<T> {
        self.map_err(|error| StageError::conductor(action, error))
    }
}

/// Names the path that an I/O error concerns.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for std::io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|source| {
            let is_full = matches!(
                source.kind(),
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded
            );
            if is_full && path.starts_with(std::env::temp_dir()) {
                return StageError::full_temporary_folder();
            }
            let path = path.to_owned();
            StageError::Io { path, source }
        })
    }
}

/// Not `eprintln!`, which a passing test would swallow.
pub(crate) fn warn(text: &str) {
    let _ = writeln!(std::io::stderr(), "sweet-stage: {text}");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_temporary_folder_is_named_whoever_finds_it_full() {
        let folder = std::env::temp_dir();
        let full = || Err::<(), _>(std::io::Error::from(ErrorKind::StorageFull));
        let from_sqlite = Err::<(), _>("(code: 13) database or disk is full");
        for result in [full().at(&folder.join("a/b")), from_sqlite.during("write")] {
            let text = result.unwrap_err().to_string();
            let start = format!("{}: the temporary folder is full", folder.display());
            assert!(text.starts_with(&start), "{text}");
        }
        let elsewhere = full().at(Path::new("cache")).unwrap_err();
        assert!(elsewhere.to_string().starts_with("cache: "));
    }
}
