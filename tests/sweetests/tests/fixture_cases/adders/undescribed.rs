//! Holons with no descriptor.

use dance_test::prelude::*;

use super::setup::*;

pub fn simple_create_holon_fixture() -> Result<DancesTestCase, HolonError> {
    let TestCaseInit {
        mut test_case,
        fixture_context,
        mut fixture_holons,
        fixture_bindings: _,
    } = TestCaseInit::new(
        "create a holon",
        "An undescribed book is saved as it was staged.",
    );
    test_case.allow(Slip::Untyped);
    test_case.add_ensure_database_count_step(
        fixture_holons.count_saved(),
        Some(ENSURE_DB_EMPTY.to_string()),
    )?;

    let key = MapString(BOOK_KEY.to_string());
    let mut source = fixture_context.mutation().new_holon(Some(key.clone()))?;
    source
        .with_property_value("page count", 312)?
        .with_property_value(CorePropertyTypeName::Description, "A first edition")?;
    let properties = one_property("TITLE", BOOK_KEY);
    let book = test_case.add_new_holon_step(
        &mut fixture_holons,
        source,
        properties,
        Some(key),
        None,
        None,
    )?;
    test_case.add_stage_holon_step(&mut fixture_holons, book, None, None)?;
    test_case.add_commit_step(
        &mut fixture_holons,
        ExpectedCommitStatus::Complete,
        None,
        None,
    )?;

    test_case.add_ensure_database_count_step(MapInteger(2), None)?;
    test_case.add_match_saved_content_step()?;
    test_case.add_database_print_step()?;
    test_case.finalize(&fixture_context, &fixture_holons)?;
    Ok(test_case)
}

pub fn simple_add_remove_related_holons_fixture() -> Result<DancesTestCase, HolonError> {
    let TestCaseInit {
        mut test_case,
        fixture_context,
        mut fixture_holons,
        mut fixture_bindings,
    } = TestCaseInit::new(
        "add and remove related holons",
        "With no descriptor, the nodes are saved and the links are not.",
    );
    test_case.allow(Slip::Uncommitted);
    test_case.allow(Slip::Untyped);
    let (case, holons) = (&mut test_case, &mut fixture_holons);

    let editor = new_holon(&fixture_context, case, holons, "Editor", PropertyMap::new())?;
    let weekly = new_holon(&fixture_context, case, holons, "Weekly", PropertyMap::new())?;
    let monthly = new_holon(
        &fixture_context,
        case,
        holons,
        "Monthly",
        PropertyMap::new(),
    )?;
    let edits = || EDITOR_FOR.to_relationship_name();
    let editor = case.add_add_related_holons_step(
        holons,
        editor,
        edits(),
        vec![weekly.clone()],
        None,
        None,
    )?;
    let editor =
        case.add_remove_related_holons_step(holons, editor, edits(), vec![weekly], None, None)?;
    case.add_add_related_holons_step(holons, editor, edits(), vec![monthly], None, None)?;

    let bindings = setup_undescribed_book_author_steps_with_context(
        &fixture_context,
        case,
        holons,
        &mut fixture_bindings,
    )?;
    let authored_by = bindings
        .relationship_by_name(&MapString("BOOK_TO_PERSON".to_string()))
        .expect("the set-up binds this label");
    let (book, dropped) = (bound(bindings, "Book"), vec![bound(bindings, "Person1")]);
    let book = case.add_remove_related_holons_step(
        holons,
        book,
        authored_by.clone(),
        dropped,
        None,
        None,
    )?;
    let (name, publisher) = (
        PUBLISHED_BY.to_relationship_name(),
        bound(bindings, "Publisher"),
    );
    let book = case.add_add_related_holons_step(holons, book, name, vec![publisher], None, None)?;

    case.add_commit_step(holons, ExpectedCommitStatus::Incomplete, None, None)?;
    case.add_ensure_database_count_step(MapInteger(5), None)?;
    case.add_query_relationships_step(
        holons,
        book,
        QueryExpression::new(authored_by.clone()),
        None,
        None,
    )?;
    test_case.finalize(&fixture_context, &fixture_holons)?;
    Ok(test_case)
}

