//! The process's keystore, and agent keys that are the same in every process.

use std::collections::BTreeMap;

use holochain::prelude::AgentPubKey;
use holochain_keystore::{MetaLairClient, spawn_test_keystore};
use sha2::{Digest, Sha256};
use tokio::sync::{Mutex, OnceCell};

use crate::error::{During, Result};

pub(super) async fn keystore() -> Result<MetaLairClient> {
    static KEYSTORE: OnceCell<MetaLairClient> = OnceCell::const_new();
    let keystore = KEYSTORE.get_or_try_init(spawn_test_keystore).await;
    keystore.cloned().during("start the keystore")
}

/// The key whose seed is derived from `name`. Anyone can derive it too: it is for tests only.
pub(crate) async fn agent_key(name: &str) -> Result<AgentPubKey> {
    static KEYS: Mutex<BTreeMap<String, AgentPubKey>> = Mutex::const_new(BTreeMap::new());
    let mut keys = KEYS.lock().await;
    if let Some(key) = keys.get(name) {
        return Ok(key.clone());
    }
    let key = import(name).await?;
    keys.insert(name.to_owned(), key.clone());
    Ok(key)
}

/// Lair imports a seed only when it is sealed to a key that lair already holds.
async fn import(name: &str) -> Result<AgentPubKey> {
    const ACTION: &str = "derive an agent key";
    let lair = keystore().await?.lair_client();
    let seed = Sha256::digest(format!("sweet-stage agent {name}"));
    let courier = lair.new_seed(format!("courier {name}").into(), None, false);
    let courier = courier.await.during(ACTION)?.x25519_pub_key;
    let (nonce, sealed) = lair
        .crypto_box_xsalsa_by_pub_key(courier.clone(), courier.clone(), None, seed[..].into())
        .await
        .during(ACTION)?;
    let tag = format!("agent {name}").into();
    let imported = lair.import_seed(courier.clone(), courier, None, nonce, sealed, tag, false);
    let public = imported.await.during(ACTION)?.ed25519_pub_key;
    Ok(AgentPubKey::from_raw_32(public.0.to_vec()))
}
