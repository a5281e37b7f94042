use dance_test::prelude::*;
use dance_test::{Package, check_packages};
use holon_schema::package::PackageSet;
use serde_json::json;
use tempfile::TempDir;

use crate::{example, folder};

const CASE: &str = "version: 1\ncases: {name: counts, steps: {expect_count: 1}}";

/// A schema `name` with one type, which extends `parent`.
fn schema(name: &str, depends_on: &str, parent: &str) -> String {
    let holons = json!([
        {"key": name, "type": "Schema.HolonType", "properties": {"SchemaName": name},
         "relationships": [{"name": "DependsOn", "target": depends_on}]},
        {"key": format!("{name}.HolonType"), "type": "MetaHolonType.MetaTypeDescriptor",
         "properties": {"TypeName": name},
         "relationships": [{"name": "ComponentOf", "target": name}, {"name": "Extends", "target": parent}]},
    ]);
    format!("{:#}", json!({ "holons": holons }))
}

fn base(name: &str) -> String {
    schema(name, "MAP Core Schema-v0.0.7", "HolonType.TypeDescriptor")
}

fn check(root: &TempDir, names: &[&str]) -> Vec<Package> {
    check_packages(
        names.iter().map(|it| root.path().join(it)),
        &Bootstrap::in_memory(),
    )
}

#[track_caller]
fn assert_says(package: &Package, causes: &[&str]) {
    let said: Vec<_> = package
        .diagnostics()
        .iter()
        .map(ToString::to_string)
        .collect();
    let agree = said
        .iter()
        .zip(causes)
        .all(|(it, cause)| it.contains(cause));
    assert!(agree && said.len() == causes.len(), "{}", said.join("\n"));
}

#[test]
fn the_examples_pass() {
    for (name, figures, cases) in [("recipes", (6, 27), 3), ("menus", (4, 20), 2)] {
        let package = &check_packages([example(name)], &Bootstrap::in_memory())[0];
        assert_says(package, &[]);
        let report = package.suite().run();
        assert_eq!(report.count(Verdict::Passed), cases, "{report}");
        assert_eq!(
            package.figures().map(|it| (it.holons, it.links)),
            Some(figures)
        );
    }
}

#[test]
fn a_package_gets_its_closure_and_no_neighbour() {
    let (b, c) = (
        schema("B", "A", "A.HolonType"),
        schema("C", "B", "A.HolonType"),
    );
    let root = folder(&[
        ("a/s.json", &base("A")),
        ("b.json", &b),
        ("c/s.json", &c),
        ("d/s.json", &base("D")),
    ]);
    let names = ["c", "d", "b.json", "a", "d/../a"];
    let packages = check(&root, &names);
    let loads = |it: &Bootstrap| init_test_runtime(it).unwrap().provisioned().len();
    let found: Vec<_> = packages
        .iter()
        .map(|it| (it.name(), loads(it.bootstrap().unwrap())))
        .collect();
    assert_eq!(found, [("c", 4), ("d", 2), ("b.json", 3), ("a", 2)]);
    let set = PackageSet::read(names.map(|it| root.path().join(it)));
    assert_eq!(loads(&set.bootstrap(&Bootstrap::in_memory()).unwrap()), 5);
}

#[test]
fn a_neighbour_does_not_hide_an_undeclared_dependency() {
    let b = schema("B", "MAP Core Schema-v0.0.7", "A.HolonType");
    let root = folder(&[
        ("a/s.json", &base("A")),
        ("b/s.json", &b),
        ("b/tests/x.yaml", CASE),
    ]);
    let package = &check(&root, &["a", "b"])[1];
    assert_says(
        package,
        &["is in the package `a`, which is not a dependency"],
    );
    assert!(package.has_errors() && package.figures().is_none() && package.suite().is_empty());
    assert_says(&check(&root, &["b"])[0], &["--core"]);
}

#[test]
fn a_missing_dependency_is_reported_once() {
    let (b, c) = (
        schema("B", "A", "A.HolonType"),
        schema("C", "B", "A.HolonType"),
    );
    let root = folder(&[
        ("b/s.json", &b),
        ("c/s.json", &c),
        ("c/dance.yaml", "version: 1\ndepends_on: ../b"),
    ]);
    let packages = check(&root, &["b", "c"]);
    assert_says(&packages[0], &["the dependency `A` is missing"]);
    assert!(
        packages[0].diagnostics()[0]
            .excerpt
            .as_ref()
            .unwrap()
            .contains("\"A\"")
    );
    assert_says(&packages[1], &["its dependency `b` does not load"]);
    assert_says(
        &check(&root, &["c"])[0],
        &["`b` does not load", "`A` is missing"],
    );
}

#[test]
fn cycles_and_ambiguous_dependencies_are_refused() {
    let on = |name, other| schema(name, other, "HolonType.TypeDescriptor");
    let root = folder(&[
        ("a.json", &on("A", "B")),
        ("b.json", &on("B", "A")),
        ("b2.json", &base("B")),
    ]);
    assert_says(
        &check(&root, &["a.json", "b.json"])[0],
        &["a.json -> b.json -> a.json"],
    );
    assert_says(
        &check(&root, &["a.json", "b.json", "b2.json"])[0],
        &["is in both"],
    );
}

