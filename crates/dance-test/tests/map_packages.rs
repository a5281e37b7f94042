//! MAP's own packages, from the folder in `MAP_SCHEMA_DIR`.

use std::path::PathBuf;

use dance_test::{Bootstrap, check_packages};

#[test]
fn each_package_loads_on_its_core() {
    let root = PathBuf::from(std::env::var_os("MAP_SCHEMA_DIR").expect("MAP_SCHEMA_DIR is set"));
    let paths = ["core", "dance", "validation", "test"].map(|it| root.join(it));
    let packages = check_packages(&paths, &Bootstrap::in_memory().with_core(&paths[0]));
    let figures = packages
        .iter()
        .map(|it| it.figures().map(|it| (it.holons, it.links)));
    let expected = [(191, 863), (83, 384), (155, 512), (9, 42)].map(Some);
    assert_eq!(figures.collect::<Vec<_>>(), expected, "{packages:#?}");
}
