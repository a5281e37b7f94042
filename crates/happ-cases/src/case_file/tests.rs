//! What is wrong in a case file is said as it is read.

use dance_engine::case_file::read_cases;
use dance_source::yaml;
use rstest::rstest;

use crate::script::Script;

/// The messages for a case of alice and bob with these fields.
fn errors(fields: &str) -> Vec<String> {
    let text = format!("version: 1\ncases:\n- name: a\n  agents: [alice, bob]\n  {fields}");
    let read = yaml::read_text("a.yaml", &text, read_cases::<Script>);
    let advice = |it: dance_source::Diagnostic| {
        [Some(it.message), it.suggestion, it.help]
            .into_iter()
            .flatten()
    };
    (read.err().into_iter().flatten())
        .map(|it| Vec::from_iter(advice(it)).join("; "))
        .collect()
}

#[rstest]
#[case("returns: {}", "matches every mapping")]
#[case("returns: [{entry: {}}]", "matches every mapping")]
#[case("returns: {$not: {$not: {}}}", "matches every mapping")]
#[case("returns: {$contains: []}", "checks nothing")]
#[case("returns: {$contains: ''}", "checks nothing")]
#[case("returns: ", "found nothing")]
#[case("returns: {$length: many}", "takes a number")]
#[case("returns: {$length: -1}", "a whole number")]
#[case("returns: {$any_order: 1}", "takes a list")]
#[case("returns: {$exactly: [1]}", "takes a mapping")]
#[case("returns: {$lenght: 1}", "unknown name `$lenght`; $length")]
#[case("returns: $own, as: own", "unknown name `$own`")]
#[case("returns: no", "could be text or a boolean")]
#[case("rejected: ''", "may not be blank")]
#[case("rejected: null", "expected text, found null")]
#[case("rejected: false", "checks nothing")]
#[case("rejected: yes", "could be text or a boolean")]
#[case("fails: false", "checks nothing")]
#[case("fails: badly", "takes only `true`")]
#[case("fails_saying: true", "write `fails: true`")]
#[case("fails_saying: ' '", "may not be blank")]
#[case("unauthorized: null", "takes only `true`")]
#[case("rejected: true, fails: true", "keep one")]
#[case("rejected: true, returns: 1", "has no result")]
#[case("fails: true, as: post", "has no result")]
#[case("writes: null", "expected a list")]
#[case("writes: [creat]", "unknown kind of write `creat`; create")]
#[case("signals: null", "expected a list")]
#[case("signals: {type: Posted}", "expected a list")]
#[case("input: {$length: 1}", "is for a pattern")]
#[case("input: {$repeat: [x, 99999999999]}", "at most 16 MiB")]
#[case("input: {$bytes: [256]}", "numbers up to 255")]
#[case("input: {$packed: 1, other: 2}", "the only key")]
#[case("input: $alcie", "unknown name `$alcie`; $alice")]
#[case("input: 99999999999999999999", "more than 64 bits")]
#[case("by: carol", "unknown agent `carol`")]
#[case("by: null", "expected text")]
#[case("as: bob", "is an agent's name")]
#[case("as: a.b", "is no name")]
#[case("secret: x", "name the cell's agent with `on`")]
#[case("retruns: 1", "unknown field `retruns`; returns")]
fn a_wrong_field_of_a_call_is_one_error(#[case] fields: &str, #[case] message: &str) {
    let errors = errors(&format!("steps: [{{call: f, {fields} }}]"));
    assert!(
        errors.len() == 1 && errors[0].contains(message),
        "{errors:#?}"
    );
}

#[rstest]
#[case("{expect_signals: bob}", "`received` is missing")]
#[case("{expect_signals: bob, received: null}", "expected a list")]
#[case("{deliver: bob, to: bob}", "its own writes")]
#[case("{deliver: alice, to: bob, only: []}", "deliver nothing")]
#[case(
    "{deliver: alice, to: bob, only: [psot]}",
    "unknown name of a call `psot`; post"
)]
#[case("{partition: [alice, bob]}", "two or more groups")]
#[case("{partition: [[alice, bob]]}", "two or more groups")]
#[case("{partition: [[alice], [alice]]}", "twice")]
#[case("{await_agreement: false}", "takes no value")]
#[case("{create_clone: forum}", "`seed` is missing")]
#[case("{call: g, as: post}", "an earlier result")]
#[case(
    "{cal: g, as: other}, {call: g, input: $other}",
    "unknown step `cal`; call"
)]
fn a_wrong_step_is_one_error(#[case] step: &str, #[case] message: &str) {
    let errors = errors(&format!("steps: [{{call: f, as: post}}, {step}]"));
    assert!(
        errors.len() == 1 && errors[0].contains(message),
        "{errors:#?}"
    );
}

#[rstest]
#[case("steps: [await_agreement, heal]", "calls no function")]
#[case(
    "rows: {r: {post: 1}}\n  steps: [{call: f, input: $post, as: post}]",
    "a column of `rows` too"
)]
#[case(
    "rows: {r: {bob: 1}}\n  steps: [{call: f, input: $bob}]",
    "an agent and a column"
)]
#[case(
    "rows: {r: {title: 1}}\n  steps: [{call: f, input: [$title, $titel]}]",
    "`$titel`; $title"
)]
#[case(
    "without_self_validation: [eve]\n  steps: [{call: f}]",
    "unknown agent `eve`"
)]
fn a_wrong_case_is_one_error(#[case] fields: &str, #[case] message: &str) {
    let errors = errors(fields);
    assert!(
        errors.len() == 1 && errors[0].contains(message),
        "{errors:#?}"
    );
}

#[test]
fn text_that_only_looks_like_a_name_is_text() {
    assert_eq!(
        errors("steps: [{call: f, by: $bob, input: ['$nobody', $5, {'$key': 1}]}]"),
        [""; 0]
    );
}
