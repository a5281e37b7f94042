//! Each step writes itself as it is read.

use dance_engine::case_file::{read_cases, write_case};
use dance_source::yaml;

use super::*;
use crate::script::Script;

const EVERY_STEP: &str = r#"version: 1
cases:
  - name: every step
    agents: [alice, bob]
    joins_late: [bob]
    steps:
      - call: post
        zome: posts
        role: forum
        by: alice
        input: {title: "$5", by: $alice}
        as: post
        writes_as: written
        succeeds: true
        returns: {$not: null}
        writes: [create]
        signals: []
        costs: {reads: 1}
        same_for_all: true
      - call: read
        by: bob
        on: alice
        secret: $post.secret
        unauthorized: true
      - call: edit
        by: bob
        rejected: only its author
      - call: edit
        by: bob
        fails: true
      - run_scheduled: tidy
        by: bob
        fails_saying: too early
      - expect_signals: bob
        received: [1]
      - expect_refusals: 2
        by: bob
        reason: too long
      - at_once: [{call: a, by: bob}, {call: b, by: bob}]
      - join: bob
        membrane_proof: open
        rejected: full
      - forge: create_link
        by: bob
        role: forum
        zome: rules
        type: AllPosts
        base: all_posts
        target: $post.hash
        tag: new
        as: link
      - forge: update
        by: bob
        of: $post.hash
        entry: {title: Mine}
        rejected: only its author
      - advance_time: 90m
      - await_agreement
      - deliver: alice
        to: bob
        only: [post]
      - partition: [[alice], [bob]]
      - heal
      - act_as: bob
      - go_offline: bob
      - go_online: bob
      - restart: alice
      - create_clone: forum
        by: bob
        seed: one
        properties: {size: 3}
        membrane_proof: open
        as: clone
      - disable_clone: $clone
        by: bob
      - enable_clone: $clone
        by: bob
"#;

#[test]
fn every_step_is_written_as_it_was_read() {
    let read = yaml::read_text("a.yaml", EVERY_STEP, read_cases::<Script>);
    let steps = Vec::from_iter(
        read.unwrap()
            .remove(0)
            .0
            .steps
            .into_iter()
            .map(|it| it.kind),
    );
    let agents = [("agents", "[alice, bob]"), ("joins_late", "[bob]")]
        .map(|it| (it.0, Some(it.1.to_owned())));
    assert_eq!(
        write_case("every step", agents, &fields_of(&steps, 2)),
        EVERY_STEP
    );
}
