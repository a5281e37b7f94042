//! A case on the forum, as a crate outside the project has it.

use dance_test::happ::{App, Case, length};

#[test]
fn the_forum_starts_empty() {
    let forum = App::open(std::env::var_os("FORUM").unwrap()).unwrap();
    let case = Case::new("nothing is there at first").steps(|d| {
        let alice = d.agent("alice");
        alice.call("list_posts", ()).returns(length(0));
        alice.call("get_profile", alice.key()).returns(());
    });
    forum.play(case).assert_passed();
}
