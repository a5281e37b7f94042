//! Zome functions, dances by name, and a step that the language does not have.

use dance_test::prelude::*;
use holons_model::{HolonNode, HolonWriteRequest, ResponseBody};

use super::{Case, book, person};

/// The name under which a `Bootstrap` has [`has_members`].
pub const HAS_MEMBERS: &str = "has members";

/// A custom step: a relationship of the holon has this many members.
pub fn has_members(step: &StepContext) -> Result<(), Box<Failure>> {
    let (name, expected): (String, usize) = step.payload()?;
    let found = step.holon(0)?.related_holons(name.as_str())?.len();
    if found != expected {
        return Err(Failure::mismatch(name, expected, found).into());
    }
    Ok(())
}

pub fn a_custom_step_reads_the_holon_as_it_is_now() -> Case {
    Dance::plan("a custom step reads the holon as it is now", |d| {
        let ada = person(d, "Ada");
        book(d, "Notes").relate("AuthoredBy", [&ada]);
        d.custom(HAS_MEMBERS, ("AuthorOf", 0), &[&ada]);
        d.commit();
        d.custom(HAS_MEMBERS, ("AuthorOf", 1), &[&ada]);
    })
}

pub fn a_zome_function_takes_a_saved_id() -> Case {
    Dance::plan("a zome function takes a saved id", |d| {
        d.allow(Slip::Untyped);
        let notes = d.stage("Notes");
        d.commit();
        d.call("holons", "smartlink_expand_all", notes.id())
            .returns([(); 0]);

        d.begin();
        d.delete(&notes);
        d.call("holons", "holon_storage_get", notes.id())
            .returns(None::<()>);
    })
}

pub fn a_zome_function_says_why_it_refuses() -> Case {
    Dance::plan("a zome function says why it refuses", |d| {
        let orphan = HolonWriteRequest::PublishVersion {
            holon_node: HolonNode::default(),
            predecessor_ids: Vec::new(),
        };
        d.call("holons", "holon_storage_persist", orphan)
            .fails_saying("at least one predecessor");
        d.expect_count(1);
    })
}

pub fn a_dance_is_sent_by_name() -> Case {
    Dance::plan("a dance is sent by name", |d| {
        d.allow(Slip::Untyped);
        use HolonErrorKind::{HolonNotFound, InvalidParameter, NotImplemented};
        let by_key = |body| DanceRequest::standalone(DanceRequest::GET_HOLON_BY_KEY, body);
        d.dance(by_key(RequestBody::Key("Notes".into())))
            .fails_with(HolonNotFound);
        d.stage("Notes");
        d.commit();

        d.begin();
        d.dance(by_key(RequestBody::Key("Notes".into())));
        d.dance(by_key(RequestBody::None))
            .fails_with(InvalidParameter);
        d.dance(DanceRequest::standalone("tango", RequestBody::None))
            .fails_with(NotImplemented);
        let no_ids = RequestBody::HolonIds(Vec::new());
        d.dance(DanceRequest::standalone(
            DanceRequest::GET_HOLONS_BY_IDS,
            no_ids,
        ))
        .returns(ResponseBody::Holons(Vec::new()));
    })
}
