//! The port on which scenarios begin.

use std::io;
use std::sync::Arc;

use tokio::runtime::{Builder, Runtime};

use crate::happs::Happs;
use crate::scenario;
use crate::wire::{Access, Port, new_secret};

/// Holochain's unoptimised futures overflow tokio's default stack.
const STACK_BYTES: usize = 16 << 20;

/// It serves on loopback until it is dropped.
pub struct Server {
    url: String,
    _port: Port,
    runtime: Option<Runtime>,
}

impl Server {
    /// Starts no conductor yet.
    pub fn start() -> io::Result<Self> {
        let mut builder = Builder::new_multi_thread();
        let runtime = builder
            .enable_all()
            .thread_stack_size(STACK_BYTES)
            .build()?;
        let (secret, happs) = (new_secret(), Arc::new(Happs::default()));
        let serve = move |socket| scenario::serve(socket, happs.clone());
        let port = runtime.block_on(Port::open(0, Access::Secret(secret.clone()), serve))?;
        Ok(Self {
            url: format!("ws://127.0.0.1:{}/{secret}", port.number),
            _port: port,
            runtime: Some(runtime),
        })
    }

    /// Where a scenario connects. Its path is a secret, without which nothing does.
    pub fn url(&self) -> &str {
        &self.url
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.runtime
            .take()
            .into_iter()
            .for_each(Runtime::shutdown_background);
    }
}
