//! The forum example, built as its author would: for release, and not stripped.

use std::process::Command;
use std::time::{Duration, Instant};

use dance_test::happ::{App, Suite};
use dance_test::sweet_stage::holochain::prelude::{ActionHash, DnaBundle, DnaModifiersOpt, Record};
use dance_test::sweet_stage::holochain::sweettest::{SweetConductorBatch, await_consistency_s};
use dance_test::sweet_stage::{Happ, Stage, Template};
use serde_json::json;
use test_happs::forum_source;

use crate::Outcome;
use crate::baseline::{RUNTIME, block_on};
use crate::sample::Sample;

const THREE_CALLS: &str = "version: 1
cases:
  - name: three calls
    steps:
      - {call: create_post, input: {title: Hello, author: $alice}, as: post}
      - {call: list_posts, returns: [$post.hash]}
      - {call: get_post, input: $post.hash, returns: {hash: $post.hash}}";

pub(crate) fn build() -> Outcome<()> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--quiet",
        "--release",
        "--target",
        "wasm32-unknown-unknown",
        "--target-dir",
        "target",
    ]);
    match cargo.current_dir(forum_source()).status()?.success() {
        true => Ok(()),
        false => Err("the forum does not build".into()),
    }
}

fn happ() -> Outcome<Happ> {
    Ok(Happ::from_path(forum_source())?)
}

/// Each round's parts are the case, and then the same calls through sweet-stage.
pub(crate) fn three_calls(rounds: usize) -> Outcome<Sample> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("a.yaml"), THREE_CALLS)?;
    let suite = Suite::new(App::new(happ()?)?).case_files(folder.path());
    let template = Stage::new(happ()?).scripted().template()?;
    let as_a_case = || -> Outcome<()> {
        let report = suite.run();
        report
            .is_success()
            .then_some(())
            .ok_or(report.to_string().into())
    };
    let by_hand = || three_calls_by_hand(&template);
    let timed = |work: &dyn Fn() -> Outcome<()>| -> Outcome<f64> {
        // Twice, so that the second waits for the reset after its own kind, and for no other.
        work()?;
        let began = Instant::now();
        work().map(|()| began.elapsed().as_secs_f64())
    };
    let mut sample = Sample::start()?;
    for _ in 0..rounds {
        sample
            .parts
            .push(vec![timed(&as_a_case)?, timed(&by_hand)?]);
    }
    Ok(sample)
}

pub(crate) fn three_calls_by_hand(template: &Template) -> Outcome<()> {
    let lease = template.lease()?;
    let (forum, author) = (lease.zome("forum"), lease.agent("alice")?.key().clone());
    let post: Record = forum.call("create_post", json!({ "title": "Hello", "author": author }))?;
    let listed: Vec<ActionHash> = forum.call("list_posts", ())?;
    let read: Option<Record> = forum.call("get_post", post.action_address())?;
    let is_right = listed == [post.action_address().clone()] && read == Some(post);
    is_right
        .then_some(())
        .ok_or("the post reads back wrong".into())
}

/// The first agent posts, and the last lists and reads the post.
pub(crate) fn on_sweettest(agents: usize) -> Outcome<Duration> {
    let (_context, happ) = (RUNTIME.enter(), happ()?);
    let started = Instant::now();
    let bundle = DnaBundle::unpack(happ.dna_bytes("forum")?)?;
    let dna = block_on(bundle.into_dna_file(DnaModifiersOpt::none()))?.0;
    let mut conductors = block_on(SweetConductorBatch::standard(agents));
    let cells = block_on(conductors.setup_app("forum", [&dna]))?.cells_flattened();
    let input = json!({ "title": "Hello", "author": cells[0].agent_pubkey() });
    let post: Record =
        block_on(conductors[0].call_fallible(&cells[0].zome("forum"), "create_post", input))?;
    if agents > 1 {
        block_on(conductors.exchange_peer_info());
        block_on(await_consistency_s(900, &cells))?;
    }
    let (reader, zome) = (&conductors[agents - 1], cells[agents - 1].zome("forum"));
    let listed: Vec<ActionHash> = block_on(reader.call_fallible(&zome, "list_posts", ()))?;
    let read: Option<Record> =
        block_on(reader.call_fallible(&zome, "get_post", post.action_address()))?;
    let elapsed = started.elapsed();
    for mut conductor in conductors.into_inner() {
        block_on(conductor.shutdown());
    }
    match listed.len() == 1 && read.is_some() {
        true => Ok(elapsed),
        false => Err("the post reads back wrong".into()),
    }
}

/// From reading the files to the first lease.
pub(crate) fn template() -> Outcome<Duration> {
    let started = Instant::now();
    let _lease = Stage::new(happ()?).template()?.lease()?;
    Ok(started.elapsed())
}
