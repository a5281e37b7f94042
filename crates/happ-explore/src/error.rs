//! Why an exploration could not run.

/// Why an [`Exploration`](crate::Exploration) could not run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExploreError {
    /// The settings leave nothing to explore.
    #[error("{0}")]
    Settings(String),
    /// A saved finding cannot be read.
    #[error("cannot replay the saved failures\n{0}")]
    Replay(String),
    /// The hApp's agents could not be started, or stopped answering.
    #[error("{0}")]
    Network(String),
}
