//! A package that declares order, bounds on inverses, `Block` and `Cascade`.

use dance_test::prelude::*;
use dance_test::{Exploration, Move, check_packages};

const THEATRE: &str = "tests/exploration/theatre";

fn bootstrap() -> Bootstrap {
    Bootstrap::in_memory().with_package(THEATRE)
}

#[test]
fn its_written_cases_pass() {
    let packages = check_packages([THEATRE], &Bootstrap::in_memory());
    let report = packages[0].suite().run();
    report.assert_passed();
    assert_eq!(report.reports().len(), 31);
    for case in report.reports() {
        let mut places = case.warnings().iter().flat_map(|it| &it.origin);
        assert!(
            !places.any(|it| it.file.ends_with("removal.yaml")),
            "{case}"
        );
    }
}

#[test]
fn the_model_and_the_runtime_agree_on_it() {
    let report = Exploration::new(bootstrap())
        .cases(60)
        .steps(60)
        .weight(Move::Update, 40)
        .weight(Move::Delete, 15)
        .run()
        .unwrap();
    report.assert_passed();
    let reached = report.reached();
    assert!(
        reached.outcomes.contains_key("holon GraphOnly"),
        "{reached}"
    );
}

struct Saved {
    hall: PlannedHolon,
    actor: PlannedHolon,
    show: PlannedHolon,
}

/// Whether Bob's part is refused as a race with what Alice has just committed.
fn races(alice: impl FnOnce(&Dance, &Saved), bob: impl FnOnce(&Dance, &Saved)) -> bool {
    let case = Dance::plan("two agents", |d| {
        d.agents(["alice", "bob"]);
        let hall = d.stage("Globe").described_by("Hall.HolonType");
        let actor = d.stage("Ann").described_by("Actor.HolonType");
        let show = d
            .stage("Lear")
            .described_by("Show.HolonType")
            .relate("Books", [&hall]);
        d.commit();
        d.await_agreement();
        d.begin();
        let saved = Saved { hall, actor, show };
        alice(d, &saved);
        d.commit();
        d.act_as("bob");
        bob(d, &saved);
    });
    let report = play_dance_test_case(case, &bootstrap());
    let is_race = report.to_string().contains("a race");
    assert!(
        is_race || report.verdict() == Verdict::NeedsConductor,
        "{report}"
    );
    is_race
}

#[test]
fn a_delete_races_with_a_link_that_would_block_it_and_with_no_other() {
    let cast = |d: &Dance, it: &Saved| {
        let scene = d.stage("Storm").described_by("Scene.HolonType");
        d.update(&it.show)
            .relate("Runs", [scene.relate("Casts", [&it.actor])]);
    };
    let bring = |d: &Dance, it: &Saved| {
        d.stage("Bo")
            .described_by("Actor.HolonType")
            .relate("Brings", [&it.actor]);
    };
    let delete = |d: &Dance, it: &Saved| {
        d.delete(&it.actor);
    };
    assert!(races(cast, delete));
    assert!(!races(bring, delete));
}

#[test]
fn a_commit_races_with_a_new_version_that_frees_its_place() {
    let release = |d: &Dance, it: &Saved| {
        d.update(&it.show)
            .with("Blurb", "off")
            .unrelate("Books", [&it.hall]);
    };
    let book = |d: &Dance, it: &Saved| {
        d.stage("Faust")
            .described_by("Show.HolonType")
            .relate("Books", [&it.hall]);
        d.commit();
    };
    assert!(races(release, book));
}
