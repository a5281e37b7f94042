//! Each step is handed over with the reader of the file that it is written in.

use std::fs;
use std::path::PathBuf;

use dance_source::Origin;
use dance_source::yaml::Reader;
use tempfile::TempDir;

use super::{Vocabulary, Written, find_cases, read_file};

/// Each step is a path.
struct Paths(Vec<(Origin, PathBuf)>);

impl Vocabulary for Paths {
    const CASE_FIELDS: &[&str] = &["name", "rows", "steps"];
    const MARKERS: &[&str] = &[];

    fn from_words<'a>(_: &'a Reader<'a>, written: Written<'_>) -> Self {
        let steps = written.setup.iter().chain(written.steps);
        let paths = steps.filter_map(|it| Some((it.reader.origin(it), it.reader.path(it)?)));
        Self(paths.collect())
    }
}

fn folder(shared: &str, case: &str) -> TempDir {
    let root = TempDir::new().unwrap();
    let case = format!("version: 1\nsetup_from: ../shared/s.yaml\nsetup: own\ncases:\n{case}");
    let shared = format!("version: 1\nsetup:\n{shared}");
    for (name, text) in [
        ("cases/a", &case),
        ("cases/b", &case),
        ("shared/s", &shared),
    ] {
        let path = root.path().join(name).with_extension("yaml");
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

#[test]
fn a_step_has_the_line_and_the_folder_of_its_own_file() {
    let case = "- {name: it, rows: {one: {x: given}}, steps: last}";
    let root = folder("- first\n- $x", case);
    let at = |name: &str| root.path().join(name);
    let origin = |name, line, column| Origin::new(at(name).to_string_lossy(), line, column);
    let read = read_file::<Paths>(&at("cases/a.yaml")).unwrap();
    let expected = [
        (origin("shared/s.yaml", 3, 3), at("shared/first")),
        (origin("shared/s.yaml", 4, 3), at("shared/given")),
        (origin("cases/a.yaml", 3, 8), at("cases/own")),
        (origin("cases/a.yaml", 5, 46), at("cases/last")),
    ];
    assert_eq!(read[0].0.0, expected);
}

#[test]
fn a_wrong_step_is_told_once_at_its_own_line() {
    let root = folder("- first\n- [wrong]", "- {name: it, steps: last}");
    let found = find_cases::<Paths>(root.path(), |case, _| case);
    let [(name, error)] = found.broken.as_slice() else {
        panic!("{:?}", found.broken);
    };
    let [error] = error.diagnostics() else {
        panic!("{error}");
    };
    assert_eq!(PathBuf::from(name), PathBuf::from("shared/s"));
    assert_eq!(error.line, Some(4));
    assert_eq!(error.excerpt.as_deref(), Some("- [wrong]"));
    assert!(found.cases.is_empty() && found.warnings.is_empty());
}

#[test]
fn set_up_files_are_listed_and_one_that_nothing_uses_is_warned_of() {
    let root = folder("- first", "- {name: it, steps: last}");
    let at = |name: &str| root.path().join(name);
    fs::write(at("idle.yaml"), "version: 1\nsetup: idle").unwrap();
    let found = find_cases::<Paths>(root.path(), |case, _| case);
    assert_eq!(found.setup_files, [at("shared/s.yaml")]);
    let warned = found.warnings.iter().filter_map(|it| it.file.as_deref());
    assert_eq!(Vec::from_iter(warned), [at("idle.yaml").to_str().unwrap()]);
    assert!(found.broken.is_empty() && found.strays.is_empty());

    // A file that cannot be read may be the one that uses it.
    fs::write(at("cases/b.yaml"), "{").unwrap();
    let found = find_cases::<Paths>(root.path(), |case, _| case);
    assert_eq!((found.broken.len(), found.warnings.len()), (1, 0));
}
