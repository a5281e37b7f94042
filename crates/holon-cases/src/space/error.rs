//! Why a space could not be made ready.

use std::sync::Arc;

use dance_source::Diagnostic;
use holons_client::ImportError;
use holons_model::{HolonError, LoadStatus};

/// Why a space could not be made ready.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BootstrapError {
    /// `DANCE_LANE`, or a flag, names no lane.
    #[error("{0:?} is not a lane; DANCE_LANE and --lane take `conductor` or `memory`")]
    UnknownLane(String),
    /// The options cannot work together.
    #[error("{0}")]
    Impossible(String),
    /// A schema folder is missing or empty, or a file in it does not parse.
    #[error("a schema cannot be read: {0}")]
    Unreadable(#[source] Arc<ImportError>),
    /// Loading Core or a package did not end `Complete`.
    #[error("{} does not load ({status}):{}", schema_name(*package), lines(diagnostics))]
    LoadIncomplete {
        /// Which package, from 0; none for Core.
        package: Option<usize>,
        /// How the load ended.
        status: LoadStatus,
        /// What it reported.
        diagnostics: Vec<Diagnostic>,
    },
    /// No holon of Core is a component of a schema.
    #[error("Core Schema has no descriptors: none of its holons has a ComponentOf")]
    NoDescriptors,
    /// A descriptor of Core was saved without a flag that its defaults should have filled.
    #[error("Core Schema is incomplete: {key:?} was not saved with a boolean {property}")]
    DescriptorIncomplete {
        /// The descriptor.
        key: String,
        /// The flag.
        property: &'static str,
    },
    /// The guest reported no space holon.
    #[error("provisioning ended with no space holon")]
    NoSpaceId,
    /// A restored space is not the one that was provisioned.
    #[error("the restored space has another space holon than its template")]
    WrongSpace,
    /// A dance of provisioning failed.
    #[error("provisioning failed: {0}")]
    Runtime(#[from] HolonError),
    /// A conductor could not be started or restored.
    #[error("the conductor is not ready: {0}")]
    Conductor(#[source] Arc<dyn std::error::Error + Send + Sync>),
}

impl From<ImportError> for BootstrapError {
    fn from(error: ImportError) -> Self {
        Self::Unreadable(Arc::new(error))
    }
}

fn schema_name(package: Option<usize>) -> String {
    package.map_or_else(
        || "Core Schema".to_owned(),
        |index| format!("schema package {}", index + 1),
    )
}

fn lines(diagnostics: &[Diagnostic]) -> String {
    if diagnostics.is_empty() {
        return " it holds no holons".to_owned();
    }
    diagnostics.iter().map(|it| format!("\n{it}")).collect()
}
