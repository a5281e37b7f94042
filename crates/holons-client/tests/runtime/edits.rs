//! What a staged holon's type lets it do.

use holons_core::*;
use holons_model::{HolonErrorKind as Kind, *};

use crate::support::*;

#[test]
fn a_described_holon_takes_only_declared_names() -> Outcome {
    let tx = Space::new().begin();
    let (mut ada, book) = (
        described(&tx, "Ada", "Person")?,
        described(&tx, "Notes", "Book")?,
    );
    let mut add = |name: &str| ada.add_related_holons(name, vec![(&book).into()]).map(drop);
    let text = refused(add("Likes"), Kind::DescriptorDeclarationNotFound);
    assert!(
        text.contains("Person, the type of \"Ada\", has no relationship Likes"),
        "{text}"
    );
    refused(add("AuthorOf"), Kind::ValidationError);
    assert_eq!(names(&ada), ["DescribedBy"]);
    Ok(())
}

#[test]
fn a_name_from_before_the_descriptor_is_rejected_and_can_be_removed() -> Outcome {
    let tx = Space::new().begin();
    let (mut ada, bob) = (staged(&tx, "Ada")?, described(&tx, "Bob", "Person")?);
    ada.add_related_holons("Likes", vec![(&bob).into()])?
        .with_descriptor(find(&tx, "Person.HolonType")?)?;
    let outcome = commit(&tx, CommitStatus::Rejected);
    assert_eq!(
        (outcome.rejected, outcome.violation_count),
        (vec![(&ada).into()], 1)
    );
    assert_eq!(ada.validation_state()?, ValidationState::Invalid);
    assert_eq!(
        ada.findings()?[0].rule(),
        Some(Rule::AdditionalRelationshipPolicy)
    );

    ada.remove_related_holons("Likes", vec![bob.into()])?;
    assert_eq!(
        keys(&commit(&tx, CommitStatus::Complete).saved),
        ["Ada", "Bob"]
    );
    assert_eq!(
        (ada.validation_state()?, ada.findings()?),
        (ValidationState::Validated, vec![])
    );
    Ok(())
}

#[test]
fn a_refused_target_leaves_the_rest_out_too() -> Outcome {
    let space = Space::new();
    let [_, ada, _] = space.save_book()?;
    let (tx, other) = (space.begin(), space.begin());
    tx.mutation().delete_holon(&ada)?;
    let (mut book, bob) = (
        described(&tx, "Essays", "Book")?,
        described(&tx, "Bob", "Person")?,
    );
    let mut add = |last: HolonReference| {
        book.add_related_holons("AuthoredBy", vec![(&bob).into(), last])
            .map(drop)
    };
    refused(
        add(transient(&tx, "Eve")?.into()),
        Kind::InvalidRelationship,
    );
    refused(add(ada.into()), Kind::HolonNotFound);
    let text = refused(
        add(transient(&other, "Eve")?.into()),
        Kind::CrossTransactionReference,
    );
    assert!(text.contains("the AuthoredBy target \"Eve\""), "{text}");
    refused(add(staged(&tx, "Bob")?.into()), Kind::DuplicateError);
    assert_eq!(names(&book), ["DescribedBy"]);
    Ok(())
}

#[test]
fn a_transaction_with_the_same_id_elsewhere_is_another_transaction() -> Outcome {
    let (here, there) = (offline(), offline());
    let targets = vec![transient(&there, "b")?.into()];
    refused(
        transient(&here, "a")?.add_related_holons("Knows", targets),
        Kind::CrossTransactionReference,
    );
    Ok(())
}

#[test]
fn a_member_is_added_once_unless_duplicates_are_allowed() -> Outcome {
    let space = Space::new();
    let [book, ada, _] = space.save_book()?;
    let tx = space.begin();
    let (mut book, mut same_ada) = (
        tx.mutation().stage_new_version(book)?,
        tx.mutation().stage_new_version(&ada)?,
    );
    book.add_related_holons("AuthoredBy", vec![(&ada).into(), (&same_ada).into()])?;
    assert_eq!(related(&book, "AuthoredBy"), ["Ada"]);
    assert_eq!(book.staged_state()?, StagedState::ForUpdate);

    same_ada.with_property_value("Name", "Now another version")?;
    refused(
        book.add_related_holons("AuthoredBy", vec![same_ada.into()]),
        Kind::DuplicateError,
    );

    let (mut voyage, port) = (
        described(&tx, "V", "Voyage")?,
        described(&tx, "Port", "Harbour")?,
    );
    voyage.add_related_holons("CallsAt", vec![(&port).into(), port.into()])?;
    assert_eq!(related(&voyage, "CallsAt"), ["Port", "Port"]);
    Ok(())
}

