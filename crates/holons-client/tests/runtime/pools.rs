//! Keys, staging, abandoning, export and import: all without a guest.

use holons_core::*;
use holons_model::{HolonErrorKind as Kind, *};

use crate::support::*;

#[test]
fn a_key_matches_exactly_and_follows_its_holon() -> Outcome {
    let tx = offline();
    let (mut a, longer) = (staged(&tx, "a")?, staged(&tx, "a__b")?);
    let by_key = |key: &str| tx.lookup().get_staged_holon_by_base_key(&key.into());
    assert_eq!((by_key("a")?, by_key("a__b")?), (a.clone(), longer));

    a.with_property_value("Key", "z")?;
    refused(by_key("a"), Kind::HolonNotFound);
    assert_eq!(by_key("z")?, a);
    a.with_property_value("Key", 7)?;
    assert_eq!(a.key()?, None);
    refused(by_key("z"), Kind::HolonNotFound);
    Ok(())
}

#[test]
fn versioned_keys_tell_holons_apart() -> Outcome {
    let tx = offline();
    let keyless = tx
        .mutation()
        .stage_new_holon(tx.mutation().new_holon(None)?)?;
    let holons = [staged(&tx, "a__1")?, staged(&tx, "a__1")?, keyless];
    let lookup = tx.lookup();
    for holon in &holons {
        assert_eq!(
            lookup.get_staged_holon_by_versioned_key(&holon.versioned_key()?)?,
            *holon
        );
    }
    assert_eq!(holons[1].versioned_key()?.0, "a__1__2_staged");
    for miss in [
        "a__1",
        "a__1__3_staged",
        "a__1__2_transient",
        "a__1__02_staged",
    ] {
        refused(
            lookup.get_staged_holon_by_versioned_key(&miss.into()),
            Kind::HolonNotFound,
        );
    }
    let key = "a__1".into();
    refused(
        lookup.get_staged_holon_by_base_key(&key),
        Kind::DuplicateError,
    );
    assert_eq!(lookup.get_staged_holons_by_base_key(&key)?, holons[..2]);
    refused(
        lookup.get_staged_holons_by_base_key(&"a".into()),
        Kind::HolonNotFound,
    );
    Ok(())
}

#[test]
fn staging_copies_and_drops_what_cannot_be_saved() -> Outcome {
    let tx = offline();
    let (kept, gone, scratch) = (
        staged(&tx, "kept")?,
        staged(&tx, "gone")?,
        transient(&tx, "x")?,
    );
    let mut source = transient(&tx, "source")?;
    source
        .add_related_holons(
            "Mixed",
            vec![(&scratch).into(), kept.into(), (&gone).into()],
        )?
        .add_related_holons("Scratch", vec![scratch.into()])?;
    gone.abandon_staged_changes()?;

    let copy = tx.mutation().stage_new_holon(&source)?;
    source.with_property_value("Later", true)?;
    assert_eq!(names(&copy), ["Mixed"]);
    assert_eq!(related(&copy, "Mixed"), ["kept"]);
    assert_eq!(copy.property_value("Later")?, None);
    assert_eq!(related(&source, "Mixed"), ["x", "kept", "gone"]);
    Ok(())
}

#[test]
fn an_abandoned_holon_leaves_every_relationship_and_stays_readable() -> Outcome {
    let tx = offline();
    let (mut a, b, mut hub) = (staged(&tx, "a")?, staged(&tx, "b")?, staged(&tx, "hub")?);
    hub.add_related_holons("Both", vec![(&a).into(), (&b).into(), (&a).into()])?
        .add_related_holons("Only", vec![(&a).into()])?
        .add_related_holons("Emptied", vec![(&a).into()])?
        .remove_related_holons("Emptied", vec![(&a).into()])?;
    let late = tx.mutation().stage_new_from_clone(&hub, "late".into())?;
    a.abandon_staged_changes()?;

    assert_eq!(names(&hub), ["Both", "Emptied"]);
    assert_eq!(
        [related(&hub, "Both"), related(&late, "Both")],
        [["b"], ["b"]]
    );
    assert_eq!(
        (a.key()?, a.staged_state()?),
        (Some("a".into()), StagedState::Abandoned)
    );
    let immutable = |access: &str| HolonError::NotAccessible(access.into(), "Immutable".into());
    assert_eq!(
        a.with_property_value("X", 1).unwrap_err(),
        immutable("Write")
    );
    assert_eq!(a.abandon_staged_changes(), Err(immutable("Abandon")));
    refused(
        hub.add_related_holons("Both", vec![a.into()]),
        Kind::InvalidRelationship,
    );
    Ok(())
}

#[test]
fn only_a_committed_holon_has_an_id() -> Outcome {
    let tx = offline();
    refused(transient(&tx, "a")?.holon_id(), Kind::InvalidTransition);
    refused(staged(&tx, "a")?.holon_id(), Kind::NotImplemented);
    Ok(())
}

#[test]
fn an_import_keeps_ids_and_never_overwrites() -> Outcome {
    let fixture = offline();
    let (mut a, b) = (transient(&fixture, "a")?, transient(&fixture, "b")?);
    a.add_related_holons("Knows", vec![b.into(), staged(&fixture, "stays")?.into()])?;
    let pool = fixture.export_transients();
    assert_eq!(
        pool.keyed_index[&"a__1_transient".into()],
        *a.temporary_id()
    );

    // This is transaction 1 too, and it has a holon before the import.
    let first = manager_over(|_| unreachable!()).open_transaction();
    for tx in [first.space_manager().open_transaction(), first] {
        let own = transient(&tx, "own")?;
        tx.import_transients(&pool)?;
        let mut imported = tx.transient_reference(a.temporary_id())?;
        imported.with_property_value("Edited", true)?;
        tx.import_transients(&pool)?;

        assert_eq!(related(&imported, "Knows"), ["b"]);
        assert_eq!(
            imported.property_value("Edited")?,
            Some(true.to_base_value())
        );
        assert_eq!(
            (own.key()?, tx.lookup().transient_count()?),
            (Some("own".into()), 4)
        );
        tx.bind(&imported.snapshot()?.relationships["Knows"][0])?;
    }
    Ok(())
}

#[test]
fn a_faulty_import_is_refused_whole() -> Outcome {
    let fixture = offline();
    let (mut a, b) = (transient(&fixture, "a")?, transient(&fixture, "b")?);
    a.add_related_holons("Knows", vec![b.into()])?;
    let pool = fixture.export_transients();
    let tx = offline();

    let mut faulty = pool.clone();
    faulty.holons.pop();
    refused(tx.import_transients(&faulty), Kind::InvalidWireFormat);
    faulty.keyed_index.clear();
    refused(tx.import_transients(&faulty), Kind::InvalidHolonReference);
    transient(&tx, "takes the first id")?;
    refused(tx.import_transients(&pool), Kind::DuplicateError);
    assert_eq!(tx.lookup().transient_count()?, 1);
    Ok(())
}

#[test]
fn binding_checks_the_transaction_and_the_pool() -> Outcome {
    let tx = offline();
    let holon = HolonReference::from(staged(&tx, "a")?);
    assert_eq!(tx.bind(&holon.to_wire())?, holon);
    let other = tx.space_manager().open_transaction();
    refused(
        other.bind(&holon.to_wire()),
        Kind::CrossTransactionReference,
    );
    refused(offline().bind(&holon.to_wire()), Kind::HolonNotFound);
    Ok(())
}
