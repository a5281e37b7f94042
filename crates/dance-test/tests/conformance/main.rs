//! Plays cases on the scripted network and on the live one, where nothing is ours. Both must give the
//! same results, writes, signals and refusals.

use std::collections::BTreeSet;
use std::path::Path;

use dance_test::__private::happ::{Conformance, conform};
use dance_test::happ::App;
use dance_test::sweet_stage::{Happ, Stage, block_on};

fn workshop(settings: &str) -> App {
    let folder = tempfile::tempdir().unwrap();
    test_happs::lay_out_workshop(folder.path(), settings).unwrap();
    App::open(folder.path()).unwrap()
}

fn holochains_host_functions() -> BTreeSet<String> {
    let folder = tempfile::tempdir().unwrap();
    test_happs::lay_out_workshop(folder.path(), "").unwrap();
    let lease = Stage::new(Happ::from_path(folder.path()).unwrap())
        .template()
        .unwrap()
        .dedicated()
        .unwrap();
    let conductor = lease.agents()[0].conductor().unwrap();
    block_on(async move { conductor.list_wasm_host_functions().await })
        .unwrap()
        .into_iter()
        .collect()
}

fn assert_conforms(app: App, files: &[&str], generated: u64, seed: u64) -> Conformance {
    let files = Vec::from_iter(
        files
            .iter()
            .map(|it| Path::new("tests/conformance").join(it)),
    );
    let report = conform(
        app,
        &Vec::from_iter(files.iter().map(|it| &**it)),
        generated,
        seed,
    )
    .unwrap();
    println!("{report}");
    assert_eq!(report.deviations.len(), 0);
    assert!(
        report.cases as u64 >= generated.max(1) && report.writes > 0,
        "{report}"
    );
    report
}

#[test]
fn every_host_function_has_a_case_and_answers_alike() {
    let report = assert_conforms(workshop(""), &["host-functions.yaml"], 0, 0);
    let called = BTreeSet::from_iter(report.host_functions.iter().map(|it| it.to_string()));
    assert_eq!(called, holochains_host_functions());
    assert_eq!(report.by_chance.len(), 0);
}

#[test]
fn every_route_between_agents_answers_alike() {
    let report = assert_conforms(workshop("without_arc: [phone]"), &["routes.yaml"], 0, 0);
    assert_eq!(report.by_chance.len(), 0);
}

/// `npm run test:long` plays many, and takes another hApp from `CONFORMANCE_HAPP`.
#[test]
fn generated_cases_go_alike() {
    let number = |name, usual| std::env::var(name).map_or(usual, |it| it.parse().unwrap());
    let forum = tempfile::tempdir().unwrap();
    test_happs::lay_out_forum(forum.path()).unwrap();
    let happ =
        std::env::var_os("CONFORMANCE_HAPP").map_or(forum.path().into(), std::path::PathBuf::from);
    assert_conforms(
        App::open(happ).unwrap(),
        &[],
        number("CONFORMANCE_CASES", 3),
        number("CONFORMANCE_SEED", 0),
    );
}
