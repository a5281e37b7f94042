//! How few dances the runtime makes, and that no read is stale.

use std::sync::Arc;

use holons_client::*;
use holons_core::*;
use holons_model::{HolonErrorKind as Kind, *};

use crate::support::*;

#[test]
fn a_type_is_fetched_once_for_all_transactions() -> Outcome {
    let space = Space::new();
    for round in ["first", "second"] {
        let tx = space.begin();
        let (mut book, ada) = (
            described(&tx, round, "Book")?,
            described(&tx, &format!("{round} author"), "Person")?,
        );
        book.add_related_holons("AuthoredBy", vec![ada.into()])?;
        commit(&tx, CommitStatus::Complete);
    }
    let (key, kind) = (
        DanceRequest::GET_HOLON_BY_KEY,
        DanceRequest::GET_EFFECTIVE_DESCRIPTOR,
    );
    assert_eq!(
        space.take_dances(),
        [key, kind, key, kind, "commit", "commit"]
    );
    Ok(())
}

#[test]
fn linking_to_a_holon_just_saved_takes_no_dance() -> Outcome {
    let space = Space::new();
    let [_, ada, _] = space.save_book()?;
    space.take_dances();
    described(&space.begin(), "Essays", "Book")?
        .add_related_holons("AuthoredBy", vec![ada.into()])?;
    assert_eq!(space.take_dances(), [""; 0]);
    Ok(())
}

#[test]
fn prefetching_reads_a_whole_space_in_two_dances() -> Outcome {
    let space = Space::new();
    let tx = space.begin();
    for number in 0..1000 {
        staged(&tx, &number.to_string())?;
    }
    let saved = commit(&tx, CommitStatus::Complete).saved;
    let tx = space.begin();
    let all = tx.lookup().get_all_holons()?.into_members();
    space.take_dances();
    for (holons, dances) in [(&saved, 2), (&all, 2), (&all, 0)] {
        tx.prefetch(holons)?;
        for holon in holons {
            holon.into_model()?;
            related(holon, "DescribedBy");
        }
        assert_eq!(space.take_dances().len(), dances);
    }
    Ok(())
}

#[test]
fn a_dance_carries_only_the_pools_that_it_needs() -> Outcome {
    let space = Space::new();
    let tx = space.begin();
    let (entry, scratch) = (staged(&tx, "entry")?, transient(&tx, "scratch")?);
    let query = QueryExpression::new("Knows".to_relationship_name());
    let book = find(&tx, "Book.HolonType")?;
    for source in [book.into(), entry.into(), scratch.into()] {
        query_relationships(&tx, &source, &query)?;
    }
    commit(&tx, CommitStatus::Complete);
    let sizes = |request: DanceRequestEnvelope| {
        let session = request.session.unwrap();
        (
            session.staged_holons.holons.len(),
            session.transient_holons.holons.len(),
        )
    };
    let sizes: Vec<_> = space.take_requests().into_iter().map(sizes).collect();
    assert_eq!(sizes, [(0, 0), (0, 0), (1, 0), (1, 2), (1, 0)]);
    Ok(())
}

#[test]
fn a_lookup_sees_a_new_head_a_changed_key_and_a_second_lineage() -> Outcome {
    let space = Space::new();
    let [book, _, _] = space.save_book()?;
    let update = |source: &SmartReference, name: &str, value: &str| {
        let tx = space.begin();
        let mut update = tx.mutation().stage_new_version(source).unwrap();
        update.with_property_value(name, value).unwrap();
        commit(&tx, CommitStatus::Complete);
        saved(&update)
    };
    let reader = space.begin();
    assert_eq!(find(&reader, "Notes")?, book);
    let second = update(&book, "Title", "Second");
    assert_eq!(find(&reader, "Notes")?, second);
    let renamed = update(&second, "Key", "Sketch");
    refused(find(&reader, "Notes"), Kind::HolonNotFound);
    assert_eq!(find(&reader, "Sketch")?, renamed);

    let tx = space.begin();
    staged(&tx, "Sketch")?;
    commit(&tx, CommitStatus::Complete);
    refused(find(&reader, "Sketch"), Kind::DuplicateError);
    Ok(())
}

