//! The space holon, reads by id and key, queries and deletes.

use holons_model::HolonErrorKind::*;
use holons_model::HolonReferenceWire::Smart;
use holons_model::StagedState::ForUpdateNewVersion;
use holons_model::*;

use crate::space::{Space, staged, unknown_id};

fn all(space: &mut Space) -> ResponseBody {
    space
        .ask(DanceRequest::GET_ALL_HOLONS, RequestBody::None)
        .unwrap()
}

fn by_id(space: &mut Space, id: &LocalId) -> Result<ResponseBody, HolonErrorKind> {
    let body = RequestBody::HolonId(id.clone().into());
    space
        .ask(DanceRequest::GET_HOLON_BY_ID, body)
        .map_err(|error| error.kind())
}

#[test]
fn the_first_dance_creates_the_space_and_later_clients_find_it() {
    let mut space = Space::bare();
    let listed = all(&mut space);
    let id = space.session.local_holon_space.take().unwrap();
    assert_eq!(listed, ResponseBody::HolonCollection(vec![id.clone()]));
    assert_eq!(all(&mut space), listed);
    assert_eq!(space.session.local_holon_space.as_ref(), Some(&id));
    assert_eq!(space.delete(id).unwrap_err().kind(), DeletionNotAllowed);
}

#[test]
fn a_key_finds_the_one_head_that_has_it() {
    let mut space = Space::new();
    space.stage_a("Person", "Ada");
    space.stage("a__b");
    space.stage("Twin");
    space.stage("twin").with("Key", "Twin");
    space.save();
    assert_eq!(space.find("a").unwrap_err().kind(), HolonNotFound);
    assert_eq!(space.find("Twin").unwrap_err().kind(), DuplicateError);

    space
        .update("next", "Ada", ForUpdateNewVersion, &[])
        .with("Key", "Lovelace");
    space.save();
    assert_eq!(space.find("Ada").unwrap_err().kind(), HolonNotFound);
    space
        .update("left", "Lovelace", ForUpdateNewVersion, &[])
        .with("Name", "Left");
    space
        .update("right", "Lovelace", ForUpdateNewVersion, &[])
        .with("Name", "Right");
    space.save();
    assert_eq!(
        space.find("Lovelace").unwrap_err().kind(),
        MultipleLineageHeads
    );
}

#[test]
fn deleting_any_version_ends_the_lineage_and_hides_links_to_it() {
    let mut space = Space::new();
    space.stage_a("Book", "Notes");
    space.save();
    let before = all(&mut space);
    space.stage_a("Book", "Sequel").relate("Cites", &["Notes"]);
    space.save();
    let root = space.id("Sequel");
    space.update("next", "Sequel", ForUpdateNewVersion, &["Cites"]);
    space.save();
    let head = space.id("Sequel");

    assert_eq!(space.delete(head.clone()), Ok(ResponseBody::None));
    for version in [root, head] {
        assert_eq!(by_id(&mut space, &version), Err(HolonNotFound));
        assert_eq!(
            space
                .hop(Smart(version.clone()), "Cites")
                .unwrap_err()
                .kind(),
            HolonNotFound
        );
        assert_eq!(space.delete(version).unwrap_err().kind(), HolonNotFound);
    }
    assert!(space.related("Notes", "CitedBy").is_empty());
    assert_eq!(all(&mut space), before);
}

#[test]
fn reads_by_id_keep_their_positions() {
    let mut space = Space::new();
    let book = space.find("Book.HolonType").unwrap();
    assert_eq!(
        by_id(&mut space, &book.saved_id),
        Ok(ResponseBody::Holon(book.clone()))
    );
    let ids = RequestBody::HolonIds(vec![unknown_id().into(), book.saved_id.clone().into()]);
    let found = space.ask(DanceRequest::GET_HOLONS_BY_IDS, ids);
    assert_eq!(found, Ok(ResponseBody::Holons(vec![None, Some(book)])));
    assert_eq!(
        space.hop(Smart(unknown_id()), "Cites").unwrap_err().kind(),
        HolonNotFound
    );
}

#[test]
fn a_query_reads_a_live_entry_from_the_nursery_and_a_committed_one_from_the_space() {
    let mut space = Space::new();
    space.stage_a("Person", "Ada");
    space
        .stage_a("Book", "Notes")
        .relate("AuthoredBy", &["Ada"]);
    let member = |reference, key: &str| {
        Ok(vec![QueryMember {
            reference,
            key: Some(key.into()),
        }])
    };
    assert_eq!(
        space.hop(staged("Notes"), "AuthoredBy"),
        member(staged("Ada"), "Ada")
    );
    assert_eq!(space.hop(staged("Ada"), "AuthorOf"), Ok(vec![]));
    space.commit();
    let notes = Smart(space.id("Notes"));
    assert_eq!(
        space.hop(staged("Ada"), "AuthorOf"),
        member(notes.clone(), "Notes")
    );

    let sources = DanceType::QueryMethod(vec![staged("Ada"), notes]);
    let request = DanceRequest::new(
        DanceRequest::FETCH_ALL_RELATED_HOLONS,
        sources,
        RequestBody::None,
    );
    let Ok(ResponseBody::NodeCollection(nodes)) = space.dance(request) else {
        panic!("the query failed");
    };
    let names = |node: &QueryNode| node.relationships.keys().map(ToString::to_string).collect();
    let names: Vec<Vec<_>> = nodes.iter().map(names).collect();
    assert_eq!(
        names,
        [["AuthorOf", "DescribedBy"], ["AuthoredBy", "DescribedBy"]]
    );
}
