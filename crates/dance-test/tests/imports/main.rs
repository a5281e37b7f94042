//! Holds the modules of our crates apart.

mod graph;

use std::collections::BTreeSet;
use std::path::Path;

use graph::Imports;
use rstest::rstest;

fn of_crate(name: &str) -> Imports {
    Imports::of(&Path::new("..").join(name).join("src"))
}

#[test]
fn the_subjects_use_the_engine_and_the_engine_no_subject() {
    let pairs = of_crate("dance-test").between_siblings();
    let used_by = |user| Vec::from_iter(pairs.iter().filter(|it| it.0 == user).map(|it| &it.1));
    assert_eq!(used_by("engine"), [""; 0]);
    assert_eq!(used_by("holons"), ["engine"]);
    assert_eq!(used_by("happ"), ["engine"]);
}

#[rstest]
fn of_the_holon_crates_only_the_client_is_used_by(#[values("engine", "happ")] module: &str) {
    let imports = of_crate("dance-test");
    let mut used = imports.beginnings(module);
    used.retain(|it| it.starts_with("holons") || (module == "engine" && *it == "crate"));
    assert_eq!(used, BTreeSet::from(["holons_client"]));
}

#[rstest]
fn no_imports_go_in_a_circle(
    #[values(
        "dance-cli",
        "dance-test",
        "holons-client",
        "holons-guest",
        "sweet-stage",
        "zome-probe"
    )]
    name: &str,
) {
    let imports = of_crate(name);
    assert!(imports.between_siblings().len() > 5);
    assert_eq!(imports.in_circles(), BTreeSet::new());
}

#[rstest]
#[case::through_a_re_export("use crate::Other;", 3)]
#[case::in_a_group("use super::{a::{self}};", 3)]
#[case::by_a_glob("use crate::a::*;", 3)]
#[case::in_a_body("fn f() { crate::a::inner::g() }", 3)]
#[case::through_a_prelude("use crate::Another;", 3)]
#[case::through_an_alias("use crate as root; fn f(_: root::a::A) {}", 3)]
#[case::in_a_macro("fn f() { assert!(x, crate::a::g()) }", 3)]
#[case::only_in_tests("#[cfg(test)] mod tests { use crate::a::A; }", 0)]
#[case::of_another_crate("use a::A;", 0)]
fn a_planted_circle_is_found(#[case] last: &str, #[case] pairs: usize) {
    let source = tempfile::tempdir().unwrap();
    std::fs::create_dir(source.path().join("a")).unwrap();
    for (name, text) in [
        (
            "lib.rs",
            "mod a; mod b; mod c; mod all; pub use a::A as Other; pub use all::*;",
        ),
        ("all.rs", "pub use crate::a::A as Another;"),
        ("a/mod.rs", "mod inner; pub struct A;"),
        ("a/inner.rs", "use super::super::b::B;"),
        ("b.rs", "pub struct B(crate::c::C);"),
        ("c.rs", last),
    ] {
        std::fs::write(source.path().join(name), text).unwrap();
    }
    assert_eq!(Imports::of(source.path()).in_circles().len(), pairs);
}
