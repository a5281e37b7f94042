//! How the program ends.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use holon_cases::prelude::BootstrapError;
use holon_explore::ExploreError;

pub const HELP: &str = "\
Exit codes:
  0  everything loaded, and no case failed
  1  a package or a case failed, an exploration has a finding, no case passed where one had to,
     or a diff has a new network or a change that breaks clients or data
  2  the command could not do its work: wrong arguments, a hApp that cannot be read, a side of a
     diff that does not load, zomes that do not build or are stale, or a fault outside the packages
  130, 143  Ctrl-C or SIGTERM ended the run early";

/// The exit codes, as [`HELP`] explains them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    Failure = 1,
    Trouble = 2,
}

impl Exit {
    pub fn of(passed: bool) -> Self {
        if passed { Self::Success } else { Self::Failure }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Why a command stopped before it had a result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Usage(String),
    #[error("the packages do not load\n{0}")]
    Packages(String),
    /// It is not `Packages`, whose exit code would read as a breaking change.
    #[error("{} does not load, so nothing was compared\n{errors}", path.display())]
    NothingToCompare { path: PathBuf, errors: String },
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("cannot run {}: {source}", program.display())]
    Run { program: PathBuf, source: io::Error },
    #[error("cannot {action}: {source}")]
    System {
        action: &'static str,
        source: io::Error,
    },
    #[error(transparent)]
    Bootstrap(#[from] BootstrapError),
    #[error(transparent)]
    Explore(ExploreError),
    #[cfg(feature = "happ")]
    #[error(transparent)]
    Stage(#[from] sweet_stage::StageError),
    #[cfg(feature = "happ")]
    #[error(transparent)]
    App(#[from] happ_cases::AppError),
    #[cfg(feature = "happ")]
    #[error(transparent)]
    Build(#[from] happ_cases::project::BuildError),
    #[cfg(feature = "happ")]
    #[error(transparent)]
    ExploreHapp(#[from] happ_explore::ExploreError),
}

impl From<ExploreError> for Error {
    fn from(error: ExploreError) -> Self {
        match error {
            ExploreError::Bootstrap(error) => Self::Bootstrap(error),
            other => Self::Explore(other),
        }
    }
}

impl Error {
    /// Whether an edit of a zome's source may mend it.
    pub fn is_of_a_build(&self) -> bool {
        #[cfg(feature = "happ")]
        if let Self::Build(error) = self {
            return !matches!(error, happ_cases::project::BuildError::NotStarted { .. });
        }
        false
    }

    pub fn exit(&self) -> Exit {
        match self {
            Self::Packages(_) | Self::Bootstrap(BootstrapError::LoadIncomplete { .. }) => {
                Exit::Failure
            }
            _ => Exit::Trouble,
        }
    }
}
