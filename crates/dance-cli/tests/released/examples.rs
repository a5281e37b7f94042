//! The examples of that release's README and tutorial.

use dance_test::prelude::*;
use rstest::rstest;

fn a_holon_is_saved() -> Result<DancesTestCase, HolonError> {
    Dance::plan("a holon is saved", |d| {
        let notes = d.stage("Notes").with("Title", "Notes on the Engine");
        d.commit();
        d.expect(&notes).has("Title", "Notes on the Engine");
    })
}

#[rstest]
#[case::in_memory(a_holon_is_saved(), Bootstrap::in_memory())]
#[case::from_env(a_holon_is_saved(), Bootstrap::from_env())]
#[tokio::test(flavor = "multi_thread")]
async fn a_first_case(#[case] input: Result<DancesTestCase, HolonError>, #[case] on: Bootstrap) {
    run_dance_test_case(input, &on).await.assert_passed();
}

fn a_book_and_its_author(d: &Dance) -> (PlannedHolon, PlannedHolon) {
    let ada = d
        .stage("Ada")
        .described_by("Person.HolonType")
        .with("Name", "Ada");
    let notes = d.stage("Notes").described_by("Book.HolonType");
    (notes.relate("AuthoredBy", [&ada]), ada)
}

fn library() -> Bootstrap {
    Bootstrap::in_memory().with_package("../../tests/sweetests/schemas/library")
}

#[test]
fn types_and_relationships() {
    let inverses = Dance::plan("authors see their books", |d| {
        let (notes, ada) = a_book_and_its_author(d);
        d.commit();
        d.expect(&ada).related("AuthorOf", [&notes]);
    });

    let validation = Dance::plan("a title is text", |d| {
        let (notes, _) = a_book_and_its_author(d);
        notes.with("Title", 1843);
        d.commit()
            .rejects_at(&notes, Rule::BaseValueKindMatchesString, "Title");

        notes.with("Title", "Notes");
        d.commit();
    });

    let lineage = Dance::plan("a book is revised, then deleted", |d| {
        let (notes, _) = a_book_and_its_author(d);
        d.commit();

        d.begin();
        let revised = d.update(&notes).with("Title", "Notes, revised");
        d.commit();
        d.expect(&revised).related("Predecessor", [&notes]);

        d.begin();
        d.delete(&revised);
        d.delete(&notes).fails_with(HolonErrorKind::HolonNotFound);
        d.expect_saved();
    });

    for case in [inverses, validation, lineage] {
        play_dance_test_case(case, &library()).assert_passed();
    }
}

#[test]
fn when_a_case_fails() {
    let case = Dance::plan("authors see their books", |d| {
        let ada = d
            .stage("Ada")
            .described_by("Person.HolonType")
            .with("Name", "Ada");
        let notes = d.stage("Notes").described_by("Book.HolonType");
        d.commit();
        d.expect(&ada).related("AuthorOf", [&notes]);
    });
    let report = play_dance_test_case(case, &library());
    assert_eq!(report.verdict(), Verdict::Failed);
    assert!(report.to_string().contains("Ada's AuthorOf"), "{report}");
}
