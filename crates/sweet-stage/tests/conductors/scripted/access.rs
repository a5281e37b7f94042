//! Who may call what, and who can sign as whom.

use sweet_stage::holochain::prelude::{ActionHash, CapSecret, Signature};
use sweet_stage::{CallError, key_of, sign_as};

use super::town;
use crate::board::{assert_says, board, post};

#[test]
fn a_call_as_another_agent_catches_a_grant_that_is_too_wide() {
    let (_lease, alice, bob, _) = town();
    let hers = post(&alice, "A");
    let as_bob = |secret| board(&alice).called_by(bob.key(), secret);
    let is_refused = |secret, function| {
        let outcome = as_bob(secret).attempt(function, &hers);
        matches!(outcome.result(), Err(CallError::Unauthorized { .. }))
    };
    let secret: CapSecret = board(&alice).call("let_read", ()).unwrap();
    assert_eq!(
        as_bob(Some(secret)).call("posts", ()),
        Ok(vec!["A".to_owned()])
    );
    assert!(is_refused(None, "posts") && is_refused(Some([1; 64].into()), "posts"));
    assert!(is_refused(Some(secret), "remove"));
    as_bob(None).call::<_, ActionHash>("post", "B").unwrap();

    let loose: CapSecret = board(&alice).call("let_read_loosely", ()).unwrap();
    assert!(!is_refused(Some(loose), "remove"));
}

#[test]
fn a_zome_cannot_sign_with_another_agents_key() {
    let (_lease, alice, bob, _) = town();
    let endorse = |key| board(&bob).call::<_, Signature>("endorse", (key, "text"));
    assert_eq!(endorse(bob.key()), Ok(sign_as("bob", "text").unwrap()));
    assert_says(endorse(alice.key()), "pub key not found");
    assert_eq!(key_of("alice").unwrap(), *alice.key());
}

#[test]
fn a_secret_from_the_set_up_is_in_its_makers_keystore_alone() {
    let (_lease, alice, bob, _) = town();
    let encrypt = |agent| board(agent).call::<_, ()>("use_secret", "from the set-up");
    assert_eq!(encrypt(&alice), Ok(()));
    assert_says(encrypt(&bob), "tag not found");
}
