//! A failure is shrunk, printed as Rust that compiles, saved, and replayed first.

use dance_test::prelude::*;
use dance_test::{Exploration, sample_schema};

use crate::sabotaged;

/// Each file is what an exploration prints for its guest, so compiling this test compiles them.
macro_rules! printed {
    ($($name:ident: $guest:literal,)*) => {$(
        #[test]
        fn $name() {
            mod printed {
                include!(concat!("printed/", stringify!($name), ".rs"));
            }
            let report = Exploration::new(sabotaged($guest)).seed(1).stop_after(1).run().unwrap();
            let fixture = report.counterexample().unwrap().fixture().unwrap();
            assert_eq!(fixture, include_str!(concat!("printed/", stringify!($name), ".rs")));

            let play = |guest| play_dance_test_case(printed::fixture(), &with_sample(guest));
            play(Bootstrap::in_memory()).assert_passed();
            assert_eq!(play(sabotaged($guest)).verdict(), Verdict::Failed);
        }
    )*};
}

printed! {
    a_removal_is_printed: "a removal does nothing",
    a_rejection_is_printed: "a rejection loses its findings",
    a_refusal_is_printed: "a second delete succeeds",
    a_load_is_printed: "a load miscounts its links",
}

fn with_sample(bootstrap: Bootstrap) -> Bootstrap {
    bootstrap.with_package_files(sample_schema())
}

#[test]
fn a_failure_is_saved_with_its_seed_and_replayed_first() {
    let folder = tempfile::tempdir().unwrap();
    let explore = |bootstrap, seed| {
        let exploration = Exploration::new(bootstrap).seed(seed).cases(20);
        exploration.failures_in(folder.path()).run().unwrap()
    };
    let guest = || sabotaged("an inverse is lost");

    let first = explore(guest(), 7);
    let file = first.counterexample().unwrap().file().unwrap();
    assert!(std::fs::read_to_string(file).unwrap().contains("seed: 7"));

    let again = explore(guest(), 8);
    assert_eq!(
        (again.passed(), again.counterexample().unwrap().file()),
        (0, Some(file))
    );
    assert_eq!((again.played(), again.counterexamples().len()), (20, 1));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);

    let mended = explore(Bootstrap::in_memory(), 8);
    assert_eq!((mended.replayed(), mended.passed()), (1, 20));
    let suite = Suite::new(with_sample(Bootstrap::in_memory()));
    suite.case_files(folder.path()).run().assert_passed();
}

#[test]
fn a_failure_that_cannot_be_saved_is_still_told() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("failures");
    let blocked = folder.clone();
    let block = move |_: &dance_test::CaseEvent| std::fs::write(&blocked, "").unwrap();
    let exploration = Exploration::new(sabotaged("a root is not listed").on_event(block));
    let report = exploration.stop_after(1).failures_in(folder).run().unwrap();
    assert_eq!(report.counterexample().unwrap().file(), None);
    assert!(
        report.to_string().contains("the failure was not saved"),
        "{report}"
    );
}

#[test]
#[should_panic(expected = "failed in 1 way")]
fn assert_passed_fails_on_a_counterexample() {
    let report = Exploration::new(sabotaged("a root is not listed"))
        .cases(2)
        .run();
    report.unwrap().assert_passed();
}
