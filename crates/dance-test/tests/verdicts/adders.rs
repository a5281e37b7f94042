//! A failing control for each thing that only the adders can state.

use dance_test::prelude::ExpectedCommitStatus::{Complete, Incomplete, Rejected};
use dance_test::prelude::HolonErrorKind::{
    DuplicateError, InvalidHolonReference, MissingDescribedBy,
};
use dance_test::prelude::*;
use insta::assert_snapshot;

use crate::sabotage::catalogue;
use crate::support::*;

fn add_saved(init: &mut TestCaseInit, key: Option<&str>) -> Planned<TestReference> {
    let source = init.fixture_context.mutation().new_holon(None)?;
    let holon =
        add!(init.add_new_holon_step(source, PropertyMap::new(), key.map(Into::into), None))?;
    let holon = add!(init.add_stage_holon_step(holon, None))?;
    add_save(init)?;
    Ok(holon)
}

#[test]
fn updates() {
    let mut all = Controls::new();
    for (label, key) in [
        ("version_count", Some("Notes")),
        ("version_count, keyless", None),
    ] {
        all.add_steps(label, |init, t| {
            let holon = add_saved(init, key)?;
            add_staged(init, "Other")?;
            add_staged_keyless(init)?;
            add!(init.add_stage_new_version_step(holon, None, MapInteger(t.pick(1, 2)), None))
                .map(drop)
        });
    }
    all.add_steps("version_count, with an expected error", |init, t| {
        let (holon, error) = (add_staged(init, "Notes")?, Some(InvalidHolonReference));
        add_staged(init, "Other")?;
        add_staged(init, "Another")?;
        add!(init.add_stage_new_version_step(holon, error, MapInteger(t.pick(1, 0)), None))
            .map(drop)
    });
    for (label, key) in [
        ("a staging error that does not come", Some("Notes")),
        ("the same, keyless", None),
    ] {
        all.add_steps(label, |init, t| {
            let (holon, error) = (add_saved(init, key)?, t.pick(None, Some(DuplicateError)));
            add!(init.add_stage_new_version_step(holon, None, MapInteger(1), error)).map(drop)
        });
    }
    all.add_steps("a staging error that stays unstated", |init, t| {
        let (holon, error) = (
            add_saved(init, Some("Notes"))?,
            t.pick(Some(DuplicateError), None),
        );
        add!(init.add_stage_new_version_step(holon.clone(), None, MapInteger(1), None))?;
        add!(init.add_stage_new_version_step(holon, None, MapInteger(2), error)).map(drop)
    });
    assert_snapshot!(all);
}

fn add_staged_keyless(init: &mut TestCaseInit) -> Planned {
    let source = init.fixture_context.mutation().new_holon(None)?;
    let holon = add!(init.add_new_holon_step(source, PropertyMap::new(), None, None))?;
    add!(init.add_stage_holon_step(holon, None)).map(drop)
}

#[test]
fn commits_and_defaults() {
    let mut all = Controls::new();
    all.add_steps("expected_defaults", |init, t| {
        let (beagle, kind) = (
            add_staged(init, "Beagle")?,
            add_lookup(init, "Ship.HolonType")?,
        );
        let defaults = properties(&[("Seaworthy", t.pick(true, false).to_base_value())]);
        add!(init.add_with_descriptor_step(beagle, kind, defaults, None)).map(drop)
    });
    all.add_steps("the status", |init, t| {
        add!(init.add_commit_step(t.pick(Complete, Rejected), None))
    });
    all.add_steps("a retry participant's errors", |init, t| {
        let (notes, ada) = (add_staged(init, "Notes")?, add_staged(init, "Ada")?);
        let name = "AuthoredBy".to_relationship_name();
        add!(init.add_add_related_holons_step(notes.clone(), name, vec![ada], None))?;
        add!(init.add_commit_step(Incomplete, None))?;
        let errors = t.pick(vec![MissingDescribedBy], Vec::new());
        let retried = vec![ExpectedRetryParticipant::new(notes).with_expected_new_errors(errors)];
        add!(init.add_commit_step_with_dispositions(Incomplete, Vec::new(), retried, None))
    });
    let reject = |init: &mut TestCaseInit| {
        let beagle = add_described(init, "Beagle", "Ship")?;
        add!(init.add_commit_step(Rejected, None))?;
        let finding = ExpectedFinding::new(Rule::RequiredPropertyPresence);
        Planned::Ok(ExpectedRejectedHolon::new(beagle, [finding]))
    };
    let verify = |init: &mut TestCaseInit, holon, count| {
        init.test_case
            .add_verify_commit_rejection_step(vec![holon], MapInteger(count), None)
    };
    all.add_steps("the violation count", |init, t| {
        let beagle = reject(init)?;
        verify(init, beagle, t.pick(1, 2))
    });
    all.add_steps("the validation state", |init, t| {
        let mut beagle = reject(init)?;
        beagle.validation_state = t.pick(ValidationState::Invalid, ValidationState::Validated);
        verify(init, beagle, 1)
    });
    all.add_steps("findings of an earlier transaction", |init, t| {
        let beagle = reject(init)?;
        if t.is_wrong {
            init.test_case.add_begin_transaction_step(None, None)?;
        }
        verify(init, beagle, 1)
    });
    all.add_steps("findings after a later commit", |init, t| {
        let beagle = reject(init)?;
        if t.is_wrong {
            add!(init.add_abandon_staged_changes_step(beagle.token.clone(), None))?;
            add!(init.add_commit_step(Complete, None))?;
        }
        verify(init, beagle, 1)
    });
    all.add_steps("an error from beginning", |init, t| {
        init.test_case
            .add_begin_transaction_step(t.pick(None, Some(DuplicateError)), None)
    });
    assert_snapshot!(all);
}

