//! MAP's own packages, from the folder in `MAP_SCHEMA_DIR`.

mod support;

use std::path::Path;

use support::{Desk, Outcome};

fn check(args: &[&str]) -> Outcome {
    let folder = std::env::var_os("MAP_SCHEMA_DIR").expect("MAP_SCHEMA_DIR is not set");
    let desk = Desk::empty();
    Outcome::of(
        desk.command(&["check"])
            .args(args)
            .current_dir(Path::new(&folder)),
    )
}

#[test]
fn the_memory_lane_gives_the_published_figures() {
    check(&["--core", "core", "core", "dance", "validation", "test"])
        .exits(0)
        .prints("core: 191 holons, 863 links, on MAP Core Schema-v0.0.7 from core (191 holons)\n")
        .prints("dance: 83 holons, 384 links, on MAP Core Schema-v0.0.7 from core (191 holons)\n")
        .prints(
            "validation: 155 holons, 512 links, on MAP Core Schema-v0.0.7 from core (191 holons)\n",
        )
        .prints("test: 9 holons, 42 links, on MAP Core Schema-v0.0.7 from core (191 holons)\n")
        .prints("no cases");
}

#[test]
#[cfg(feature = "conductor")]
fn so_does_the_conductor_lane() {
    let outcome = check(&["--lane", "conductor", "--core", "core", "core", "test"]);
    outcome
        .exits(0)
        .prints("core: 191 holons, 863 links, on MAP Core Schema-v0.0.7 from core (191 holons)\n")
        .prints("test: 9 holons, 42 links, on MAP Core Schema-v0.0.7 from core (191 holons)\n");
}

#[test]
fn on_the_bundled_core_they_are_told_of_the_flag() {
    check(&["dance"]).exits(1).prints("--core");
}
