//! Whole reports, as a person reads them. The fixtures' line numbers are in the snapshots.

use dance_test::prelude::*;
use insta::assert_snapshot;

use crate::support::*;

fn text(fixture: impl FnOnce(&Dance)) -> String {
    play_on(&honest(), fixture)
        .with_rerun("cargo test it")
        .to_string()
}

#[test]
fn a_wrong_count() {
    assert_snapshot!(text(|d| {
        d.stage("Notes");
        d.commit();
        d.expect_count(3);
    }));
}

#[test]
fn a_wrong_property() {
    assert_snapshot!(text(|d| {
        let notes = d.stage("Notes").with("Title", "Sketch");
        d.expect(&notes).has("Key", "Notes").has("Title", "Notes");
    }));
}

#[test]
fn a_wrong_expected_error() {
    assert_snapshot!(text(|d| {
        let notes = book(d, "Notes").with("Title", "Notes");
        save(d);
        d.print_saved();
        d.delete(&notes);
        d.delete(&notes).fails_with(HolonErrorKind::NotAccessible);
    }));
}

#[test]
fn an_authors_text_stays_text() {
    let report = play_dance_test_case(
        Dance::plan("red \u{1b}[31m\nname", |d| {
            let odd = d
                .stage("鍵\u{1b}[2J\r\u{202e}\u{2028}")
                .with("Text", "\u{7}\n");
            d.expect(&odd).has("Text", "");
        }),
        &honest(),
    );
    assert_snapshot!(report.with_rerun("cargo test \u{1b}"));
}

#[test]
fn a_pass() {
    assert_eq!(
        text(|d| d.expect_count(1)),
        "\"a case\" passed on the memory lane, in 1 step"
    );
    let twice = |d: &Dance| (0..2).for_each(|_| d.expect_count(1));
    assert!(text(twice).ends_with("in 2 steps"));
}

#[test]
fn a_failed_assertion_names_the_core() {
    let report = play_on(&honest(), |d| d.expect_count(2));
    let panic = std::panic::catch_unwind(|| report.assert_passed()).unwrap_err();
    let core = format!("\n   on {}", report.core().unwrap());
    assert!(panic.downcast_ref::<String>().unwrap().ends_with(&core));
}

#[test]
fn a_suite_as_main_names_the_core() {
    let Some(said) = in_own_process(&[]) else {
        // The process was told to run the test of this name.
        let name = std::thread::current().name().unwrap().to_owned();
        let case = || Dance::plan("a case", |d| d.expect_count(1));
        let code = Suite::new(honest()).case(name, case).main();
        return assert_eq!(code, std::process::ExitCode::SUCCESS);
    };
    assert!(said.contains("the cases ran on the bundled Core"), "{said}");
}

#[test]
fn a_suite_tells_of_a_set_up_file_that_nothing_uses() {
    let Some(said) = in_own_process(&[]) else {
        let folder = tempfile::tempdir().unwrap();
        let write = |name, text| std::fs::write(folder.path().join(name), text).unwrap();
        write("idle.yaml", "{version: 1, setup: {stage: Ada}}");
        write(
            "a.yaml",
            "{version: 1, cases: {name: a, steps: {expect_count: 1}}}",
        );
        let suite = Suite::new(honest()).case_files(folder.path());
        return suite.run().assert_passed();
    };
    assert!(said.contains("no case file uses"), "{said}");
    assert!(said.contains("idle.yaml"), "{said}");
}

#[test]
fn the_excerpt_points_at_the_column_or_is_left_out() {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("case.txt");
    let long = format!("{}here{}", ".".repeat(200), ".".repeat(200));
    std::fs::write(&path, format!("\u{feff}\t鍵 here\r\n{long}\n")).unwrap();
    let file = path.to_str().unwrap();
    let texts = [(1, 4), (2, 201), (3, 1), (0, 0)].map(|(line, column)| {
        let failure = Failure::new("why").at(Origin::new(file, line, column));
        CaseReport::unplayed("a case", failure)
            .to_string()
            .replace(file, "FILE")
    });
    assert_snapshot!(texts.join("\n\n"));
}

#[test]
fn the_graph_shows_what_the_case_left() {
    let report = play_on(&honest().with_graph(), |d| {
        let [b, a, scrap] = ["B", "A", "Scrap"].map(|key| book(d, key));
        let authors = [person(d, "Grace"), person(d, "Ada")];
        let notes = book(d, "Notes")
            .relate("Cites", [&b, &a])
            .relate("AuthoredBy", &authors);
        save(d);
        d.update(&notes)
            .with("Title", "Notes")
            .unrelate("Cites", [&b, &a]);
        d.delete(&scrap);
        d.commit();
    });
    report.assert_passed();
    let holons = report.graph().unwrap().holons.iter();
    let lines = holons.map(|holon| serde_json::to_string(holon).unwrap());
    assert_snapshot!(Vec::from_iter(lines).join("\n"));
}
