//! A conductor configuration that names no host but loopback.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::time::Duration;

use holochain::conductor::config::{
    ConductorConfig, ConductorTuningParams, DbSyncLevel, NetworkConfig,
};
use serde_json::json;
use tokio::net::TcpSocket;
use tokio::sync::OnceCell;

use crate::error::{During, Result, warn};

/// Long enough that an op which reached its peers is never published again.
const NEVER: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    /// The address of the network's rendezvous; none for a conductor that meets nobody.
    pub rendezvous: Option<String>,
    pub self_validation: bool,
    /// Whether its agents hold the whole DHT, or else none of it.
    pub has_arc: bool,
}

pub(super) async fn conductor_config(root: &Path, settings: &Settings) -> Result<ConductorConfig> {
    warn_of_a_live_port_mapper();
    let alone = settings.rendezvous.is_none();
    let address = match &settings.rendezvous {
        Some(address) => address.clone(),
        None => format!("http://{}", closed_port().await?),
    };
    let url = url2::Url2::try_parse(address).during("read the rendezvous address")?;
    Ok(ConductorConfig {
        data_root_path: Some(root.to_path_buf().into()),
        admin_interfaces: None,
        db_sync_level: DbSyncLevel::Off,
        // Holochain's default grows with the cores, and each reader costs descriptors and a cache.
        db_max_readers: 4,
        network: NetworkConfig {
            bootstrap_url: url.clone(),
            relay_url: url,
            disable_bootstrap: alone,
            disable_gossip: alone,
            disable_publish: alone,
            target_arc_factor: settings.has_arc.into(),
            advanced: Some(json!({
                "k2Gossip": {
                    "initiateIntervalMs": 1000,
                    "initiateJitterMs": 100,
                    "minInitiateIntervalMs": 1000,
                    "roundTimeoutMs": 10_000,
                },
            })),
            ..NetworkConfig::default()
        },
        tuning_params: Some(ConductorTuningParams {
            sys_validation_retry_delay: Some(Duration::from_millis(100)),
            min_publish_interval: Some(NEVER),
            disable_self_validation: !settings.self_validation,
            ..ConductorTuningParams::default()
        }),
        ..ConductorConfig::default()
    })
}

/// A loopback port that this process holds and never listens on: a relay address is compulsory.
async fn closed_port() -> Result<SocketAddr> {
    static SOCKET: OnceCell<TcpSocket> = OnceCell::const_new();
    let bound = SOCKET.get_or_try_init(|| async {
        let socket = TcpSocket::new_v4()?;
        socket.bind((Ipv4Addr::LOCALHOST, 0).into())?;
        Ok(socket)
    });
    let address = bound.await.and_then(TcpSocket::local_addr);
    address.during("reserve a loopback port")
}

fn warn_of_a_live_port_mapper() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        if !port_mapper_is_inert() {
            warn(
                "Holochain's port mapper is live, so each conductor may ask your router to open \
                 a port. To stop it, point `portmapper` at dance-test's git URL under \
                 [patch.crates-io] in your workspace's Cargo.toml (see docs/installing.md).",
            );
        }
    });
}

/// Supplies `INERT` to a type that lacks it; the stand-in's own constant takes precedence.
#[allow(dead_code, reason = "unused when the stand-in is patched in")]
trait LiveUnlessStated {
    const INERT: bool = false;
}

impl<T> LiveUnlessStated for T {}

fn port_mapper_is_inert() -> bool {
    portmapper::Client::INERT
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_stand_in_counts_as_inert() {
        struct RealClient;
        let results = [port_mapper_is_inert(), RealClient::INERT];
        assert_eq!(results, [true, false]);
    }

    #[tokio::test]
    async fn a_lone_conductor_names_only_loopback() {
        let settings = Settings {
            rendezvous: None,
            self_validation: true,
            has_arc: true,
        };
        let config = conductor_config(Path::new("unused"), &settings);
        let network = config.await.unwrap().network;
        assert_eq!(network.bootstrap_url.host_str(), Some("127.0.0.1"));
        assert_eq!(network.relay_url.host_str(), Some("127.0.0.1"));
    }
}