#[test]
fn a_loaded_relationship_reaches_a_cached_type() -> Outcome {
    let space = Space::new();
    let tx = space.begin();
    let mut log = described(&tx, "Log", "Logbook")?;
    log.add_related_holons("KeptBy", vec![])?;

    let pair = r#"{"holons": [
      {"key": "Keeps", "type": "MetaDeclaredRelationshipType.MetaRelationshipType",
       "properties": {"TypeName": "Keeps"},
       "relationships": [
         {"name": "Extends", "target": "DeclaredRelationshipType.RelationshipType"},
         {"name": "ComponentOf", "target": "RulesSchema"},
         {"name": "SourceType", "target": "Sailor.HolonType"},
         {"name": "TargetType", "target": "Logbook.HolonType"},
         {"name": "HasInverse", "target": "KeptBy"}]},
      {"key": "KeptBy", "type": "MetaInverseRelationshipType.MetaRelationshipType",
       "properties": {"TypeName": "KeptBy"},
       "relationships": [
         {"name": "Extends", "target": "InverseRelationshipType.RelationshipType"},
         {"name": "ComponentOf", "target": "RulesSchema"},
         {"name": "SourceType", "target": "Logbook.HolonType"},
         {"name": "TargetType", "target": "Sailor.HolonType"}]}]}"#;
    let files_to_load = vec![FileData {
        filename: "pair.json".into(),
        raw_contents: pair.into(),
    }];
    let loaded = space.load(TransactionAction::LoadHolons {
        content_set: ContentSet { files_to_load },
    });
    assert_eq!(loaded.status, LoadStatus::Complete, "{:?}", loaded.errors);
    refused(
        log.add_related_holons("KeptBy", vec![]),
        Kind::ValidationError,
    );
    Ok(())
}

#[test]
fn another_clients_write_shows_once_the_caches_are_cleared() -> Outcome {
    let space = Space::new();
    let [book, ada, _] = space.save_book()?;
    assert_eq!(related(&book, "AuthoredBy"), ["Ada"]);
    Space::over(space.storage.clone())
        .begin()
        .mutation()
        .delete_holon(ada)?;
    space.runtime.session().space_manager().clear_caches();
    assert!(related(&book, "AuthoredBy").is_empty());
    Ok(())
}

#[test]
fn a_read_that_a_delete_overtakes_is_not_cached() -> Outcome {
    let space = Space::new();
    let [_, ada, _] = space.save_book()?;
    let overtake = Arc::new(parking_lot::Mutex::new(None::<(Context, SmartReference)>));
    let pending = overtake.clone();
    let manager = manager_over(move |envelope| {
        let reply = call_guest(&space.storage, &envelope);
        let delete = pending.lock().take();
        delete
            .map(|(tx, holon)| tx.mutation().delete_holon(holon))
            .transpose()?;
        reply
    });
    *overtake.lock() = Some((manager.open_transaction(), ada.clone()));
    let ada = manager
        .open_transaction()
        .smart_reference(ada.local_id().clone());
    ada.into_model()?;
    refused(ada.into_model(), Kind::HolonNotFound);
    Ok(())
}

#[test]
fn a_commit_whose_reply_is_lost_empties_the_caches() -> Outcome {
    let space = Space::new();
    let [_, ada, _] = space.save_book()?;
    let tx = manager_over(move |envelope| {
        let reply = call_guest(&space.storage, &envelope);
        match envelope.request.dance_name.as_str() {
            DanceRequest::COMMIT => Err(HolonError::ConductorError("timed out".into())),
            _ => reply,
        }
    })
    .open_transaction();
    let ada = tx.smart_reference(ada.local_id().clone());
    assert_eq!(related(&ada, "AuthorOf"), ["Notes"]);
    described(&tx, "Essays", "Book")?.add_related_holons("AuthoredBy", vec![(&ada).into()])?;
    refused(tx.commit(), Kind::ConductorError);
    assert!(tx.is_open());
    assert_eq!(related(&ada, "AuthorOf"), ["Notes", "Essays"]);
    Ok(())
}
