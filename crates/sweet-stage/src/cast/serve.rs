//! Websockets for clients in other processes.

use holochain_conductor_api::IssueAppAuthenticationTokenPayload;
use holochain_conductor_api::config::{AdminInterfaceConfig, InterfaceDriver};
use holochain_types::websocket::AllowedOrigins;

use crate::error::{During, Result, StageError};
use crate::internals::conductor::Node;

const LOOPBACK: &str = "127.0.0.1";

/// Which web pages may connect. The admin port has no other protection.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origins {
    /// No page: only programs, which send [`Endpoint::ORIGIN`].
    #[default]
    NoBrowser,
    /// Pages from these origins, such as `http://localhost:5173`, and programs.
    Only(Vec<String>),
    /// Every page that the user opens.
    Any,
}

/// Where a client reaches an agent. Both ports are on 127.0.0.1.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Endpoint {
    /// The port of the admin websocket.
    pub admin_port: u16,
    /// The port of the app websocket.
    pub app_port: u16,
    /// Authenticates any number of connections to the app websocket, and does not expire.
    pub token: Vec<u8>,
    /// The id of the agent's installed app.
    pub app_id: String,
}

impl Endpoint {
    /// The `Origin` header for a program to send, since Holochain demands one. It is not a URL, so
    /// no browser sends it.
    pub const ORIGIN: &'static str = "sweet-stage";
}

impl Origins {
    fn allowed(self) -> Result<AllowedOrigins> {
        let mut origins = match self {
            Self::Any => return Ok(AllowedOrigins::Any),
            Self::NoBrowser => Vec::new(),
            Self::Only(origins) => origins,
        };
        // Holochain compares exactly, and stores the list joined by commas.
        let is_origin = |text: &String| {
            url2::Url2::try_parse(text).is_ok_and(|url| {
                let host = text.split_once("://").map_or("", |(_, host)| host);
                let canonical = url.origin().ascii_serialization();
                let is_exact = canonical == *text || !url.origin().is_tuple();
                is_exact && !host.is_empty() && !host.contains([',', '/', '*'])
            })
        };
        if let Some(wrong) = origins.iter().find(|origin| !is_origin(origin)) {
            return Err(StageError::Invalid(format!(
                "{wrong:?} is not an origin as browsers send it, such as \"http://localhost:5173\""
            )));
        }
        origins.push(Endpoint::ORIGIN.to_owned());
        Ok(AllowedOrigins::Origins(origins.into_iter().collect()))
    }
}

pub(super) async fn serve(node: &Node, app_id: String, origins: Origins) -> Result<Endpoint> {
    const ACTION: &str = "open a websocket";
    let allowed = origins.allowed()?;
    let conductor = || node.conductor.clone();
    let admin = AdminInterfaceConfig {
        driver: InterfaceDriver::Websocket {
            port: 0,
            danger_bind_addr: Some(LOOPBACK.into()),
            allowed_origins: allowed.clone(),
        },
    };
    let admin_ports = conductor().add_admin_interfaces(vec![admin]).await;
    let admin_port = admin_ports.during(ACTION)?.pop().ok_or("it has no port");
    let (any_port, address) = (either::Left(0), Some(LOOPBACK.into()));
    let app = conductor().add_app_interface(any_port, address, allowed, Some(app_id.clone()));
    let app_port = app.await.during(ACTION)?;
    let issued = conductor().issue_app_authentication_token(IssueAppAuthenticationTokenPayload {
        installed_app_id: app_id.clone(),
        expiry_seconds: 0,
        single_use: false,
    });
    Ok(Endpoint {
        admin_port: admin_port.during(ACTION)?,
        app_port,
        token: issued.during("issue an app token")?.token,
        app_id,
    })
}

#[cfg(test)]
mod tests {
    use super::Origins;

    #[test]
    fn only_what_a_browser_would_send_is_an_origin() {
        let accepts = |origin: &str| Origins::Only(vec![origin.into()]).allowed().is_ok();
        for good in ["http://localhost:5173", "https://a.example", "tauri://app"] {
            assert!(accepts(good), "{good}");
        }
        for bad in [
            "*",
            "",
            "localhost:5173",
            "http://a/",
            "HTTP://A",
            "http://a,b",
        ] {
            assert!(!accepts(bad), "{bad}");
        }
    }
}
