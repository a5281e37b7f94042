//! Load sets that are built by hand, and what a load answers.

use holons_client::*;
use holons_core::*;
use holons_model::{HolonErrorKind as Kind, *};

use crate::support::*;

/// A load set of one record, `Ada`, with its bundle, record and one edge.
fn load_set(tx: &Context, kind: &str) -> Result<[TransientReference; 4], HolonError> {
    let end = |key: &str| -> Result<Vec<HolonReference>, HolonError> {
        let mut end = tx.mutation().new_holon(None)?;
        end.with_property_value("HolonKey", key)?;
        Ok(vec![end.into()])
    };
    let [mut set, mut bundle, mut record, mut edge] =
        ["set", "bundle", "Ada", "edge"].map(|key| transient(tx, key).unwrap());
    edge.with_property_value("RelationshipName", "DescribedBy")?
        .add_related_holons("ReferenceSource", end("Ada")?)?
        .add_related_holons("ReferenceTarget", end(kind)?)?;
    record
        .with_property_value("Name", "Ada King")?
        .with_property_value("StartUtf8ByteOffset", 12)?
        .add_related_holons("HasRelationshipReference", vec![(&edge).into()])?;
    bundle
        .with_property_value("Filename", "people.json")?
        .add_related_holons("BundleMembers", vec![(&record).into()])?;
    set.add_related_holons("Contains", vec![(&bundle).into()])?;
    Ok([set, bundle, record, edge])
}

fn load(tx: &Context, kind: &str) -> Result<LoadOutcome, HolonError> {
    LoadOutcome::read(&tx.load_holons(flatten_load_set(&load_set(tx, kind)?[0])?)?)
}

#[test]
fn a_skipped_load_leaves_the_transaction_open_for_a_corrected_one() -> Outcome {
    let space = Space::new();
    let tx = space.begin();
    let own = staged(&tx, "Own")?;
    let skipped = load(&tx, "Persn.HolonType")?;
    assert_eq!(
        (skipped.status, skipped.committed, skipped.error_count),
        (LoadStatus::Skipped, 0, 1)
    );
    let expected = LoadError {
        kind: Kind::HolonNotFound,
        message: skipped.errors[0].message.clone(),
        key: Some("Ada".into()),
        filename: Some("people.json".into()),
        offset: Some(12),
        unresolved_key: Some("Persn.HolonType".into()),
        finding: None,
    };
    assert_eq!(skipped.errors, [expected]);
    assert_eq!(tx.staged_references(), [own]);

    let done = load(&tx, "Person.HolonType")?;
    assert_eq!((done.status, done.errors), (LoadStatus::Complete, vec![]));
    assert_eq!(
        [
            done.staged,
            done.links_created,
            done.bundles,
            done.loader_holons
        ],
        [1; 4]
    );
    assert!(!tx.is_open());
    let ada = find(&space.begin(), "Ada")?.into_model()?.property_map;
    assert_eq!(
        ada.keys().map(PropertyName::as_str).collect::<Vec<_>>(),
        ["Key", "Name"]
    );
    Ok(())
}

#[test]
fn a_malformed_load_set_names_its_fault() -> Outcome {
    let fault = |part: usize, name: &str, value: Option<BaseValue>, kind| {
        let mut parts = load_set(&offline(), "Person.HolonType").unwrap();
        match value {
            Some(value) => parts[part].with_property_value(name, value).unwrap(),
            None => parts[part].remove_property_value(name).unwrap(),
        };
        refused(flatten_load_set(&parts[0]), kind)
    };
    assert!(fault(1, "Filename", None, Kind::EmptyField).contains("\"bundle\" has no Filename"));
    assert!(fault(2, "Key", None, Kind::EmptyField).contains("a loader holon has no Key"));
    fault(
        2,
        "StartUtf8ByteOffset",
        Some((-1).to_base_value()),
        Kind::InvalidParameter,
    );
    fault(
        3,
        "RelationshipName",
        Some(7.to_base_value()),
        Kind::InvalidParameter,
    );
    fault(
        2,
        "Key",
        Some("Bob".to_base_value()),
        Kind::InvalidRelationship,
    );
    Ok(())
}

#[test]
fn a_file_that_does_not_parse_sends_no_dance() {
    let space = Space::new();
    let files_to_load = vec![FileData {
        filename: "cut.json".into(),
        raw_contents: "{".into(),
    }];
    let action = TransactionAction::LoadHolons {
        content_set: ContentSet { files_to_load },
    };
    assert!(
        refused(space.run(&space.begin(), action), Kind::LoaderParsingError).contains("cut.json")
    );
    assert!(space.take_dances().is_empty());
}

#[test]
fn a_holon_that_is_no_response_gives_no_outcome() -> Outcome {
    let mut holon = transient(&offline(), "Ada")?;
    refused(LoadOutcome::read(&holon), Kind::EmptyField);
    holon.with_property_value("CommitRequestStatus", "Splendid")?;
    refused(CommitOutcome::read(&holon), Kind::InvalidParameter);
    Ok(())
}
