//! The ledger's counts, and the states of its tokens.

use dance_test::prelude::ExpectedCommitStatus::{Complete, Incomplete, Rejected};
use dance_test::prelude::*;
use holon_cases::steps::TestHolonState::*;
use holon_cases::steps::{DanceTestStep, SnapshotId, TestHolonState};
use serde_json::json;

use crate::loads::{add_load_set, hand_built_set};
use crate::support::*;

/// Transient, staged, and saved with the space.
fn counts(init: &TestCaseInit) -> [i64; 3] {
    let ledger = &init.fixture_holons;
    [
        ledger.count_transient(),
        ledger.count_staged(),
        ledger.count_saved(),
    ]
    .map(|it| it.0)
}

fn states(token: &TestReference) -> [TestHolonState; 2] {
    [token.source.state, token.expected.state]
}

/// The holon's state, as a step that must fail finds it.
fn state_now(init: &mut TestCaseInit, token: &TestReference) -> TestHolonState {
    let (mut case, mut ledger) = (init.test_case.clone(), init.fixture_holons.clone());
    let error = Some(HolonErrorKind::Misc);
    let token = case.add_stage_holon_step(&mut ledger, token.clone(), error, None);
    token.unwrap().source.state
}

/// Plans the steps, and shows that the space counts what the ledger does.
#[track_caller]
fn counts_as_the_space(saved: i64, steps: impl FnOnce(&mut TestCaseInit) -> Planned) {
    let case = with_adders(|init| {
        steps(init)?;
        assert_eq!(counts(init)[2], saved);
        init.test_case
            .add_ensure_database_count_step(MapInteger(saved), None)
    });
    play_dance_test_case(case, &honest()).assert_passed();
}

fn add_update(init: &mut TestCaseInit, holon: &TestReference) -> Planned<TestReference> {
    add!(init.add_stage_new_version_step(holon.clone(), None, MapInteger(1), None))
}

fn saved_tokens(case: &DancesTestCase) -> Vec<[TestHolonState; 2]> {
    match case.steps.last() {
        Some(DanceTestStep::Commit { saved_tokens, .. }) => {
            saved_tokens.iter().map(states).collect()
        }
        other => panic!("not a commit: {other:?}"),
    }
}

#[test]
fn counts_and_states_follow_a_holon_through_its_life() {
    counts_as_the_space(2, |init| {
        assert_eq!(counts(init), [0, 0, 1]);
        let idea = add_transient(init, "Notes")?;
        assert_eq!(
            (states(&idea), counts(init)),
            ([Transient, Transient], [1, 0, 1])
        );
        let notes = add!(init.add_stage_holon_step(idea.clone(), None))?;
        assert_eq!(states(&notes), [Transient, Staged]);
        let copy = add!(init.add_stage_new_from_clone_step(notes.clone(), "Copy".into(), None))?;
        let scrap = add_staged(init, "Scrap")?;
        assert_eq!((states(&copy), counts(init)), ([Staged, Staged], [2, 3, 1]));
        let scrap = add!(init.add_abandon_staged_changes_step(scrap, None))?;
        assert_eq!(
            (states(&scrap), counts(init)),
            ([Staged, Abandoned], [2, 2, 1])
        );

        add!(init.add_commit_step(Complete, None))?;
        assert_eq!(saved_tokens(&init.test_case), [[Staged, Saved]; 2]);
        assert_eq!(counts(init), [2, 0, 3]);
        init.test_case.add_begin_transaction_step(None, None)?;
        let found = add_lookup(init, "Notes")?;
        add!(init.add_delete_holon_step(copy.clone(), None))?;
        let now = [&idea, &notes, &found, &scrap, &copy].map(|it| state_now(init, it));
        assert_eq!(now, [Transient, Saved, SavedLookup, Abandoned, Deleted]);
        Ok(())
    });
}

#[test]
fn updates_and_lookups_add_no_lineage() {
    counts_as_the_space(2, |init| {
        let mut notes = add_described(init, "Notes", "Book")?;
        for title in ["Second", "Third"] {
            add_save(init)?;
            let update = add_update(init, &notes)?;
            assert_eq!(states(&update), [Saved, Staged]);
            let title = properties(&[("Title", title.to_base_value())]);
            notes = add!(init.add_with_properties_step(update, title, None))?;
        }
        add_save(init)
    });
}

