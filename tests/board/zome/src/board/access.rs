//! `init`, grants and keys.

use hdk::prelude::*;

use super::posts::post_once;
use crate::grant;

/// Posts the text in its init properties, unless that is there.
#[hdk_extern]
fn init(_: ()) -> ExternResult<InitCallbackResult> {
    if zome_info()?.name == "board".into() {
        grant(None, listed(&["post", "recv_remote_signal"]))?;
        if let Some(InitProperties(text)) = get_init_properties()? {
            post_once(decode(text.bytes()).map_err(|e| wasm_error!(e))?)?;
        }
    }
    Ok(InitCallbackResult::Pass)
}

#[hdk_extern]
fn let_read(_: ()) -> ExternResult<CapSecret> {
    let secret = generate_cap_secret()?;
    grant(Some(secret), listed(&["posts"])).map(|_| secret)
}

/// Fault: the secret opens every function.
#[hdk_extern]
fn let_read_loosely(_: ()) -> ExternResult<CapSecret> {
    let secret = generate_cap_secret()?;
    grant(Some(secret), GrantedFunctions::All).map(|_| secret)
}

/// Fault: signs with whichever key it is given.
#[hdk_extern]
fn endorse((key, text): (AgentPubKey, String)) -> ExternResult<Signature> {
    sign_raw(key, text.into_bytes())
}

/// Fails if the keystore has a secret of this name.
#[hdk_extern]
fn make_secret(name: String) -> ExternResult<()> {
    x_salsa20_poly1305_shared_secret_create_random(Some(name.into_bytes().into())).map(drop)
}

#[hdk_extern]
fn use_secret(name: String) -> ExternResult<()> {
    x_salsa20_poly1305_encrypt(name.into_bytes().into(), vec![0].into()).map(drop)
}

fn listed(functions: &[&str]) -> GrantedFunctions {
    let functions = functions
        .iter()
        .map(|name| ("board".into(), (*name).into()));
    GrantedFunctions::Listed(functions.collect())
}
