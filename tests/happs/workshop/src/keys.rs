//! Signatures and ciphers. Each function gives what comes back from the round trip.

use std::fmt::Debug;

use hdk::prelude::*;

use crate::messages::answer_in;

type Plain = Option<XSalsa20Poly1305Data>;

#[hdk_extern]
fn sign_and_verify(text: String) -> ExternResult<[bool; 3]> {
    let me = agent_info()?.agent_initial_pubkey;
    let (own, stranger) = (sign(me.clone(), &text)?, sign_ephemeral(vec![&text])?);
    Ok([
        verify_signature(me.clone(), own.clone(), &text)?,
        verify_signature(me, own, "another text")?,
        verify_signature(stranger.key, stranger.signatures[0].clone(), &text)?,
    ])
}

#[hdk_extern]
fn sign_hash(hash: ActionHash) -> ExternResult<Signature> {
    sign(agent_info()?.agent_initial_pubkey, hash)
}

#[hdk_extern]
fn lock_and_unlock(text: String) -> ExternResult<[Plain; 2]> {
    let (me, data) = (
        agent_info()?.agent_initial_pubkey,
        XSalsa20Poly1305Data::from(text.into_bytes()),
    );
    let (one, other) = (create_x25519_keypair()?, create_x25519_keypair()?);
    let boxed = x_25519_x_salsa20_poly1305_encrypt(one, other, data.clone())?;
    let sealed = ed_25519_x_salsa20_poly1305_encrypt(me.clone(), me.clone(), data)?;
    Ok([
        x_25519_x_salsa20_poly1305_decrypt(other, one, boxed)?,
        Some(ed_25519_x_salsa20_poly1305_decrypt(me.clone(), me, sealed)?),
    ])
}

/// Gives the agent a new secret and a text that is locked with it, and returns what it reads.
#[hdk_extern]
fn confide((agent, text): (AgentPubKey, String)) -> ExternResult<Plain> {
    let theirs: X25519PubKey = remote(&agent, "box_key", ())?;
    let (own, secret) = (
        box_key(())?,
        x_salsa20_poly1305_shared_secret_create_random(None)?,
    );
    let exported = x_salsa20_poly1305_shared_secret_export(own, theirs, secret.clone())?;
    let locked = x_salsa20_poly1305_encrypt(secret, text.into_bytes().into())?;
    remote(&agent, "unlock", ([theirs, own], [exported, locked]))
}

#[hdk_extern]
fn box_key(_: ()) -> ExternResult<X25519PubKey> {
    create_x25519_keypair()
}

#[hdk_extern]
fn unlock(
    ([own, theirs], [exported, locked]): ([X25519PubKey; 2], [XSalsa20Poly1305EncryptedData; 2]),
) -> ExternResult<Plain> {
    let secret = x_salsa20_poly1305_shared_secret_ingest(own, theirs, exported, None)?;
    x_salsa20_poly1305_decrypt(secret, locked)
}

/// All that a keystore draws.
#[hdk_extern]
fn fresh_keys(_: ()) -> ExternResult<(X25519PubKey, AgentPubKey, XSalsa20Poly1305EncryptedData)> {
    let secret = x_salsa20_poly1305_shared_secret_create_random(None)?;
    let locked = x_salsa20_poly1305_encrypt(secret, vec![1].into())?;
    Ok((
        create_x25519_keypair()?,
        sign_ephemeral(vec![1])?.key,
        locked,
    ))
}

fn remote<O: serde::de::DeserializeOwned + Debug>(
    agent: &AgentPubKey,
    function: &str,
    input: impl Serialize + Debug,
) -> ExternResult<O> {
    let answer = answer_in(call_remote(
        agent.clone(),
        "workshop",
        function.into(),
        None,
        input,
    )?)?;
    answer.decode().map_err(|e| wasm_error!(e))
}
