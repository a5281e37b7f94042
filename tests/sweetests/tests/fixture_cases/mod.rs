//! The fixtures. Most use the concise form; those in `adders` are written as MAP's are.

pub mod adders;
pub mod bare_space;
pub mod calls;
pub mod descriptors;
pub mod lifecycle;
pub mod link_rules;
pub mod links;
pub mod loading;
pub mod value_rules;
pub mod versions;

use dance_test::prelude::*;

/// What every fixture returns.
pub type Case = Result<DancesTestCase, HolonError>;

fn book(d: &Dance, title: &str) -> PlannedHolon {
    let book = d.stage(title).described_by("Book.HolonType");
    book.with("Title", title)
}

fn person(d: &Dance, name: &str) -> PlannedHolon {
    let person = d.stage(name).described_by("Person.HolonType");
    person.with("Name", name)
}

fn publisher(d: &Dance, name: &str) -> PlannedHolon {
    let publisher = d.stage(name).described_by("Publisher.HolonType");
    publisher.with("Name", name)
}

fn ship(d: &Dance, key: &str) -> PlannedHolon {
    let ship = d.stage(key).described_by("Ship.HolonType");
    ship.with("CallSign", "GBTT")
}

fn sailor(d: &Dance, key: &str) -> PlannedHolon {
    d.stage(key).described_by("Sailor.HolonType")
}

fn harbour(d: &Dance, key: &str) -> PlannedHolon {
    d.stage(key).described_by("Harbour.HolonType")
}
