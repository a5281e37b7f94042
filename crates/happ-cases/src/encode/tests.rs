//! Inputs for the sampler, whose types are learnt from its WASM. The zome itself says whether they decode.

use rstest::rstest;
use zome_probe::Probe;

use super::encode;
use crate::testing::{names, term};
use crate::value::pack;

fn encoded(function: &str, input: Option<&str>) -> Result<(), String> {
    let (function, mut probe) = (
        format!("echo_{function}"),
        Probe::new(test_happs::SAMPLER_WASM).unwrap(),
    );
    let value = encode(
        &function,
        input.map(term).as_ref(),
        &probe.input(&function),
        &names(),
    );
    let value = value.map_err(|it| {
        format!(
            "{}:{} {} ({})",
            it.at.0,
            it.at.1,
            it.message,
            it.help.unwrap_or_default()
        )
    })?;
    assert_eq!(
        probe.refusal(&function, &pack(&value)).unwrap(),
        None,
        "{value}"
    );
    Ok(())
}

#[rstest]
#[case("nothing", "null", "1", "takes nothing, and this is 1")]
#[case("flag", "true", "1", "takes bool")]
#[case("byte", "255", "256", "takes u8, and this is 256")]
#[case("count", "4294967295", "4294967296", "takes usize")]
#[case("offset", "-5", "1.5", "takes i64")]
#[case("ratio", "1", "one", "takes float")]
#[case("text", "$hash", "5", "put it in quotes")]
#[case("maybe_text", "null", "[a]", "takes text, and this is a list of 1")]
#[case("texts", "[a, b]", "[a, 2]", "1:5 `1` of `echo_texts` takes text")]
#[case("numbers", "some text", "[300]", "takes u8")]
#[case("key_bytes", "{$repeat: [x, 32]}", "short", "takes [u8; 32]")]
#[case("pair", "[a, 1]", "[a]", "takes [text, u32], and this is a list of 1")]
#[case("scores", "{$alice: 1}", "{alice: 1}", "a name has a `$`")]
#[case("by_number", "{7: Glad}", "{seven: Glad}", "takes u16")]
#[case("action", "$post.hash", "$post", "its hash is `$post.hash`")]
#[case("action", "$hash", "$alice", "this is $alice (AgentPubKey)")]
#[case(
    "action",
    "$hash",
    "$post.hsah",
    "`$post` has no field `hsah`; did you mean `hash`?"
)]
#[case("linkable", "$alice", "'$alice'", "no quotes")]
#[case("tag", "some text", "1", "takes bytes")]
#[case("secret", "{$repeat: [x, 64]}", "[1]", "takes 64 bytes")]
#[case(
    "signature",
    "{$signature: {by: alice, of: $bob}}",
    "{$signature: alice}",
    "an agent's name and bytes"
)]
#[case("wrapped", "{$packed: {a: 1}}", "{a: 1}", "takes bytes")]
#[case("mood", "Glad", "glad", "has no variant `glad`; did you mean `Glad`?")]
#[case(
    "shape",
    "{Line: [[1, 2], [3, 4]]}",
    "Circle",
    "the variant `Circle` of `echo_shape` holds u32"
)]
#[case(
    "shape",
    "{Box: {width: 1, height: 2}}",
    "{Box: {width: 1}}",
    "`Box` of `echo_shape` needs the field `height`"
)]
#[case("event", "Opened", "{post: $hash}", "needs the field `type`")]
#[case(
    "event",
    "{post: $hash, type: Moved}",
    "{type: Opened, to: a}",
    "has no field `to`"
)]
#[case(
    "command",
    "{kind: invite, value: $bob}",
    "{kind: invite}",
    "takes the fields `kind` and `value`"
)]
#[case("outcome", "{Err: why}", "{Ok: 1, Err: why}", "takes one variant")]
#[case(
    "article",
    "{title: A, mood: Sad}",
    "{mood: Sad, titel: A}",
    "1:13 `echo_article` has no field `titel`; did you mean `title`?"
)]
#[case(
    "article",
    "{$unchecked: {title: A, mood: Sad, extra: 1}}",
    "{title: A, mood: Sad, prent: $hash}",
    "did you mean `parent`?"
)]
#[case(
    "flat",
    "{id: 1, title: A, mood: Sad, tags: [a]}",
    "{id: 1, mood: Sad}",
    "needs the field `title`"
)]
#[case(
    "tree",
    "{name: a, children: [{name: b, children: []}]}",
    "{name: a, children: [{name: b}]}",
    "`children.0` of `echo_tree` needs"
)]
fn an_input_is_encoded_by_its_type_or_refused(
    #[case] function: &str,
    #[case] right: &str,
    #[case] wrong: &str,
    #[case] told: &str,
) {
    assert_eq!(encoded(function, Some(right)), Ok(()));
    let error = encoded(function, Some(wrong)).unwrap_err();
    assert!(error.contains(told), "{error}");
}

#[test]
fn no_input_is_null() {
    assert_eq!(encoded("nothing", None), Ok(()));
    assert_eq!(encoded("maybe_text", None), Ok(()));
    assert!(
        encoded("action", None)
            .unwrap_err()
            .contains("needs an `input`: ActionHash")
    );
}

#[test]
fn a_hash_may_be_written_as_its_text_if_that_is_intact() {
    let key = sweet_stage::key_of("alice").unwrap().to_string();
    assert_eq!(encoded("agent", Some(&key)), Ok(()));
    let mistyped = format!("{}AAAA{}", &key[..20], &key[24..]);
    assert!(encoded("agent", Some(&mistyped)).is_err());
}
