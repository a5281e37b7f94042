//! Updates, clones and deletes of saved holons.

use holons_core::*;
use holons_model::{HolonErrorKind as Kind, *};

use crate::support::*;

#[test]
fn the_edits_of_an_update_decide_its_state() -> Outcome {
    let space = Space::new();
    let [book, ada, press] = space.save_book()?;
    let tx = space.begin();
    let state_after =
        |edit: &dyn Fn(&mut StagedReference) -> Result<&mut StagedReference, HolonError>| {
            let mut update = tx.mutation().stage_new_version(&book).unwrap();
            edit(&mut update).unwrap().staged_state().unwrap()
        };
    use StagedState::*;
    let (same, other) = (
        find(&tx, "Book.HolonType")?,
        find(&tx, "Logbook.HolonType")?,
    );
    let (ada, press) = (|| vec![(&ada).into()], || vec![(&press).into()]);
    assert_eq!(state_after(&|it| it.with_descriptor(&same)), ForUpdate);
    assert_eq!(
        state_after(&|it| it.remove_related_holons("AuthoredBy", press())),
        ForUpdate
    );
    assert_eq!(
        state_after(&|it| it.remove_related_holons("PublishedBy", press())),
        ForUpdateGraphOnly
    );
    assert_eq!(
        state_after(&|it| it.remove_related_holons("AuthoredBy", ada())),
        ForUpdateNewVersion
    );
    assert_eq!(
        state_after(&|it| it.with_descriptor(&other)),
        ForUpdateNewVersion
    );
    assert_eq!(
        state_after(&|it| it
            .remove_property_value("Unset")?
            .remove_related_holons("PublishedBy", press())),
        ForUpdateNewVersion
    );
    Ok(())
}

#[test]
fn a_new_version_copies_forward_links_and_follows_its_source() -> Outcome {
    let space = Space::new();
    let [mut version, ada, _] = space.save_book()?;
    for title in ["Second", "Third"] {
        let tx = space.begin();
        let mut update = tx.mutation().stage_new_version(&version)?;
        assert_eq!(names(&update), ["AuthoredBy", "DescribedBy", "PublishedBy"]);
        assert_eq!(update.predecessor()?, None);
        update.with_property_value("Title", title)?;
        assert_eq!(update.predecessor()?, Some((&version).into()));
        commit(&tx, CommitStatus::Complete);

        let next = saved(&update);
        assert_eq!(next.predecessor()?, Some((&version).into()));
        assert_eq!(
            version.related_holons("Successor")?.members(),
            [(&next).into()]
        );
        assert_ne!(next.versioned_key()?, version.versioned_key()?);
        version = next;
    }
    assert_eq!(names(&ada), ["AuthorOf", "DescribedBy"]);
    assert_eq!(names(&ada.clone_holon()?), ["DescribedBy"]);
    Ok(())
}

#[test]
fn a_clone_keeps_additional_links_and_starts_a_lineage() -> Outcome {
    let space = Space::new();
    let [_, ada, _] = space.save_book()?;
    let tx = space.begin();
    let mut log = described(&tx, "Log", "Logbook")?;
    log.add_related_holons("Mentions", vec![(&ada).into(), ada.into()])?;
    commit(&tx, CommitStatus::Complete);

    let tx = space.begin();
    let copy = tx
        .mutation()
        .stage_new_from_clone(saved(&log), "Copy".into())?;
    commit(&tx, CommitStatus::Complete);
    assert_eq!(related(&saved(&copy), "Mentions"), ["Ada"]);
    assert_eq!(saved(&copy).saved_holon()?.original_id, None);
    Ok(())
}

#[test]
fn removing_a_stand_in_removes_the_saved_link_both_ways() -> Outcome {
    let space = Space::new();
    let [book, _, press] = space.save_book()?;
    assert_eq!(related(&press, "Publishes"), ["Notes"]);
    let tx = space.begin();
    let mut update = tx.mutation().stage_new_version(&book)?;
    update.remove_related_holons(
        "PublishedBy",
        vec![tx.mutation().stage_new_version(&press)?.into()],
    )?;
    assert_eq!(commit(&tx, CommitStatus::Complete).saved, [(&book).into()]);
    assert!(related(&book, "PublishedBy").is_empty() && related(&press, "Publishes").is_empty());
    Ok(())
}

#[test]
fn an_undescribed_update_cannot_edit_relationships() -> Outcome {
    let space = Space::new();
    let tx = space.begin();
    let note = staged(&tx, "Note")?;
    commit(&tx, CommitStatus::Complete);
    let mut update = space.begin().mutation().stage_new_version(saved(&note))?;
    refused(
        update.add_related_holons("Knows", vec![]),
        Kind::MissingDescribedBy,
    );
    refused(
        update.remove_related_holons("Knows", vec![]),
        Kind::MissingDescribedBy,
    );
    Ok(())
}

#[test]
fn a_deleted_holon_cannot_be_read_cloned_updated_or_deleted() -> Outcome {
    let space = Space::new();
    let [book, ada, _] = space.save_book()?;
    let tx = space.begin();
    tx.prefetch(&[(&book).into(), (&ada).into()])?;
    assert_eq!(find(&tx, "Ada")?, ada);
    tx.mutation().delete_holon(&ada)?;

    assert!(related(&book, "AuthoredBy").is_empty());
    refused(find(&tx, "Ada"), Kind::HolonNotFound);
    refused(ada.key(), Kind::HolonNotFound);
    refused(ada.all_related_holons(), Kind::HolonNotFound);
    refused(ada.clone_holon(), Kind::HolonNotFound);
    refused(tx.mutation().stage_new_version(&ada), Kind::HolonNotFound);
    refused(tx.mutation().delete_holon(&ada), Kind::HolonNotFound);
    Ok(())
}
