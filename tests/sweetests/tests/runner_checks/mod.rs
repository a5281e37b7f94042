//! What the runner promises around a case: isolation, conductors, deadlines and logs.

mod explored_networks;

use std::sync::mpsc::channel;
use std::time::Duration;

use dance_test::prelude::*;
use dance_test::{Exploration, check_packages};
use holons_happ::{COORDINATOR_ZOME, PROBES_WASM, PROBES_ZOME};
use holons_model::{LocalId, StoredHolonNode};

use crate::dance_tests::bootstrap;
use crate::fixture_cases::Case;

/// Saves a book under one fixed key, which would be a finding if another case's were in sight.
fn notes_titled(title: &str) -> Case {
    Dance::plan(title, |d| {
        d.expect("Notes").gone();
        let notes = d.stage("Notes").described_by("Book.HolonType");
        notes.with("Title", title);
        d.commit();
        d.expect("Notes").has("Title", title);
        d.expect("Book.HolonType").related("Instances", [&notes]);
        d.expect_count(2);
    })
}

/// These tests do not depend on Core, so another one would only cost them a template.
fn on_conductor() -> Bootstrap {
    bootstrap().with_bundled_core().on_lane(Lane::Conductor)
}

#[tokio::test(flavor = "multi_thread")]
async fn cases_with_one_key_agree_in_either_order_and_at_once() {
    let bootstrap = bootstrap().with_graph();
    let play = async |title| {
        let report = run_dance_test_case(notes_titled(title), &bootstrap).await;
        report.assert_passed();
        report.graph().cloned().expect("the graph was asked for")
    };
    let (red, blue) = (play("Red").await, play("Blue").await);
    assert_ne!(red, blue);
    assert_eq!(play("Red").await, red);
    assert_eq!(tokio::join!(play("Blue"), play("Red")), (blue, red));
}

#[test]
fn a_link_to_a_holon_left_uncommitted_fails_and_names_it() {
    let case = Dance::plan("a commit is forgotten", |d| {
        let author = d.stage("Ada Lovelace");
        d.begin();
        d.stage("Notes").relate("AuthoredBy", [&author]);
    });
    let report = play_dance_test_case(case, &bootstrap());
    let failure = report.failure().expect("the link is refused");
    assert_eq!(failure.step, Some(report.steps().len()));
    assert_eq!(failure.differences[0].found, "CrossTransactionReference");
    let cause = "the AuthoredBy target \"Ada Lovelace\" is staged in transaction 1";
    assert!(report.to_string().contains(cause), "{report}");
}

#[test]
fn a_dedicated_conductor_starts_from_the_same_space() {
    play_dance_test_case(notes_titled("Red"), &on_conductor().dedicated()).assert_passed();
}

#[test]
fn an_extra_coordinator_is_there_only_when_asked_for() {
    let case = Dance::plan("a probe reaches Integrity", |d| {
        d.call(PROBES_ZOME, "probe_create_nodes", [(); 0])
            .returns([(); 0]);
        d.call(PROBES_ZOME, "probe_create_nodes", [MapBytes(vec![0])])
            .fails_saying("MAP-PVL-");
    });
    let bare = Bootstrap::conductor().without_core();
    let with_probes = bare.clone().with_coordinator(PROBES_ZOME, PROBES_WASM);
    play_dance_test_case(case.clone(), &with_probes).assert_passed();

    let report = play_dance_test_case(case.clone(), &bare);
    assert_eq!(report.verdict(), Verdict::Failed);
    assert!(report.to_string().contains(PROBES_ZOME), "{report}");
    let report = play_dance_test_case(case, &Bootstrap::in_memory());
    assert_eq!(report.verdict(), Verdict::NeedsConductor);
}

/// Reads a holon straight from the cell, and compares its key with the payload.
struct StoredKeyIs;

impl StepExecutor for StoredKeyIs {
    fn execute(&self, step: &StepContext) -> Result<(), Box<Failure>> {
        let cast = step.runtime().conductor().expect("it needs a conductor");
        let HolonReference::Smart(holon) = step.holon(0)? else {
            return Err(Failure::new("the holon is not saved").into());
        };
        let node: StoredHolonNode = cast
            .zome(COORDINATOR_ZOME)
            .call("holon_storage_get", holon.local_id())
            .map_err(|error| Failure::new(error.to_string()))?;
        let expected = step.payload::<String>()?.to_base_value();
        let found = &node.holon_node.property_map["Key"];
        if *found != expected {
            return Err(Failure::mismatch("Key", expected, found).into());
        }
        Ok(())
    }