#[test]
fn strays_and_lints_are_warnings_and_a_broken_case_file_stops_no_other() {
    let root = folder(&[
        (
            "a/s.json",
            &base("A").replace("\"TypeName\"", "\"Descripton\": \"\", \"TypeName\""),
        ),
        ("a/tests/good.YML", CASE),
        ("a/tests/more/bad.yaml", "version: 1"),
        ("a/tests/old.yaml.txt", CASE),
        ("a/tests/.hidden", ""),
    ]);
    let package = &check(&root, &["a"])[0];
    assert_says(
        package,
        &["`cases` is missing", "Descripton", "old.yaml.txt"],
    );
    assert!(package.has_errors());
    assert_eq!(package.suite().names(), ["good: counts"]);
    assert!(!check(&root, &["a/tests/good.YML"])[0].has_errors());
}

#[test]
fn the_memory_lane_leaves_coordinators_out() {
    let root = folder(&[
        (
            "z/dance.yaml",
            "version: 1\ncoordinators: {cook: cook.wasm}",
        ),
        (
            "z/tests/z.yaml",
            "version: 1\ncases: {name: z, steps: {call: f, zome: cook}}",
        ),
    ]);
    let package = &check(&root, &["z"])[0];
    assert_says(package, &[]);
    assert_eq!(package.suite().run().count(Verdict::NeedsConductor), 1);
    let on_conductor = check_packages([package.path()], &Bootstrap::conductor());
    assert_says(&on_conductor[0], &["build the zome first"]);
}

#[test]
fn a_manifest_names_the_core_unless_one_is_asked_for() {
    let core = example("../../happ/older-core-schema");
    let root = folder(&[
        ("a/s.json", &base("A")),
        ("a/dance.yaml", "version: 1\ncore: absent"),
    ]);
    assert_says(&check(&root, &["a"])[0], &["dance.yaml:2:7"]);
    let paths = [root.path().join("a"), core.clone()];
    let packages = check_packages(paths, &Bootstrap::in_memory().with_core(core));
    packages.iter().for_each(|it| assert_says(it, &[]));
    let as_core = init_test_runtime(packages[1].bootstrap().unwrap()).unwrap();
    assert_eq!(as_core.provisioned(), [packages[1].figures().unwrap()]);
}

#[test]
fn a_manifest_is_read_as_it_was_saved_or_names_its_fault() {
    let manifests: [(&str, &[&str]); 6] = [
        ("\u{feff}version: '1'\r\ndepends_on: ..\\a\r\n", &[]),
        (
            "version: 1\ndepends_on: [../a, ../d]",
            &["`d` is not loaded"],
        ),
        (
            "version: 1\ndepends-on: [../a]",
            &["did you mean `depends_on`"],
        ),
        ("depends_on: [../x]", &["`version` is missing"]),
        ("version: 1\ndepends_on: [../x]", &["no such file"]),
        ("version: 9", &["version 9"]),
    ];
    for (manifest, causes) in manifests {
        let b = schema("B", "A", "A.HolonType");
        let files = [
            ("a/s.json", &*base("A")),
            ("d/s.json", &base("D")),
            ("b/s.json", &b),
            ("b/dance.yaml", manifest),
        ];
        assert_says(&check(&folder(&files), &["b"])[0], causes);
    }
}

#[test]
fn a_coordinator_must_be_wasm_and_have_a_name_of_its_own() {
    let manifest = "version: 1\ncoordinators: {holons: a.wasm, cook: a.wasm}";
    let root = folder(&[("z/dance.yaml", manifest), ("z/a.wasm", "text")]);
    let package = &check_packages([root.path().join("z")], &Bootstrap::conductor())[0];
    assert_says(package, &["`holons` is taken", "it is not WASM"]);
}

#[test]
fn a_chain_of_dependencies_has_a_limit() {
    let link = |n: usize| match n {
        0 => ("p0.json".to_owned(), base("P0")),
        _ => {
            let below = format!("P{}", n - 1);
            (
                format!("p{n}.json"),
                schema(&format!("P{n}"), &below, "HolonType.TypeDescriptor"),
            )
        }
    };
    let files = Vec::from_iter((0..=65).rev().map(link));
    let root = folder(&Vec::from_iter(
        files.iter().map(|(name, text)| (&**name, &**text)),
    ));
    let set = PackageSet::read(files.iter().map(|it| root.path().join(&it.0)));
    assert_says(&set.check(0, &Bootstrap::in_memory()), &["limit of 64"]);
}

#[test]
fn cases_and_manifests_that_nothing_reads_are_named() {
    let root = folder(&[
        ("a/s.json", &base("A")),
        ("a/inner/dance.yaml", "version: 1"),
        ("a/inner/tests/one.yaml", CASE),
        ("a/other.yaml", "colour: red"),
        ("a/test/two.yaml", CASE),
        ("a/tests/three.yaml", CASE),
    ]);
    assert_says(
        &check(&root, &["a"])[0],
        &["inner/dance.yaml", "one.yaml", "two.yaml"],
    );
}

#[test]
fn a_dependency_that_is_not_there_yet_is_watched_for() {
    let root = folder(&[("a/dance.yaml", "version: 1\ndepends_on: later")]);
    assert_says(&check(&root, &["a"])[0], &["later: no such file or folder"]);
    let watched = PackageSet::read([root.path().join("a")]).watched_paths();
    assert!(
        watched.iter().any(|it| it.ends_with("later")),
        "{watched:?}"
    );
}
