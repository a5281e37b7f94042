//! What is wrong in the allowances and invariants of a `dance.yaml` is told, with its place.

use dance_test::happ::App;
use rstest::rstest;

#[rstest]
#[case(
    "allow: [{check: trap, function: get_post, reason: a}]",
    "`trap` cannot be allowed"
)]
#[case(
    "allow: [{check: read_write, function: get_post, reason: a}]",
    "`read_writes`"
)]
#[case(
    "allow: [{check: read_writes, function: get_pots, reason: a}]",
    "`get_post`"
)]
#[case(
    "allow: [{check: read_writes, function: get_post}]",
    "`reason` is missing"
)]
#[case(
    "allow: [{check: read_writes, reason: a}]",
    "a `function`, an `entry_type` or a `link_type`"
)]
#[case(
    "allow: [{check: read_writes, entry_type: post, reason: a}]",
    "by `function` only"
)]
#[case(
    "allow: [{check: changed_by_another, entry_type: pots, reason: a}]",
    "unknown entry type"
)]
#[case("invariants: [{name: a, call: list_posts}]", "needs `returns`")]
#[case(
    "invariants: [{name: a, call: list_posts, same_for_all: false}]",
    "needs `returns`"
)]
#[case(
    "invariants: [{name: a, call: list_posts, returns: {$contains: []}}]",
    "$contains"
)]
#[case(
    "invariants: [{name: trap, call: list_posts, returns: []}]",
    "another check is called"
)]
#[case(
    "invariants: [{name: a, call: list_post, returns: []}]",
    "did you mean `list_posts`?"
)]
#[case(
    "invariants: [{name: a, call: get_post, returns: null}]",
    "needs an `input`"
)]
#[case(
    "invariants: [{name: a, call: get_post, input: 5, returns: null}]",
    "takes ActionHash"
)]
fn a_slip_is_named(#[case] line: &str, #[case] text: &str) {
    let folder = tempfile::tempdir().unwrap();
    test_happs::lay_out_forum(folder.path()).unwrap();
    let settings = format!("version: 1\nhapp: workdir/happ.yaml\n{line}");
    std::fs::write(folder.path().join("dance.yaml"), settings).unwrap();
    let error = App::open(folder.path()).unwrap_err().to_string();
    assert!(
        error.contains(text) && error.contains("dance.yaml:3:"),
        "{error}"
    );
}
