//! The keys of named agents, which are the same in every process.

use holochain::prelude::{AgentPubKey, Signature};
use lair_keystore_api::dependencies::sodoken::sign;
use sha2::{Digest, Sha256};

use crate::error::{During, Result};

/// The key that the agent called `name` has on every stage.
///
/// Use it where a key is needed before the template exists, as for a progenitor in the DNA
/// properties. Anyone can derive its secret from the name, so it is for tests only.
///
/// ```
/// let progenitor = sweet_stage::key_of("alice")?;
/// let properties = serde_json::json!({ "progenitor": progenitor.to_string() });
/// # Ok::<(), sweet_stage::StageError>(())
/// ```
pub fn key_of(name: &str) -> Result<AgentPubKey> {
    Ok(AgentPubKey::from_raw_32(key_pair(name)?.0.to_vec()))
}

/// Signs exactly these bytes as the agent called `name`, as for an invitation in a membrane proof.
pub fn sign_as(name: &str, bytes: impl AsRef<[u8]>) -> Result<Signature> {
    let mut signature = [0; sign::SIGNATUREBYTES];
    let signed = sign::sign_detached(&mut signature, bytes.as_ref(), &key_pair(name)?.1);
    signed.during("sign as an agent")?;
    Ok(Signature(signature))
}

pub(crate) fn seed_of(name: &str) -> [u8; 32] {
    Sha256::digest(format!("sweet-stage agent {name}")).into()
}

fn key_pair(name: &str) -> Result<([u8; sign::PUBLICKEYBYTES], [u8; sign::SECRETKEYBYTES])> {
    let (mut public, mut secret) = ([0; _], [0; _]);
    let derived = sign::seed_keypair(&mut public, &mut secret, &seed_of(name));
    derived.during("derive an agent's key")?;
    Ok((public, secret))
}