pub fn abandon_staged_changes_fixture() -> Result<DancesTestCase, HolonError> {
    let TestCaseInit {
        mut test_case,
        fixture_context,
        mut fixture_holons,
        mut fixture_bindings,
    } = TestCaseInit::new("abandon staged holons", "What is abandoned is not saved.");
    test_case.allow(Slip::Untyped);
    let (case, holons) = (&mut test_case, &mut fixture_holons);
    let bindings = setup_undescribed_book_people_publisher_steps_with_context(
        &fixture_context,
        case,
        holons,
        &mut fixture_bindings,
    )?;
    case.add_abandon_staged_changes_step(holons, bound(bindings, "Person1"), None, None)?;
    commit_and_count(case, holons, 4)?;

    for key in ["First thought", "Second thought"] {
        let transient = new_holon(&fixture_context, case, holons, key, PropertyMap::new())?;
        let staged = case.add_stage_holon_step(holons, transient, None, None)?;
        case.add_abandon_staged_changes_step(holons, staged, None, None)?;
    }
    commit_and_count(case, holons, 4)?;
    test_case.finalize(&fixture_context, &fixture_holons)?;
    Ok(test_case)
}

pub fn stage_new_from_clone_fixture() -> Result<DancesTestCase, HolonError> {
    let TestCaseInit {
        mut test_case,
        fixture_context,
        mut fixture_holons,
        mut fixture_bindings,
    } = TestCaseInit::new(
        "stage clones",
        "A staged or saved holon can be cloned; a transient cannot.",
    );
    test_case.allow(Slip::Uncommitted);
    test_case.allow(Slip::Untyped);
    let (case, holons) = (&mut test_case, &mut fixture_holons);
    let key = |text: &str| MapString(text.to_string());
    let draft = new_holon(&fixture_context, case, holons, "Draft", PropertyMap::new())?;
    let refusal = Some(HolonErrorKind::InvalidHolonReference);
    case.add_stage_new_from_clone_step(holons, draft, key("Copy"), refusal, None)?;

    let bindings = setup_undescribed_book_people_publisher_steps_with_context(
        &fixture_context,
        case,
        holons,
        &mut fixture_bindings,
    )?;
    let book = bound(bindings, "Book");
    let paperback =
        case.add_stage_new_from_clone_step(holons, book.clone(), key("Paperback"), None, None)?;
    case.add_with_properties_step(holons, paperback, one_property("edition", 2), None, None)?;
    commit_and_count(case, holons, 6)?;

    let proof = case.add_stage_new_from_clone_step(holons, book, key("Proof"), None, None)?;
    case.add_remove_properties_step(holons, proof, one_property("title", ""), None, None)?;
    commit_and_count(case, holons, 7)?;
    test_case.finalize(&fixture_context, &fixture_holons)?;
    Ok(test_case)
}

pub fn delete_holon_fixture() -> Result<DancesTestCase, HolonError> {
    let TestCaseInit {
        mut test_case,
        fixture_context,
        mut fixture_holons,
        mut fixture_bindings,
    } = TestCaseInit::new("delete a holon", "The ledger's count follows a delete.");
    test_case.allow(Slip::Untyped);
    let (case, holons) = (&mut test_case, &mut fixture_holons);
    let bindings = setup_undescribed_book_people_publisher_steps_with_context(
        &fixture_context,
        case,
        holons,
        &mut fixture_bindings,
    )?;
    commit_and_count(case, holons, 5)?;

    case.add_delete_holon_step(holons, bound(bindings, "Book"), None, None)?;
    let refusal = Some(HolonErrorKind::HolonNotFound);
    case.add_delete_holon_step(holons, bound(bindings, "Book"), refusal, None)?;
    commit_and_count(case, holons, 4)?;
    test_case.finalize(&fixture_context, &fixture_holons)?;
    Ok(test_case)
}