    fn needs_conductor(&self) -> bool {
        true
    }
}

#[test]
fn a_custom_step_gets_the_conductor() {
    let verdict = |key: &str, lane| {
        let case = Dance::plan("the cell has the key", |d| {
            let notes = d.stage("Notes");
            d.commit();
            d.custom("stored key is", key, &[&notes]);
        });
        let bootstrap = on_conductor().with_step("stored key is", StoredKeyIs);
        play_dance_test_case(case, &bootstrap.on_lane(lane)).verdict()
    };
    assert_eq!(verdict("Notes", Lane::Conductor), Verdict::Passed);
    assert_eq!(verdict("Letters", Lane::Conductor), Verdict::Failed);
    assert_eq!(verdict("Notes", Lane::Memory), Verdict::NeedsConductor);
}

#[test]
fn a_hang_times_out_and_the_next_case_runs() {
    let (cut_off, was_cut_off) = channel();
    // It ignores cancellation, so only the loss of its conductor ends it.
    let hang = move |step: &StepContext| -> Result<(), Box<Failure>> {
        let (runtime, no_ids) = (step.runtime(), Vec::<LocalId>::new());
        let call = || runtime.call_zome(COORDINATOR_ZOME, "holon_storage_get_many", &no_ids);
        while call().is_ok_and(|found: Vec<()>| found.is_empty()) {
            std::thread::sleep(Duration::from_millis(20));
        }
        let _ = cut_off.send(step.is_cancelled());
        Ok(())
    };
    let case = Dance::plan("a step never ends", |d| {
        d.deadline(Duration::from_secs(2));
        d.custom("hang", (), &[]);
    });
    let report = play_dance_test_case(case, &on_conductor().with_step("hang", hang));
    assert_eq!(report.verdict(), Verdict::TimedOut, "{report}");
    assert_eq!(report.failure().and_then(|it| it.step), Some(1));
    assert_eq!(was_cut_off.recv_timeout(Duration::from_secs(60)), Ok(true));

    play_dance_test_case(notes_titled("Red"), &on_conductor()).assert_passed();
}

#[test]
fn the_guest_writes_to_the_log_of_its_case() {
    let guest_lines = |lane| {
        let report = play_dance_test_case(notes_titled("Red"), &on_conductor().on_lane(lane));
        report.assert_passed();
        let lines = report.log().iter().cloned();
        Vec::from_iter(lines.filter(|line| line.starts_with("holons_guest:")))
    };
    let lines = guest_lines(Lane::Conductor);
    assert_eq!(lines.len(), 1, "{lines:?}");
    assert!(lines[0].contains("Complete"), "{lines:?}");
    assert_eq!(lines, guest_lines(Lane::Memory));
}

#[test]
fn generated_cases_agree_on_both_lanes() {
    let exploration = Exploration::new(on_conductor()).seed(1).steps(20).cases(10);
    exploration.differential().run().unwrap().assert_passed();
}

#[test]
fn a_generated_case_that_fails_on_the_conductor_alone_is_found() {
    let is_in_memory = |step: &StepContext| match step.runtime().conductor() {
        Some(_) => Err(Box::new(Failure::new("this is a conductor"))),
        None => Ok(()),
    };
    let exploration = Exploration::new(on_conductor().on_lane(Lane::Memory))
        .steps(3)
        .cases(1);
    let exploration = exploration.invariant("is in memory", is_in_memory);
    exploration.run().unwrap().assert_passed();
    let report = exploration.differential().run().unwrap();
    assert_eq!(
        report.counterexample().unwrap().report().lane(),
        Some(Lane::Conductor)
    );
}

#[test]
fn a_package_brings_its_own_coordinator() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, content: &[u8]| std::fs::write(folder.path().join(name), content).unwrap();
    std::fs::create_dir(folder.path().join("tests")).unwrap();
    write("own.wasm", PROBES_WASM);
    write("dance.yaml", b"version: 1\ncoordinators: {own: own.wasm}");
    let steps = "{call: probe_get_actions, zome: own, input: [], returns: []}";
    write(
        "tests/a.yaml",
        format!("version: 1\ncases: {{name: a, steps: {steps}}}").as_bytes(),
    );
    let packages = check_packages([folder.path()], &Bootstrap::conductor());
    packages[0].suite().run().assert_passed();
}
