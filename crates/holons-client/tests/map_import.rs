//! The parser and the lints on MAP's own packages, which `MAP_SCHEMA_DIR` names.

#[path = "import/package.rs"]
mod package;

use std::path::Path;

use holons_client::{lint_descriptors, read_import_files};
use holons_model::ContentSet;
use package::{bundled_core, check_package, test_schema, without_notes};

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

    // Only MAP's Core asks an array for its elements' type; the bundled one has no way to say it.
    let mut rules = test_schema("rules");
    let warnings = without_notes(lint_descriptors(&rules, [&core]).unwrap());
    let keys = Vec::from_iter(warnings.iter().map(|it| it.key.as_deref()));
    assert_eq!(keys, [Some("SoundingList.ValueArrayValueType")]);
    let parent = r#""target": "ValueArrayValueType.ValueType""#;
    let elements =
        r#"}, {"name": "ElementValueType", "target": "MapIntegerValueType.IntegerValueType""#;
    for file in &mut rules.files_to_load {
        file.raw_contents = file
            .raw_contents
            .replace(parent, &[parent, elements].concat());
    }
    assert_eq!(check_package(&rules, &[&core]), (38, 162));
}
