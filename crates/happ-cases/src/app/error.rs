//! Why a hApp cannot be tested at all.

use dance_source::Diagnostic;
use sweet_stage::StageError;

use super::sources::Stale;

/// Why an [`App`](super::App) cannot be opened, or given a setting.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AppError {
    /// A bundle, a manifest or a zome is missing, malformed or for another Holochain.
    #[error(transparent)]
    Happ(#[from] StageError),
    /// A zome is older than a source, or a bundle lacks a zome as it is now.
    #[error("{}; {}", .0, .0.cure())]
    Stale(Stale),
    /// Everything that is wrong in `dance.yaml`.
    #[error("{}", dance_source::render_all(.0))]
    Settings(Vec<Diagnostic>),
}
