//! Slips in Rust fixtures.

use dance_test::prelude::*;

use super::{assert_clean, words};
use crate::support::{add, add_lookup, add_staged, book, honest, play_on, properties, with_adders};

#[test]
fn a_slip_names_its_line_and_fails_a_strict_run_unless_it_is_allowed() {
    let line = line!() + 2;
    let forgetful = |d: &Dance| {
        let notes = (0..3).map(|number| d.stage(format!("Notes {number}")));
        notes.for_each(drop);
        d.commit();
    };
    let report = play_on(&honest(), forgetful);
    assert_eq!(report.verdict(), Verdict::Passed, "{report}");
    let [warning] = report.warnings() else {
        panic!("{report}");
    };
    let origin = warning.origin.as_ref().unwrap();
    assert_eq!((warning.step, origin.line), (Some(2), line));
    assert!(words(warning).contains("`allow(Slip::Untyped)`"));

    let strict = honest().strict();
    let allowing = |slip| {
        play_on(&strict, |d| {
            d.allow(slip);
            forgetful(d);
        })
    };
    assert_eq!(allowing(Slip::NoEffect).verdict(), Verdict::Failed);
    assert_clean(&allowing(Slip::Untyped));
    assert_clean(&play_on(&Bootstrap::in_memory().strict(), forgetful));
}

#[test]
fn a_stored_case_keeps_what_it_allows() {
    let mut case = Dance::plan("a case", |d| drop(d.expect(book(d, "A")).lacks("Title"))).unwrap();
    let report = play_dance_test_case(case.clone(), &honest());
    assert_eq!(report.warnings().len(), 1);
    case.allow(Slip::Uncommitted);
    let stored = serde_json::to_string(&case).unwrap();
    let case: DancesTestCase = serde_json::from_str(&stored).unwrap();
    assert_clean(&play_dance_test_case(case, &honest()));
}

#[test]
fn adders_that_are_given_nothing_to_do_or_check() {
    let case = with_adders(|init| {
        let (tern, ship) = (
            add_staged(init, "Tern")?,
            add_lookup(init, "Ship.HolonType")?,
        );
        let values = properties(&[
            ("Seaworthy", false.to_base_value()),
            ("CallSign", "TRN".to_base_value()),
        ]);
        add!(init.add_with_properties_step(tern.clone(), values, None))?;
        add!(init.add_with_properties_step(tern.clone(), PropertyMap::new(), None))?;
        add!(init.add_remove_properties_step(tern.clone(), PropertyMap::new(), None))?;
        let defaults = properties(&[("Seaworthy", true.to_base_value())]);
        add!(init.add_with_descriptor_step(tern, ship, defaults, None))?;
        add!(init.add_commit_step(ExpectedCommitStatus::Complete, None))
    });
    let report = play_dance_test_case(case, &honest());
    let told = report
        .warnings()
        .iter()
        .map(|it| (it.step.unwrap(), it.message.as_deref().unwrap()));
    assert_eq!(
        Vec::from_iter(told),
        [
            (5, "this edit lists no property, so it changes nothing"),
            (6, "this edit lists no property, so it changes nothing"),
            (7, "Seaworthy is already set, so its default is not checked"),
        ]
    );
}

#[test]
fn a_misspelling_is_doubted_after_a_step_that_may_have_written_anything() {
    fn save_a_stranger(step: &StepContext) -> Result<(), Box<Failure>> {
        let context = step.runtime().context();
        let stranger = context.mutation().new_holon(Some("Stranger".into()))?;
        context.mutation().stage_new_holon(stranger)?;
        Ok(context.commit().map(drop)?)
    }
    let bootstrap = honest().with_step("save", save_a_stranger);
    let gone = |key| {
        play_on(&bootstrap, |d| {
            d.custom("save", (), &[]);
            d.expect(key).gone();
        })
    };
    assert_clean(&gone("Nobody"));
    let report = gone("Bok.HolonType");
    assert!(words(&report.warnings()[0]).contains("did you mean \"Book.HolonType\""));
}
