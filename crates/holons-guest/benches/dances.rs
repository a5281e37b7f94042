//! How commits and loads scale on the memory storage, each against a tenth of its size.
//!
//! `cargo bench -p holons-guest --features memory --profile dev -- [HOLONS]`

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/dances/space.rs"]
mod space;

use std::time::{Duration, Instant};

use holons_guest::{call_zome_function, read_dance_reply};
use holons_model::{DanceRequest, LoadSet, RequestBody, encode};
use space::{Space, files, package, record, with};

/// One zome call, from encoded request to encoded reply.
fn time(space: &Space, dance: &str, body: RequestBody) -> Duration {
    let request = encode(&space.envelope(DanceRequest::standalone(dance, body))).unwrap();
    let storage = space.storage.snapshot();
    let start = Instant::now();
    let reply = storage.atomically(|it| call_zome_function(it, "dance_adapter", &request));
    let elapsed = start.elapsed();
    let session = read_dance_reply(&reply.unwrap()).unwrap().session.unwrap();
    let entries = session.staged_holons.holons;
    assert!(
        !entries.is_empty()
            && entries
                .iter()
                .all(|it| it.saved_id().is_some() && it.errors.is_empty())
    );
    elapsed
}

fn time_load(space: &Space, set: LoadSet) -> Duration {
    time(space, DanceRequest::LOAD_HOLONS, RequestBody::LoadSet(set))
}

/// People, and for each a book that they wrote.
fn library(holons: usize) -> LoadSet {
    let pair = |number| {
        let person = format!("Person {number}");
        let book = record(
            &format!("Book {number}"),
            "Book.HolonType",
            &[("AuthoredBy", &[&person])],
        );
        [
            with(record(&person, "Person.HolonType", &[]), "Name", &person),
            with(book, "Title", "Notes"),
        ]
    };
    files([(0..holons / 2).flat_map(pair).collect()])
}

fn time_commit(holons: usize) -> Duration {
    let mut loaded = Space::new();
    loaded.load(library(holons));
    let mut space = Space::new();
    space.session.staged_holons = loaded.session.staged_holons;
    for entry in &mut space.session.staged_holons.holons {
        entry.staged_state = holons_model::StagedState::ForCreate;
    }
    time(&space, DanceRequest::COMMIT, RequestBody::None)
}

fn least(runs: usize, run: impl Fn() -> Duration) -> Duration {
    (0..runs).map(|_| run()).min().unwrap()
}

fn main() {
    let holons = std::env::args()
        .find_map(|it| it.parse().ok())
        .unwrap_or(20_000);
    let core = least(5, || {
        time_load(&Space::bare(), package("happ/older-core-schema"))
    });
    println!("load of the bundled Core: {core:.1?}");
    if let Some(folder) = std::env::var_os("MAP_SCHEMA_DIR").map(std::path::PathBuf::from) {
        let mut space = Space::bare();
        for name in ["core", "validation"] {
            let set = package(folder.join(name));
            println!(
                "load of MAP's {name}: {:.1?}",
                least(5, || time_load(&space, set.clone()))
            );
            space.provide(set);
        }
    }
    println!("commit of 4 holons: {:.1?}", least(50, || time_commit(4)));
    let load = |holons| time_load(&Space::new(), library(holons));
    for (what, run) in [
        ("load", &load as &dyn Fn(usize) -> Duration),
        ("commit", &time_commit),
    ] {
        let (tenth, whole) = (least(3, || run(holons / 10)), least(2, || run(holons)));
        let ratio = whole.as_secs_f64() / tenth.as_secs_f64();
        println!(
            "{what} of {holons} holons: {whole:.1?}, {ratio:.1} times that of a tenth as many"
        );
    }
}
