//! Why a hApp cannot be tested at all.

use holons_client::{Diagnostic, ImportError};
use sweet_stage::StageError;

/// Why an [`App`](super::App) cannot be opened, or given a setting.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AppError {
    /// A bundle, a manifest or a zome is missing, malformed or for another Holochain.
    #[error(transparent)]
    Happ(#[from] StageError),
    /// Everything that is wrong in `dance.yaml`.
    #[error("{}", ImportError::Invalid(.0.clone()))]
    Settings(Vec<Diagnostic>),
}
