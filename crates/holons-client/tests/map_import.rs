//! The parser and the lints on MAP's own packages, which `MAP_SCHEMA_DIR` names.

#[path = "import/package.rs"]
mod package;

use std::path::Path;

use holons_client::read_import_files;
use holons_model::ContentSet;
use package::{bundled_core, check_package, test_schema};

fn map_package(name: &str) -> ContentSet {
    let folder = std::env::var_os("MAP_SCHEMA_DIR").expect("MAP_SCHEMA_DIR is not set");
    read_import_files(Path::new(&folder).join(name)).unwrap()
}

#[test]
fn maps_packages_give_their_published_figures_and_no_warning() {
    let core = map_package("core");
    assert_eq!(check_package(&core, &[]), (191, 863));
    assert_eq!(check_package(&map_package("dance"), &[&core]), (83, 384));
    assert_eq!(
        check_package(&map_package("validation"), &[&core]),
        (155, 512)
    );
    assert_eq!(check_package(&map_package("test"), &[&core]), (9, 42));
}

#[test]
fn each_sides_test_schemas_resolve_on_the_other_sides_core() {
    assert_eq!(
        check_package(&map_package("test"), &[&bundled_core()]),
        (9, 42)
    );
    let core = map_package("core");
    assert_eq!(check_package(&test_schema("library"), &[&core]), (14, 70));
    assert_eq!(check_package(&test_schema("rules"), &[&core]), (38, 161));
}
