//! The server at which the conductors of a live network find each other.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use holochain::sweettest::{SweetLocalRendezvous, SweetRendezvous};

use crate::internals::process::exit::{self, Running};

const STOP_LIMIT: Duration = Duration::from_secs(10);

/// It keeps temporary files outside our folders, which go only when it stops.
pub(crate) struct Rendezvous(Arc<SweetLocalRendezvous>);

impl Rendezvous {
    pub async fn start() -> Arc<Self> {
        let started = Arc::new(Self(SweetLocalRendezvous::new_raw().await));
        exit::stop_at_exit(started.clone());
        started
    }

    pub fn address(&self) -> &str {
        self.0.bootstrap_addr()
    }
}

impl Running for Rendezvous {
    fn halt(&self) -> BoxFuture<'_, ()> {
        let server = self.0.clone();
        Box::pin(async move {
            // It joins the server's threads, which must not hold up a worker.
            let runtime = tokio::runtime::Handle::current();
            let stopping = tokio::task::spawn_blocking(move || runtime.block_on(server.drop_sig()));
            let _ = tokio::time::timeout(STOP_LIMIT, stopping).await;
        })
    }
}