#[test]
fn a_delete_by_key_counts_after_changes_of_links_alone() {
    counts_as_the_space(3, |init| {
        let notes = add_described(init, "Notes", "Book")?;
        for key in ["Taylor", "Murray"] {
            add_save(init)?;
            let (update, house) = (
                add_update(init, &notes)?,
                add_described(init, key, "Publisher")?,
            );
            let name = "PublishedBy".to_relationship_name();
            add!(init.add_add_related_holons_step(update, name, vec![house], None))?;
        }
        add_save(init)?;
        let found = add_lookup(init, "Notes")?;
        add!(init.add_delete_holon_step(found, None))
    });
}

#[test]
fn a_commit_saves_only_what_it_can() {
    counts_as_the_space(2, |init| {
        add_staged(init, "Left behind")?;
        init.test_case.add_begin_transaction_step(None, None)?;
        let beagle = add_described(init, "Beagle", "Ship")?;
        add!(init.add_commit_step(Rejected, None))?;
        assert_eq!(
            (saved_tokens(&init.test_case).len(), counts(init)[2]),
            (0, 1)
        );
        add!(init.add_abandon_staged_changes_step(beagle, None))?;
        let tome = add_staged(init, "Tome")?;
        let text = properties(&[("Text", "a".repeat(16_385).to_base_value())]);
        add!(init.add_with_properties_step(tome.clone(), text, None))?;
        add_staged(init, "Notes")?;
        add!(init.add_commit_step(Incomplete, None))?;
        assert_eq!(
            (saved_tokens(&init.test_case).len(), state_now(init, &tome)),
            (1, Staged)
        );
        Ok(())
    });
}

#[test]
fn a_load_commits_staged_holons_unless_it_is_refused() -> Planned {
    use ExpectedLoadStatus as Status;
    for (status, expected) in [(Status::Complete, Saved), (Status::Skipped, Staged)] {
        let init = &mut TestCaseInit::new("a case", "");
        let by_files = add_staged(init, "By files")?;
        let load = ExpectedLoad::default().status(status);
        init.test_case
            .add_load_files_step(ContentSet::default(), load, None, None)?;
        assert_eq!(state_now(init, &by_files), expected);

        init.test_case.add_begin_transaction_step(None, None)?;
        let by_set = add_staged(init, "By a set")?;
        add_load_set(init, &hand_built_set(&init.fixture_context), status)?;
        assert_eq!(state_now(init, &by_set), expected);
    }
    Ok(())
}

#[test]
fn every_snapshot_leads_to_its_holons_last() -> Planned {
    let init = &mut TestCaseInit::new("a case", "");
    let (first, other) = (add_staged(init, "Notes")?, add_staged(init, "Other")?);
    let second = add!(init.add_with_properties_step(first.clone(), PropertyMap::new(), None))?;
    let third = add!(init.add_with_properties_step(first.clone(), PropertyMap::new(), None))?;
    let before = counts(init);
    let error = Some(HolonErrorKind::Misc);
    let failed = add!(init.add_abandon_staged_changes_step(first.clone(), error))?;
    add!(init.add_stage_new_from_clone_step(first.clone(), "Copy".into(), error))?;
    assert_eq!(counts(init), before);
    init.test_case
        .finalize(&init.fixture_context, &init.fixture_holons)?;

    let id = |token: &TestReference| token.expected.id;
    assert_eq!(third.source.id, id(&second));
    let index = &init.test_case.test_session_state.fixture_head_index;
    let index: Vec<Option<SnapshotId>> = serde_json::from_value(json!(index)).unwrap();
    let head_of = |it| index[json!(id(it)).as_u64().unwrap() as usize];
    let heads = [&first, &second, &third, &other, &failed].map(head_of);
    let last = Some(id(&third));
    assert_eq!(heads, [last, last, last, Some(id(&other)), None]);
    Ok(())
}

#[test]
fn bindings_keep_the_last_token_of_a_label() -> Planned {
    let init = &mut TestCaseInit::new("a case", "");
    let [first, second] = [add_staged(init, "First")?, add_staged(init, "Second")?];
    let (bindings, label) = (&mut init.fixture_bindings, MapString::from("book"));
    bindings.insert_token(label.clone(), first);
    bindings.insert_token(label.clone(), second.clone());
    assert_eq!(bindings.get_token(&label), Some(&second));
    assert_eq!(bindings.relationship_by_name(&label), None);
    bindings.set_relationship_name(label.clone(), "Cites".to_relationship_name());
    assert_eq!(
        bindings.relationship_by_name(&label).unwrap().as_str(),
        "Cites"
    );
    Ok(())
}
