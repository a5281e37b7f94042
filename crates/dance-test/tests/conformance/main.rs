//! Plays cases on the scripted network and on the live one, where nothing is ours. Both must give the
//! same results, writes, signals and refusals.

use std::collections::BTreeSet;
use std::path::Path;

use dance_test::happ::App;
use dance_test::sweet_stage::{Happ, Stage, block_on};
use happ_explore::conformance::{Conformance, conform};

fn workshop(settings: &str) -> App {
    let folder = tempfile::tempdir().unwrap();
    test_happs::lay_out_workshop(folder.path(), settings).unwrap();
    App::open(folder.path()).unwrap()
}

/// Three host functions panic, after which a live conductor never comes to rest. Gives their imports,
/// and all that Holochain offers.
fn call_the_unimplemented() -> (BTreeSet<&'static str>, BTreeSet<String>) {
    let folder = tempfile::tempdir().unwrap();
    test_happs::lay_out_workshop(folder.path(), "").unwrap();
    let stage = Stage::new(Happ::from_path(folder.path()).unwrap()).init_at_first_call();
    let [ours, live] = [stage.clone().scripted(), stage.stock_network()]
        .map(|it| it.template().unwrap().lease().unwrap());
    for (lease, which) in [&ours, &live]
        .into_iter()
        .flat_map(|it| (0..3).map(move |which| (it, which)))
    {
        let error = lease
            .zome("workshop")
            .call::<_, ()>("capabilities", which)
            .unwrap_err();
        assert!(
            error
                .to_string()
                .ends_with(r#"panicked with message "not implemented""#),
            "{error}"
        );
    }
    let conductor = live.agents()[0].conductor().unwrap();
    let offered = block_on(async move { conductor.list_wasm_host_functions().await });
    (
        ours.host_functions_called().unwrap(),
        offered.unwrap().into_iter().collect(),
    )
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
    let (unimplemented, offered) = call_the_unimplemented();
    let called = report
        .host_functions
        .union(&unimplemented)
        .map(|it| it.to_string());
    // A zome that imports this one runs on Holochain's own ribosome.
    let left_to_holochain = "__hc__accept_countersigning_preflight_request_1".to_owned();
    assert_eq!(
        BTreeSet::from_iter(called.chain([left_to_holochain])),
        offered
    );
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
        number("CONFORMANCE_CASES", 5),
        number("CONFORMANCE_SEED", 0),
    );
}
