use rstest::rstest;

use super::*;
use crate::testing::{names, term, value};

/// Each difference as `path: expected / found`, and then the hints.
fn differences(pattern: &str, found: &str) -> String {
    let pattern = Pattern::of(&term(pattern), &names()).unwrap();
    let failure = mismatch("result", &pattern, &value(found), &names()).unwrap_or_default();
    let lines = failure
        .differences
        .iter()
        .map(|it| format!("{}: {} / {}", it.path(), it.expected, it.found));
    Vec::from_iter(lines.chain(failure.hints)).join("\n")
}

#[rstest]
#[case("null", "null", "[]", "result: null / []")]
#[case("1", "1.0", "'1'", r#"result: 1 / "1""#)]
#[case("{a: 1}", "{a: 1, b: 2}", "{a: 2, b: 2}", "result.a: 1 / 2")]
#[case(
    "{title: null}",
    "{title: null}",
    "{titel: 1}",
    "result.title: null / no such field\ndid you mean `titel`?"
)]
#[case("{a: 1}", "{$packed: {a: 1}}", "null", "result: {a: 1} / null")]
#[case("[1, 2]", "[1, 2]", "[2, 1]", "result.0: 1 / 2\nresult.1: 2 / 1")]
#[case("[1]", "[1]", "[1, 1]", "result: [1] / [1, 1]")]
#[case("$alice", "{$bytes: $alice}", "$bob", "result: $alice / $bob")]
#[case("{$alice: 1}", "{$alice: 1}", "{$alice: 2}", "result.$alice: 1 / 2")]
#[case(
    "{$not: {$alice: 1}}",
    "{$bob: 1}",
    "{$alice: 1}",
    "result: not {$alice: 1} / {$alice: 1}"
)]
#[case(
    "$post.entry",
    "{title: Hello}",
    "{title: Hello, more: 1}",
    "result.more: no such field / 1"
)]
#[case("{hash: $hash, author: $alice, entry: {title: Hello}}", "$post", "[$post]",
    r#"result: {hash: $hash, author: $alice, entry: {title: "Hello"}} / [{hash: $hash, author: $alice, entry: {title: "Hello"}}]"#)]
#[case(
    "{title: Hello}",
    "$post.entry",
    "$post",
    "result.title: \"Hello\" / no such field\na Record has that field in its entry: `{entry: {title: ..}}`"
)]
#[case(
    "{$any_order: [1, 2]}",
    "[2, 1]",
    "[2, 2]",
    "result: [1, 2] in any order / [2, 2]\nno item of result is left to match 1"
)]
#[case(
    "{$any_order: [1]}",
    "[1]",
    "[1, 2]",
    "result: [1] in any order / [1, 2]"
)]
#[case(
    "{$contains: [{a: 1}, {b: 1}]}",
    "[{a: 1, b: 1}, {a: 1}]",
    "[{a: 1, b: 1}]",
    "result: to contain {a: 1} and {b: 1} / [{a: 1, b: 1}]\nno item of result is left to match {b: 1}"
)]
#[case(
    "{$contains: ell}",
    "Hello",
    "Help",
    r#"result: to contain "ell" / "Help""#
)]
#[case(
    "{$length: 2}",
    "né",
    "[1]",
    "result: a length of 2 / a length of 1: [1]"
)]
#[case("{$length: 0}", "[]", "null", "result: a length of 0 / null")]
#[case("{$not: null}", "0", "null", "result: not null / null")]
#[case(
    "{$not: {$contains: [2]}}",
    "[]",
    "[2]",
    "result: not to contain 2 / [2]"
)]
#[case(
    "{$exactly: {a: 1}}",
    "{a: 1}",
    "{a: 1, b: 2}",
    "result.b: no such field / 2"
)]
#[case("{$exactly: {}}", "{}", "[]", "result: exactly {} / []")]
#[case("{$at_least: 2}", "2", "1.5", "result: at least 2 / 1.5")]
#[case(
    "{$at_most: 9007199254740992}",
    "-1",
    "9007199254740993",
    "result: at most 9007199254740992 / 9007199254740993"
)]
#[case(
    "{$length: 1, $contains: [1]}",
    "[1]",
    "[2]",
    "result: to contain 1 / [2]"
)]
fn each_pattern_passes_and_fails(
    #[case] pattern: &str,
    #[case] right: &str,
    #[case] wrong: &str,
    #[case] told: &str,
) {
    assert_eq!(differences(pattern, right), "");
    assert_eq!(differences(pattern, wrong), told);
}

#[rstest]
#[case("{$not: {titel: Hello}}", "{title: Hello}")]
#[case("{$not: {$contains: [{titel: Hello}]}}", "[{title: Hello}]")]
#[case("{$not: {$length: 0}}", "null")]
#[case("{$not: []}", "null")]
#[case("{$not: {$contains: [$post]}}", "[$hash]")]
#[case("{$not: {$contains: [$alice]}}", "[$hash]")]
#[case("{$not: create}", "[create]")]
#[case("{$not: 5}", "'5'")]
#[case("{$not: {titel: a, mood: Sad}}", "{title: a, mood: Glad}")]
#[case("{$not: {title: b, mod: Glad}}", "{title: a, mood: Glad}")]
fn a_slip_is_no_pass_under_not(#[case] pattern: &str, #[case] found: &str) {
    assert!(differences(pattern, found).contains("`$not` fails too"));
}

#[rstest]
#[case(
    "{$not: {$contains: [{type: Commented, by: $bob}]}}",
    "[{type: Posted, post: $hash}]"
)]
#[case("{$not: Dot}", "{Circle: 1}")]
#[case("{$not: $hash}", "null")]
#[case("hi", "[104, 105]")]
fn another_variant_differs_and_a_list_of_bytes_is_its_text(
    #[case] pattern: &str,
    #[case] found: &str,
) {
    assert_eq!(differences(pattern, found), "");
}

#[test]
fn a_hash_is_equal_to_its_text_and_an_agent_to_itself_in_a_link() {
    let key = sweet_stage::key_of("alice").unwrap();
    let in_a_link = sweet_stage::holochain::prelude::EntryHash::from(key.clone());
    assert_eq!(differences(&key.to_string(), "$alice"), "");
    assert_eq!(differences("$alice", &key.to_string()), "");
    assert_eq!(differences("$alice", &in_a_link.to_string()), "");
    assert_eq!(
        differences(&key.to_string(), "$bob"),
        "result: $alice / $bob"
    );
}

#[test]
fn a_long_list_in_another_order_is_paired_by_its_values() {
    let items =
        Vec::from_iter((0..50).map(|it| value(&format!("{{kind: A, entry: {{id: {it}}}}}"))));
    let mut index = index::Index::new(&items);
    for id in (0..50).rev() {
        let pattern = Pattern::of(&term(&format!("{{entry: {{id: {id}}}}}")), &names()).unwrap();
        assert_eq!(
            [index.guess(&pattern), index.guess(&pattern)],
            [Some(id), None]
        );
    }
}