#[test]
fn graphs() {
    use EdgePresence::{Absent, Contains, ExactlyOnce};
    type Claim = fn(ExpectedPersistedGraph, &TestReference, Twist) -> ExpectedPersistedGraph;
    fn later(first: &TestReference, generation: u32) -> PersistedSubject {
        let of = Box::new(first.into());
        PersistedSubject::Successor { of, generation }
    }
    let claims: [(&str, Claim); 9] = [
        ("enumerated", |it, first, t| {
            it.enumerated(later(first, t.pick(0, 1)))
        }),
        ("absent", |it, _, t| it.absent(t.pick("Unsaved", "Ada"))),
        ("property", |it, first, t| {
            it.property(later(first, t.pick(1, 0)), "Title", "Second")
        }),
        ("a successor too many", |it, first, t| {
            it.property(later(first, t.pick(1, 2)), "Title", "Second")
        }),
        ("edge", |it, first, t| {
            it.edge(first, "AuthoredBy", t.pick("Ada", "Notes"), Contains)
        }),
        ("edge_with_inverse", |it, first, t| {
            it.edge_with_inverse(
                first,
                "AuthoredBy",
                "Ada",
                t.pick("AuthorOf", "CitedBy"),
                ExactlyOnce,
            )
        }),
        ("every difference is listed", |it, first, t| {
            it.edge_with_inverse(
                first,
                "AuthoredBy",
                "Ada",
                "AuthorOf",
                t.pick(Contains, Absent),
            )
        }),
        ("relationship", |it, first, t| {
            it.relationship(
                "Ada",
                "AuthorOf",
                (0..t.pick(2, 1)).map(|it| later(first, it)),
            )
        }),
        ("lineage", |it, first, t| match t.is_wrong {
            false => it.lineage("Notes", [first.into()], []),
            true => it.lineage("Notes", [], [first.into()]),
        }),
    ];
    let mut all = Controls::new();
    for (label, claim) in claims {
        all.add_steps(label, |init, t| {
            let (ada, first) = (
                add_described(init, "Ada", "Person")?,
                add_described(init, "Notes", "Book")?,
            );
            let name = "AuthoredBy".to_relationship_name();
            add!(init.add_add_related_holons_step(first.clone(), name, vec![ada], None))?;
            add_save(init)?;
            let second =
                add!(init.add_stage_new_version_step(first.clone(), None, MapInteger(1), None))?;
            let title = properties(&[("Title", "Second".to_base_value())]);
            add!(init.add_with_properties_step(second, title, None))?;
            add_save(init)?;
            add_staged(init, "Unsaved")?;
            let expected = claim(ExpectedPersistedGraph::default(), &first, t);
            init.test_case
                .add_verify_persisted_graph_step(&init.fixture_holons, expected, None)
        });
    }
    assert_snapshot!(all);
}

#[test]
fn matching_saved_content_reads_the_space() {
    let case = with_adders(|init| {
        add_saved(init, Some("Notes"))?;
        init.test_case.add_match_saved_content_step()
    });
    play_dance_test_case(case.clone(), &honest()).assert_passed();
    let guest = catalogue()
        .into_iter()
        .find(|it| it.name == "a root gains a property");
    let report = play_dance_test_case(case, &(guest.unwrap().apply)(honest()));
    assert_snapshot!(cause(&report), @r"
    step 5: match the saved content
    Notes.Extra: expected not set, found 1
    ");
}

#[test]
fn an_edit_of_no_properties_leaves_an_update_untouched() {
    let case = with_adders(|init| {
        let notes = add_saved(init, Some("Notes"))?;
        let notes = add!(init.add_stage_new_version_step(notes, None, MapInteger(1), None))?;
        let notes = add!(init.add_with_properties_step(notes, PropertyMap::new(), None))?;
        let notes = add!(init.add_remove_properties_step(notes, PropertyMap::new(), None))?;
        let stated = vec![ExpectedCommitCandidate::new(
            notes,
            ExpectedDisposition::NoAction,
        )];
        add!(init.add_commit_step_with_dispositions(Complete, stated, Vec::new(), None))
    });
    play_dance_test_case(case, &honest()).assert_passed();
}
