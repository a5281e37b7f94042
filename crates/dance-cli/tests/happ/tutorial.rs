//! Plays the tutorial, and the README's first case, as a reader would.

use crate::reader::follow;
use crate::support::Desk;

#[test]
fn the_tutorial_prints_what_it_shows() {
    let page = include_str!("../../../../docs/happ-tutorial.md");
    assert_eq!(follow(&Desk::with_forum(), page), 7);
}

#[test]
fn so_does_the_readme() {
    let page = include_str!("../../../../README.md");
    assert_eq!(follow(&Desk::with_forum(), page), 1);
}
