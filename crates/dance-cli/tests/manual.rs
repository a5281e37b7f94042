//! Plays the manual's pages for schema authors, each in an empty folder.

#[path = "support/reader.rs"]
mod reader;
mod support;

use reader::follow;
use support::Desk;

#[test]
fn the_holon_tutorial_prints_what_it_shows() {
    let page = include_str!("../../../docs/holon-tutorial.md");
    assert_eq!(follow(&Desk::empty(), page), 5);
}

#[test]
fn the_example_package_passes_a_strict_check() {
    let page = include_str!("../../../docs/schema-packages.md");
    assert_eq!(follow(&Desk::empty(), page), 1);
}
