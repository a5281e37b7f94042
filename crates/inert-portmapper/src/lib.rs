//! A `portmapper` that maps nothing.
//!
//! Every Holochain conductor opens an iroh endpoint, whose port mapper searches the LAN for a
//! router and asks it to open a port. No setting turns that off. Patched in for the real crate,
//! this one offers the calls that iroh makes and sends no packet.

use std::net::SocketAddrV4;
use std::num::NonZeroU16;

use tokio::sync::watch;

/// A port-mapping client that never has a mapping.
#[derive(Debug, Default)]
pub struct Client {
    // Held so that iroh's receiver stays open.
    external_address: watch::Sender<Option<SocketAddrV4>>,
}

impl Client {
    /// Absent from the real crate, so that a dependant can tell which of the two it got.
    pub const INERT: bool = true;

    /// Does nothing.
    pub fn procure_mapping(&self) {}

    /// Does nothing.
    pub fn update_local_port(&self, _port: NonZeroU16) {}

    /// Does nothing.
    pub fn deactivate(&self) {}

    /// Watches an address that stays `None`.
    pub fn watch_external_address(&self) -> watch::Receiver<Option<SocketAddrV4>> {
        self.external_address.subscribe()
    }
}
