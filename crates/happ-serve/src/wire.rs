//! Websockets on loopback that carry Holochain's messages.
//!
//! Holochain's own listener leaves Nagle's algorithm on, which holds an answer that follows a signal
//! back for 40 ms.

use std::io;
use std::net::Ipv4Addr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::stream::FuturesUnordered;
use futures::{SinkExt, Stream, StreamExt};
use holochain_conductor_api::ExternalApiWireError;
use holochain_types::websocket::AllowedOrigins;
use holochain_websocket::WireMessage;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sweet_stage::holochain::prelude::Signal;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{AbortHandle, JoinSet};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tokio_tungstenite::tungstenite::http::StatusCode;

use crate::error::{Error, ErrorAnswer, Result};

/// As in Holochain.
const REQUESTS_AT_ONCE: usize = 128;
const GREETING_LIMIT: Duration = Duration::from_secs(10);
/// After an error such as a lack of descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// Who may connect.
pub enum Access {
    /// Whoever has this secret as the path of the URL.
    Secret(String),
    Origins(AllowedOrigins),
}

/// A port that is open. Dropping it closes the port and its connections.
pub struct Port {
    pub number: u16,
    listening: AbortHandle,
}

pub struct Socket(WebSocketStream<TcpStream>);

impl Access {
    fn admits(&self, request: &Request) -> bool {
        let origin = || request.headers().get("Origin")?.to_str().ok();
        match self {
            Self::Secret(secret) => request.uri().path().strip_prefix('/') == Some(secret),
            Self::Origins(allowed) => origin().is_some_and(|it| allowed.is_allowed(it)),
        }
    }
}

impl Port {
    /// Opens `number`, or for 0 any port, and gives each connection to `serve`.
    pub async fn open<F: Future<Output = ()> + Send>(
        number: u16,
        access: Access,
        serve: impl Fn(Socket) -> F + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, number)).await?;
        let (number, shared) = (listener.local_addr()?.port(), Arc::new((access, serve)));
        let listening = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            loop {
                let Ok((stream, _)) = listener.accept().await else {
                    tokio::time::sleep(ACCEPT_PAUSE).await;
                    continue;
                };
                while connections.try_join_next().is_some() {}
                let shared = shared.clone();
                connections.spawn(async move {
                    if let Some(socket) = Socket::greet(stream, &shared.0).await {
                        shared.1(socket).await;
                    }
                });
            }
        });
        let listening = listening.abort_handle();
        Ok(Self { number, listening })
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.listening.abort();
    }
}

impl Socket {
    #[allow(clippy::result_large_err, reason = "the error is tungstenite's")]
    async fn greet(stream: TcpStream, access: &Access) -> Option<Self> {
        stream.set_nodelay(true).ok()?;
        let check = |request: &Request, response: Response| {
            let mut refusal = ErrorResponse::new(None);
            *refusal.status_mut() = StatusCode::BAD_REQUEST;
            access.admits(request).then_some(response).ok_or(refusal)
        };
        let greeting = tokio_tungstenite::accept_hdr_async(stream, check);
        Some(Self(
            tokio::time::timeout(GREETING_LIMIT, greeting)
                .await
                .ok()?
                .ok()?,
        ))
    }

    /// What the client authenticates with, if that is its first message.
    pub async fn authentication<T: DeserializeOwned>(&mut self) -> Option<T> {
        match tokio::time::timeout(GREETING_LIMIT, self.receive())
            .await
            .ok()??
        {
            WireMessage::Authenticate { data } => rmp_serde::from_slice(&data).ok(),
            _ => None,
        }
    }

    /// Answers requests side by side, and passes on `signals`, until the client goes.
    pub async fn serve<T: Serialize, F: Future<Output = Result<T>>>(
        mut self,
        signals: impl Stream<Item = Signal>,
        answer: impl Fn(Vec<u8>) -> F,
    ) {
        let (mut signals, mut running) = (pin!(signals.fuse()), FuturesUnordered::new());
        loop {
            let message = tokio::select! {
                // A call's signals come before its answer.
                biased;
                Some(signal) = signals.next() => packed(&signal).map(|data| WireMessage::Signal { data }),
                Some(response) = running.next() => Some(response),
                received = self.receive(), if running.len() < REQUESTS_AT_ONCE => match received {
                    Some(WireMessage::Request { id, data }) => {
                        running.push(response(id, answer(data)));
                        None
                    }
                    Some(_) => None,
                    None => return,
                },
            };
            if let Some(bytes) = message.as_ref().and_then(packed)
                && self.0.send(Message::binary(bytes)).await.is_err()
            {
                return;
            }
        }
    }

    /// None once the connection has ended. As in Holochain, what is no message is passed over.
    async fn receive(&mut self) -> Option<WireMessage> {
        loop {
            if let Ok(message) = rmp_serde::from_slice(&self.0.next().await?.ok()?.into_data()) {
                return Some(message);
            }
        }
    }
}

async fn response(id: u64, answer: impl Future<Output = Result<impl Serialize>>) -> WireMessage {
    let data = match answer.await {
        Ok(answer) => packed(&answer),
        Err(error) => packed(&ErrorAnswer::from(error)),
    };
    WireMessage::Response { id, data }
}

fn packed(value: &impl Serialize) -> Option<Vec<u8>> {
    rmp_serde::to_vec_named(value).ok()
}

/// Holochain's error says only that it failed. This one adds why.
pub fn request_in<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    rmp_serde::from_slice(bytes).map_err(|why| {
        let text = format!("Failed to deserialize request: {why}");
        Error::Holochain(ExternalApiWireError::Deserialization(text), None)
    })
}

/// Text that nobody can guess.
pub fn new_secret() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_secret_or_an_allowed_origin_admits() {
        let admits = |access: &Access, path: &str, origin: Option<&str>| {
            let request = Request::builder().uri(path);
            let request = origin
                .into_iter()
                .fold(request, |it, origin| it.header("Origin", origin));
            access.admits(&request.body(()).unwrap())
        };
        let secret = Access::Secret("abc".into());
        assert_eq!(
            ["/abc", "/", "/ab", "/abcd"].map(|it| admits(&secret, it, Some("abc"))),
            [true, false, false, false]
        );
        let origins = Access::Origins("mine".to_owned().into());
        assert_eq!(
            [Some("mine"), Some("other"), None].map(|it| admits(&origins, "/", it)),
            [true, false, false]
        );
    }
}
