//! The player: a case's network, its history, and what steps do with them.

mod aiming;
mod at_once;
mod call;
mod call_failure;
mod cells;
mod earlier_reads;
mod effects;
mod expect;
mod forging;
mod history;
mod incidents;
mod init;
mod live;
mod network;
mod observed;
mod observing;
mod past_call;
mod player;
mod signals;
mod timeline;
mod unfinished;
mod write;
mod written;

pub use call::FinishedCall;
pub(crate) use call_failure::{CallFailure, gist};
pub(crate) use earlier_reads::finds_links;
pub(crate) use effects::{LOGS_ERROR, SIGNAL_BURST, SeenIncident};
pub use forging::{Forged, is_undecoded};
pub use history::History;
pub(crate) use network::SCHEDULED;
pub use observed::{Observed, SignatureCheck};
pub(crate) use past_call::PastCall;
pub(crate) use player::ScriptedOnly;
pub use player::{Network, Player, or_fail};
pub use write::Write;

pub use crate::write_kind::WriteKind;
pub(crate) use written::check_writes;
