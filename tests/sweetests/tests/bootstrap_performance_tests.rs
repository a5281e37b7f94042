//! What provisioning, restoring and stepping cost, in counts. Times are the benchmark's business.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use dance_test::prelude::*;
use holon_cases::space::TestRuntime;
use holons_client::DanceTransport;
use holons_model::{DanceRequestEnvelope, DanceResponseEnvelope, encode};

/// The node, its entry in the list of roots, and its entry in the key index.
const ACTIONS_PER_HOLON: i64 = 3;
/// The link and its inverse.
const ACTIONS_PER_LINK: i64 = 2;

fn bootstrap() -> Bootstrap {
    Bootstrap::conductor()
        .with_package("schemas/library")
        .with_package("schemas/rules")
}

fn chain_length(runtime: &TestRuntime) -> i64 {
    let agent = runtime.conductor().unwrap().agents().remove(0);
    agent.chain(holons_happ::ROLE).unwrap().len() as i64
}

#[test]
fn provisioning_writes_three_actions_a_holon_and_two_a_link() {
    let bare = init_test_runtime(&Bootstrap::conductor().without_core()).unwrap();
    let bare_length = chain_length(&bare);
    drop(bare);

    let provisioned = init_test_runtime(&bootstrap()).unwrap();
    let loads = provisioned.provisioned();
    assert_eq!(loads.len(), 3);
    let expected: i64 = loads
        .iter()
        .map(|it| it.holons * ACTIONS_PER_HOLON + it.links * ACTIONS_PER_LINK)
        .sum();
    assert_eq!(chain_length(&provisioned) - bare_length, expected);
}

#[test]
fn a_restore_writes_nothing_and_forgets_the_last_case() {
    let mut lengths = Vec::new();
    for bootstrap in [bootstrap(), bootstrap(), bootstrap().dedicated()] {
        let runtime = init_test_runtime(&bootstrap).unwrap();
        assert_eq!(runtime.actions_written().unwrap(), 0);
        assert_eq!(
            runtime.conductor().unwrap().counts().unwrap().zome_calls,
            1,
            "the check of the space id"
        );
        lengths.push(chain_length(&runtime));

        let context = runtime.context();
        let notes = context.mutation().new_holon(Some("Notes".into())).unwrap();
        context.mutation().stage_new_holon(notes).unwrap();
        context.commit().unwrap();
        assert_eq!(runtime.actions_written().unwrap() as i64, ACTIONS_PER_HOLON);
    }
    assert_eq!(lengths, [lengths[0]; 3]);
}

#[test]
fn each_step_makes_only_the_zome_calls_that_it_needs() {
    let case = Dance::plan("calls", |d| {
        let ada = d
            .stage("Ada")
            .described_by("Person.HolonType")
            .with("Name", "Ada");
        d.stage("Mary").described_by("Person.HolonType");
        d.commit();
        d.expect_count(3);
        d.expect(&ada).has("Name", "Ada").has("Key", "Ada");
        d.expect_saved();
        d.begin();
        d.delete(&ada);
    });
    let report = play_dance_test_case(case, &bootstrap());
    report.assert_passed();
    let calls: Vec<_> = report
        .steps()
        .iter()
        .map(|it| (it.kind.as_str(), it.zome_calls))
        .collect();
    let expected = [
        ("NewHolon", 0),
        ("StageHolon", 0),
        ("LookupSavedHolonByKey", 1),
        ("WithDescriptor", 1),
        ("WithProperties", 0),
        ("NewHolon", 0),
        ("StageHolon", 0),
        ("WithDescriptor", 0),
        ("Commit", 1),
        ("EnsureDatabaseCount", 1),
        ("VerifyPersistedGraph", 1),
        ("VerifyPersistedGraph", 0),
        ("MatchSavedContent", 3),
        ("BeginTransaction", 0),
        ("DeleteHolon", 2),
    ];
    assert_eq!(calls, expected);
}

struct Metered(Arc<dyn DanceTransport>, Arc<AtomicUsize>);

impl DanceTransport for Metered {
    fn send(&self, envelope: DanceRequestEnvelope) -> Result<DanceResponseEnvelope, HolonError> {
        let sent = encode(&envelope)?.len();
        let reply = self.0.send(envelope)?;
        self.1
            .fetch_add(sent + encode(&reply)?.len(), Ordering::Relaxed);
        Ok(reply)
    }
}

/// The zome calls, actions and bytes of loading a schema with this many types.
fn cost_of_loading(types: usize) -> (u64, u64, usize) {
    let a_type = |number| {
        format!(
            r#"{{"key": "T{number:04}.HolonType", "type": "MetaHolonType.MetaTypeDescriptor",
                "properties": {{"TypeName": "T{number:04}"}}, "relationships": [
                {{"name": "Extends", "target": "HolonType.TypeDescriptor"}},
                {{"name": "ComponentOf", "target": "LibrarySchema"}}]}}"#
        )
    };
    let raw_contents = format!(
        r#"{{"holons": [{}]}}"#,
        (0..types).map(a_type).collect::<Vec<_>>().join(",")
    );
    let files = ContentSet {
        files_to_load: vec![FileData {
            filename: "types.json".into(),
            raw_contents,
        }],
    };

    let bytes = Arc::new(AtomicUsize::new(0));
    let meter = bytes.clone();
    let runtime = init_test_runtime(
        &bootstrap().wrap_transport(move |inner| Arc::new(Metered(inner, meter.clone()))),
    )
    .unwrap();
    runtime
        .context()
        .load_holons(holons_client::parse_content_set(&files).unwrap())
        .unwrap();
    (
        runtime.zome_calls(),
        runtime.actions_written().unwrap(),
        bytes.load(Ordering::Relaxed),
    )
}

#[test]
fn ten_times_the_schema_costs_ten_times_the_actions_and_bytes_in_one_call() {
    let (few_calls, few_actions, few_bytes) = cost_of_loading(4);
    let (many_calls, many_actions, many_bytes) = cost_of_loading(40);
    assert_eq!((few_calls, many_calls), (1, 1));
    assert_eq!(
        few_actions as i64,
        4 * (ACTIONS_PER_HOLON + 3 * ACTIONS_PER_LINK)
    );
    assert_eq!(many_actions, 10 * few_actions);
    assert!(
        many_bytes <= 10 * few_bytes,
        "{few_bytes} bytes grew to {many_bytes}"
    );
}
