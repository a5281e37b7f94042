//! Cases on a user's own hApp.

#[cfg(not(feature = "happ"))]
mod absent;
#[cfg(feature = "happ")]
mod job;
#[cfg(feature = "happ")]
mod jobs;
#[cfg(feature = "happ")]
pub mod zome_log;
#[cfg(feature = "happ")]
pub mod zomes;

#[cfg(not(feature = "happ"))]
pub use absent::Jobs;
#[cfg(feature = "happ")]
pub use jobs::Jobs;
