//! Set-up that several fixtures share.

use std::collections::BTreeMap;
use std::sync::Arc;

use dance_test::prelude::*;

pub fn setup_undescribed_book_people_publisher_steps_with_context<'a>(
    fixture_context: &Arc<TransactionContext>,
    test_case: &mut DancesTestCase,
    fixture_holons: &mut FixtureHolons,
    bindings: &'a mut FixtureBindings,
) -> Result<&'a mut FixtureBindings, HolonError> {
    for (label, key, property) in [
        ("Book", BOOK_KEY, "title"),
        ("Person1", PERSON_1_KEY, "name"),
        ("Person2", PERSON_2_KEY, "name"),
        ("Publisher", PUBLISHER_KEY, "name"),
    ] {
        let transient = new_holon(
            fixture_context,
            test_case,
            fixture_holons,
            key,
            one_property(property, key),
        )?;
        let staged = test_case.add_stage_holon_step(fixture_holons, transient, None, None)?;
        bindings.insert_token(MapString(label.to_string()), staged);
    }
    Ok(bindings)
}

pub fn setup_undescribed_book_author_steps_with_context<'a>(
    fixture_context: &Arc<TransactionContext>,
    test_case: &mut DancesTestCase,
    fixture_holons: &mut FixtureHolons,
    bindings: &'a mut FixtureBindings,
) -> Result<&'a mut FixtureBindings, HolonError> {
    setup_undescribed_book_people_publisher_steps_with_context(
        fixture_context,
        test_case,
        fixture_holons,
        bindings,
    )?;
    let name = BOOK_TO_PERSON_RELATIONSHIP.to_relationship_name();
    bindings.set_relationship_name(MapString("BOOK_TO_PERSON".to_string()), name.clone());
    let authors = vec![bound(bindings, "Person1"), bound(bindings, "Person2")];
    let book = bound(bindings, "Book");
    test_case.add_add_related_holons_step(fixture_holons, book, name, authors, None, None)?;
    Ok(bindings)
}

pub fn new_holon(
    fixture_context: &Arc<TransactionContext>,
    test_case: &mut DancesTestCase,
    fixture_holons: &mut FixtureHolons,
    key: &str,
    properties: PropertyMap,
) -> Result<TestReference, HolonError> {
    let key = Some(MapString(key.to_string()));
    let source = fixture_context.mutation().new_holon(key.clone())?;
    test_case.add_new_holon_step(fixture_holons, source, properties, key, None, None)
}

pub fn look_up(
    fixture_context: &Arc<TransactionContext>,
    test_case: &mut DancesTestCase,
    fixture_holons: &mut FixtureHolons,
    key: &str,
) -> Result<TestReference, HolonError> {
    let key = MapString(key.to_string());
    let stub = fixture_context.mutation().new_holon(Some(key.clone()))?;
    test_case.add_lookup_saved_holon_by_key_step(fixture_holons, stub, key, None, None)
}

/// Commits, checks the count both as `count` and as the ledger has it, and begins again.
#[track_caller]
pub fn commit_and_count(
    test_case: &mut DancesTestCase,
    fixture_holons: &mut FixtureHolons,
    count: i64,
) -> Result<(), HolonError> {
    test_case.add_commit_step(fixture_holons, ExpectedCommitStatus::Complete, None, None)?;
    assert_eq!(fixture_holons.count_saved(), MapInteger(count));
    test_case.add_ensure_database_count_step(MapInteger(count), None)?;
    test_case.add_match_saved_content_step()?;
    test_case.add_begin_transaction_step(None, None)
}

pub fn bound(bindings: &FixtureBindings, label: &str) -> TestReference {
    let token = bindings.get_token(&MapString(label.to_string()));
    token.expect("the set-up binds this label").clone()
}

pub fn one_property(name: &str, value: impl ToBaseValue) -> PropertyMap {
    BTreeMap::from([(name.to_property_name(), value.to_base_value())])
}
