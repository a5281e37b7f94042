use crate::package::{bundled_core, check_package, test_schema};

#[test]
fn the_bundled_core_stands_alone() {
    assert_eq!(check_package(&bundled_core(), &[]), (99, 433));
}

#[test]
fn the_test_schemas_need_only_the_bundled_core() {
    let core = bundled_core();
    assert_eq!(check_package(&test_schema("library"), &[&core]), (14, 70));
    assert_eq!(check_package(&test_schema("rules"), &[&core]), (38, 161));
}

#[test]
#[should_panic(expected = "unresolved")]
fn a_test_schema_does_not_stand_alone() {
    check_package(&test_schema("library"), &[]);
}
