//! What each command gives, and what it refuses.

use holons_client::*;
use holons_core::*;
use holons_model::{HolonErrorKind as Kind, *};

use crate::support::*;

#[test]
fn commands_build_a_holon_and_read_it_back() -> Outcome {
    use HolonAction::*;
    use TransactionAction::*;
    let space = Space::new();
    let [_, ada, _] = space.save_book()?;
    let tx = space.begin();
    let get = |action| space.run(&tx, action)?.into_reference();
    let (key, title, authored_by) = (
        || MapString::from("Essays"),
        || "Title".to_property_name(),
        || "AuthoredBy".to_relationship_name(),
    );

    let source = get(NewHolon { key: Some(key()) })?;
    let book = get(StageNewHolon {
        source: source.clone(),
    })?;
    let act = |action| space.act(&tx, &book, action);
    act(WithDescriptor {
        descriptor: get(GetSavedHolonByKey {
            key: "Book.HolonType".into(),
        })?,
    })?;
    act(WithPropertyValue {
        name: title(),
        value: "On \"x\"".to_base_value(),
    })?;
    act(AddRelatedHolons {
        name: authored_by(),
        holons: vec![(&ada).into()],
    })?;

    assert_eq!(
        act(Summarize)?.into_value()?.to_string(),
        r#"staged holon s2-1 {Key: "Essays", Title: "On \"x\""}"#
    );
    assert_eq!(
        act(GetRelatedHolons {
            name: authored_by()
        })?
        .into_collection()?
        .members(),
        [(&ada).into()]
    );
    assert_eq!(
        act(GetVersionedKey)?,
        MapResult::Value("Essays__1_staged".to_base_value())
    );
    assert_eq!(act(GetPredecessor)?, MapResult::None);
    assert_eq!(get(GetStagedHolonByBaseKey { key: key() })?, book);
    assert_eq!(
        get(GetStagedHolonByVersionedKey {
            key: "Essays__1_staged".into()
        })?,
        book
    );
    assert_eq!(get(GetTransientHolonByBaseKey { key: key() })?, source);
    let copy = act(CloneHolon)?.into_reference()?;
    assert_eq!(
        get(GetTransientHolonByVersionedKey {
            key: "Essays__2_transient".into()
        })?,
        copy
    );
    assert_eq!(
        space
            .run(&tx, GetStagedHolonsByBaseKey { key: key() })?
            .into_references()?,
        std::slice::from_ref(&book)
    );
    assert_eq!(
        space.run(&tx, GetStagedCount)?.into_value()?,
        1.to_base_value()
    );
    assert_eq!(
        space.run(&tx, GetTransientCount)?.into_value()?,
        2.to_base_value()
    );

    act(RemovePropertyValue { name: title() })?;
    act(RemoveRelatedHolons {
        name: authored_by(),
        holons: vec![ada.into()],
    })?;
    assert_eq!(act(GetPropertyValue { name: title() })?, MapResult::None);
    assert!(related(&book, "AuthoredBy").is_empty());
    assert_eq!(keys(&CommitOutcome::read(&get(Commit)?)?.saved), ["Essays"]);

    let holon_id = act(GetHolonId)?.into_holon_id()?;
    let update = space.run(&space.begin(), StageNewVersionFromId { holon_id })?;
    refused(update.clone().into_value(), Kind::InvalidParameter);
    assert_eq!(keys(&[update.into_reference()?]), ["Essays"]);
    Ok(())
}

#[test]
fn a_holon_of_the_wrong_phase_or_transaction_is_refused() -> Outcome {
    use TransactionAction::*;
    let space = Space::new();
    let saved = HolonReference::from(&space.save_book()?[0]);
    let tx = space.begin();
    let scratch = HolonReference::from(transient(&tx, "scratch")?);
    let entry = HolonReference::from(staged(&tx, "entry")?);
    for action in [
        StageNewHolon {
            source: entry.clone(),
        },
        StageNewHolon {
            source: saved.clone(),
        },
        StageNewFromClone {
            original: scratch.clone(),
            new_key: "new".into(),
        },
        StageNewVersion {
            current_version: scratch.clone(),
        },
        StageNewVersion {
            current_version: entry.clone(),
        },
        DeleteHolon {
            holon: scratch.clone(),
        },
        DeleteHolon {
            holon: entry.clone(),
        },
    ] {
        refused(space.run(&tx, action), Kind::InvalidHolonReference);
    }
    let write = || HolonAction::RemovePropertyValue {
        name: "Key".to_property_name(),
    };
    refused(
        space.act(&tx, &scratch, HolonAction::Abandon),
        Kind::InvalidHolonReference,
    );
    refused(
        space.act(&tx, &saved, HolonAction::Abandon),
        Kind::NotAccessible,
    );
    refused(space.act(&tx, &saved, write()), Kind::NotAccessible);

    let later = space.begin();
    refused(
        space.act(&later, &entry, write()),
        Kind::CrossTransactionReference,
    );
    refused(
        space.run(&later, StageNewHolon { source: entry }),
        Kind::CrossTransactionReference,
    );
    refused(
        space.run(&offline(), GetStagedCount),
        Kind::InvalidParameter,
    );
    assert_eq!(
        space
            .act(&later, saved, HolonAction::CloneHolon)?
            .into_reference()?
            .context()
            .tx_id(),
        later.tx_id()
    );
    Ok(())
}

#[test]
fn a_query_always_asks_the_guest() -> Outcome {
    let space = Space::new();
    let [book, ada, _] = space.save_book()?;
    let tx = space.begin();
    let (mut draft, bob) = (staged(&tx, "Draft")?, staged(&tx, "Bob")?);
    draft.add_related_holons("AuthoredBy", vec![(&bob).into()])?;
    let query = QueryExpression::new("AuthoredBy".to_relationship_name());
    related(&book, "AuthoredBy");
    space.take_dances();
    assert_eq!(
        query_relationships(&tx, &book.into(), &query)?,
        [ada.into()]
    );
    assert_eq!(
        query_relationships(&tx, &draft.into(), &query)?,
        [bob.into()]
    );
    assert_eq!(space.take_dances(), [DanceRequest::QUERY_RELATIONSHIPS; 2]);
    Ok(())
}
