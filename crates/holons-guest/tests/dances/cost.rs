//! What a dance reads. On a conductor every read is a host call.

use std::collections::BTreeSet;

use holons_guest::dance_adapter;
use holons_model::{DanceRequest, LinkKind, LoadSet, RequestBody};

use crate::space::{Space, files, package, record};
use crate::watched::{Read, Watched};

/// The reads of a dance that must succeed, write, and read nothing twice.
#[track_caller]
fn reads(space: &Space, dance: &str, body: RequestBody) -> Vec<Read> {
    let storage = space.storage.snapshot();
    let watched = Watched::new(&storage);
    let reply = dance_adapter(
        &watched,
        space.envelope(DanceRequest::standalone(dance, body)),
    );
    assert_eq!(reply.response.error, None);
    assert!(storage.actions_written() > space.storage.actions_written() + 4);
    let reads = watched.reads.take();
    assert_eq!(
        reads.iter().collect::<BTreeSet<_>>().len(),
        reads.len(),
        "{reads:#?}"
    );
    reads
}

fn load_reads(space: &Space, set: LoadSet) -> Vec<Read> {
    reads(space, DanceRequest::LOAD_HOLONS, RequestBody::LoadSet(set))
}

#[test]
fn loading_core_reads_no_node_and_no_smartlink() {
    let reads = load_reads(&Space::bare(), package("happ/older-core-schema"));
    let is_index =
        |read: &Read| matches!(read, Read::Links(kind, ..) if *kind != LinkKind::SmartLink);
    assert!(reads.iter().all(is_index), "{reads:#?}");
}

#[test]
fn a_small_commit_reads_its_own_types_and_not_all_of_core() {
    let mut space = Space::new();
    space.stage_a("Person", "Ada").with("Name", "Ada");
    space
        .stage_a("Book", "Notes")
        .with("Title", "Notes")
        .relate("AuthoredBy", &["Ada"]);
    let count = reads(&space, DanceRequest::COMMIT, RequestBody::None).len();
    assert!(count <= 50, "{count} reads");
}

#[test]
fn each_further_holon_costs_one_read_for_its_key() {
    let space = Space::new();
    let books = |count: usize| {
        let book = |number| {
            record(
                &format!("B{number}"),
                "Book.HolonType",
                &[("Cites", &["B0"])],
            )
        };
        files([(0..count).map(book).collect()])
    };
    assert_eq!(
        load_reads(&space, books(101)).len(),
        load_reads(&space, books(1)).len() + 100
    );
}
