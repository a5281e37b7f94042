//! Holons with a descriptor: versions, rejections and retries.

use dance_test::prelude::*;

use super::setup::*;

pub fn stage_new_version_fixture() -> Result<DancesTestCase, HolonError> {
    let TestCaseInit {
        mut test_case,
        fixture_context,
        mut fixture_holons,
        mut fixture_bindings,
    } = TestCaseInit::new(
        "stage new versions",
        "Each link is anchored to the version that it was written for.",
    );
    test_case.allow(Slip::CannotFail);
    test_case.allow(Slip::NoEffect);
    test_case.allow(Slip::Uncommitted);
    test_case.allow(Slip::Untyped);
    let (case, holons) = (&mut test_case, &mut fixture_holons);
    case.add_load_core_schema_step(None)?;
    case.add_begin_transaction_step(None, None)?;
    let bindings = setup_undescribed_book_people_publisher_steps_with_context(
        &fixture_context,
        case,
        holons,
        &mut fixture_bindings,
    )?;
    let (book, author) = (bound(bindings, "Book"), bound(bindings, "Person1"));
    for (holon, key) in [
        (&book, BOOK_DESCRIPTOR_KEY),
        (&author, PERSON_DESCRIPTOR_KEY),
    ] {
        let descriptor = look_up(&fixture_context, case, holons, key)?;
        let name = CoreRelationshipTypeName::DescribedBy.as_relationship_name();
        case.add_add_related_holons_step(
            holons,
            holon.clone(),
            name,
            vec![descriptor],
            None,
            None,
        )?;
    }
    let count = 5 + CORE_SCHEMA_METRICS.committed;
    commit_and_count(case, holons, count)?;

    for key in ["Title.PropertyType", "Name.PropertyType"] {
        let property = look_up(&fixture_context, case, holons, key)?;
        let update =
            case.add_stage_new_version_step(holons, book.clone(), None, MapInteger(1), None, None)?;
        let name = "ReferencesProperty".to_relationship_name();
        case.add_add_related_holons_step(holons, update, name, vec![property], None, None)?;
        commit_and_count(case, holons, count)?;
    }

    let mut latest = book.clone();
    for title in ["Second edition", "Third edition"] {
        latest =
            case.add_stage_new_version_step(holons, latest, None, MapInteger(1), None, None)?;
        case.add_with_properties_step(
            holons,
            latest.clone(),
            one_property("Title", title),
            None,
            None,
        )?;
        let name = BOOK_TO_PERSON_RELATIONSHIP.to_relationship_name();
        case.add_add_related_holons_step(
            holons,
            latest.clone(),
            name,
            vec![author.clone()],
            None,
            None,
        )?;
        commit_and_count(case, holons, count)?;
    }

    let second = PersistedSubject::Successor {
        of: Box::new((&book).into()),
        generation: 1,
    };
    let (once, never) = (EdgePresence::ExactlyOnce, EdgePresence::Absent);
    let graph = ExpectedPersistedGraph::default()
        .enumerated(&book)
        .property(&book, "Title", BOOK_KEY)
        .property(second.clone(), "Title", "Second edition")
        .lineage(second.clone(), [(&book).into()], [(&latest).into()])
        .edge_with_inverse(
            &book,
            "ReferencesProperty",
            "Title.PropertyType",
            "ReferencedByBook",
            once,
        )
        .edge_with_inverse(
            &book,
            "ReferencesProperty",
            "Name.PropertyType",
            "ReferencedByBook",
            once,
        )
        .edge_with_inverse(second, "AuthoredBy", &author, "AuthorOf", once)
        .edge_with_inverse(&book, "AuthoredBy", &author, "AuthorOf", never);
    case.add_verify_persisted_graph_step(holons, graph, None)?;

    case.add_stage_new_version_step(holons, latest.clone(), None, MapInteger(1), None, None)?;
    let ambiguous = Some(HolonErrorKind::DuplicateError);
    case.add_stage_new_version_step(holons, latest, None, MapInteger(2), ambiguous, None)?;
    test_case.finalize(&fixture_context, &fixture_holons)?;
    Ok(test_case)
}

pub fn rejection_and_retry_fixture() -> Result<DancesTestCase, HolonError> {
    let TestCaseInit {
        mut test_case,
        fixture_context,
        mut fixture_holons,
        ..
    } = TestCaseInit::new(
        "reject, then retry",
        "One transaction is rejected, then incomplete, then complete.",
    );
    test_case.allow(Slip::Untyped);
    let (case, holons) = (&mut test_case, &mut fixture_holons);
    let ship_type = look_up(&fixture_context, case, holons, "Ship.HolonType")?;
    let ship = new_holon(&fixture_context, case, holons, "Tern", PropertyMap::new())?;
    let ship = case.add_stage_holon_step(holons, ship, None, None)?;
    let defaults = one_property("Seaworthy", true);
    case.add_with_descriptor_step(holons, ship.clone(), ship_type, defaults, None, None)?;

    case.add_commit_step(holons, ExpectedCommitStatus::Rejected, None, None)?;
    let missing = ExpectedFinding::new(Rule::RequiredPropertyPresence)
        .about(ExpectedFindingSubject::Property("CallSign".to_string()));
    let rejected = vec![ExpectedRejectedHolon::new(ship.clone(), [missing])];
    case.add_verify_commit_rejection_step(rejected, MapInteger(1), None)?;

    case.add_with_properties_step(
        holons,
        ship.clone(),
        one_property("CallSign", "GBTT"),
        None,
        None,
    )?;
    let too_long = one_property("Text", "long ".repeat(20_000));
    let cargo = new_holon(&fixture_context, case, holons, "Cargo", too_long)?;
    let cargo = case.add_stage_holon_step(holons, cargo, None, None)?;
    let candidates = vec![
        ExpectedCommitCandidate::new(ship.clone(), ExpectedDisposition::NewRoot),
        ExpectedCommitCandidate::new(cargo.clone(), ExpectedDisposition::NotSaved)
            .with_expected_new_errors([HolonErrorKind::PvlViolation]),
    ];
    let status = ExpectedCommitStatus::Incomplete;
    case.add_commit_step_with_dispositions(holons, status, candidates, Vec::new(), None, None)?;

    case.add_with_properties_step(
        holons,
        cargo.clone(),
        one_property("Text", "short"),
        None,
        None,
    )?;
    let candidates = vec![ExpectedCommitCandidate::new(
        cargo,
        ExpectedDisposition::NewRoot,
    )];
    let retried = vec![ExpectedRetryParticipant::new(ship.clone())];
    let status = ExpectedCommitStatus::Complete;
    case.add_commit_step_with_dispositions(holons, status, candidates, retried, None, None)?;

    let query = QueryExpression::new("DescribedBy".to_relationship_name());
    case.add_verify_query_step(holons, ship, query, vec!["Ship.HolonType".into()], None)?;
    case.add_ensure_database_count_step(MapInteger(3), None)?;
    case.add_match_saved_content_step()?;
    test_case.finalize(&fixture_context, &fixture_holons)?;
    Ok(test_case)
}