#[test]
fn a_key_is_free_again_once_its_member_is_removed_renamed_or_deleted() -> Outcome {
    let space = Space::new();
    let [book, ada, _] = space.save_book()?;
    let tx = space.begin();
    let mut book = tx.mutation().stage_new_version(book)?;
    let (mut second, third) = (staged(&tx, "Ada")?, staged(&tx, "Ada")?);
    let mut add = |it: &StagedReference| {
        book.add_related_holons("AuthoredBy", vec![it.into()])
            .map(drop)
    };
    refused(add(&second), Kind::DuplicateError);
    tx.mutation().delete_holon(ada)?;
    add(&second)?;
    refused(add(&third), Kind::DuplicateError);
    second.with_property_value("Key", "Bea")?;
    add(&third)?;
    book.remove_related_holons("AuthoredBy", vec![third.into()])?
        .add_related_holons("AuthoredBy", vec![staged(&tx, "Ada")?.into()])?;
    assert_eq!(book.related_holons("AuthoredBy")?.len(), 3);
    Ok(())
}

#[test]
fn a_descriptor_replaces_the_last_and_fills_unset_required_defaults() -> Outcome {
    let tx = Space::new().begin();
    let ship = find(&tx, "Ship.HolonType")?;
    let (mut sound, mut wreck) = (
        described(&tx, "Sound", "Harbour")?,
        transient(&tx, "Wreck")?,
    );
    sound.with_descriptor(&ship)?;
    wreck
        .with_property_value("Seaworthy", false)?
        .with_descriptor(&ship)?;
    assert_eq!(related(&sound, "DescribedBy"), ["Ship.HolonType"]);
    assert_eq!(
        sound.property_value("Seaworthy")?,
        Some(true.to_base_value())
    );
    assert_eq!(sound.property_value("CallSign")?, None);
    assert_eq!(
        wreck.property_value("Seaworthy")?,
        Some(false.to_base_value())
    );

    refused(sound.with_descriptor(&wreck), Kind::InvalidRelationship);
    sound.add_related_holons("DescribedBy", vec![find(&tx, "Book.HolonType")?.into()])?;
    refused(
        sound.add_related_holons("RegisteredAt", vec![]),
        Kind::MultipleDescribedBy,
    );
    Ok(())
}

#[test]
fn a_type_that_is_only_staged_governs_its_instances() -> Outcome {
    let space = Space::new();
    let tx = space.begin();
    let ship = find(&tx, "Ship.HolonType")?;
    let (mut yacht, mut berths, mut inverse) = (
        staged(&tx, "Yacht")?,
        staged(&tx, "Berths")?,
        staged(&tx, "BerthedAt")?,
    );
    yacht.add_related_holons("Extends", vec![(&ship).into()])?;
    inverse.with_property_value("TypeName", "BerthedAt")?;
    berths
        .add_related_holons("TargetType", vec![(&yacht).into()])?
        .add_related_holons("HasInverse", vec![inverse.into()])?;
    let [staged_type, saved_type] =
        [(&yacht).into(), ship.into()].map(|it| tx.effective_descriptor(&it).unwrap());
    assert_eq!(staged_type.properties, saved_type.properties);
    assert_eq!(staged_type.relationships, saved_type.relationships);

    let (mut dawn, port) = (staged(&tx, "Dawn")?, described(&tx, "Port", "Harbour")?);
    dawn.with_descriptor(&yacht)?;
    assert_eq!(
        dawn.property_value("Seaworthy")?,
        Some(true.to_base_value())
    );
    let mut add = |name: &str| {
        dawn.add_related_holons(name, vec![(&port).into()])
            .map(drop)
    };
    add("RegisteredAt")?;
    refused(add("Sails"), Kind::ValidationError);
    refused(add("BerthedAt"), Kind::ValidationError);
    refused(add("Likes"), Kind::DescriptorDeclarationNotFound);
    Ok(())
}
