use std::fs;
use std::path::Path;

use holons_client::{ImportError, read_import_files};
use tempfile::TempDir;

use crate::support::only;

fn folder_with(names: &[&str]) -> TempDir {
    let folder = tempfile::Builder::new()
        .prefix(".my package")
        .tempdir()
        .unwrap();
    for name in names {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, name).unwrap();
    }
    folder
}

fn contents(path: &Path) -> Vec<String> {
    let files = read_import_files(path).unwrap().files_to_load.into_iter();
    files.map(|file| file.raw_contents).collect()
}

#[test]
fn a_folder_gives_its_import_files_in_order() {
    let wanted = ["a b.json", "more.json/c.json", "z.JSON", "книги.json"];
    let unwanted = [
        "tests/t.json",
        ".git/x.json",
        "._z.json",
        "~$z.json",
        "#z.json",
        "z.json~",
        "README.md",
    ];
    let folder = folder_with(&[&unwanted[..], &wanted[2..], &wanted[..2]].concat());
    assert_eq!(contents(folder.path()), wanted);
    assert_eq!(contents(&folder.path().join("tests")), ["tests/t.json"]);
}

#[test]
fn a_file_is_read_whatever_its_name_and_is_named_by_its_path() {
    let folder = folder_with(&[".books.txt"]);
    let path = folder.path().join(".books.txt");
    let file = only(read_import_files(&path).unwrap().files_to_load);
    assert_eq!(Path::new(&file.filename), path);
}

#[test]
fn a_missing_path_and_an_empty_folder_are_told_apart() {
    let folder = folder_with(&["tests/case.json"]);
    let error = read_import_files(folder.path()).unwrap_err();
    assert!(matches!(&error, ImportError::EmptyFolder(path) if path == folder.path()));
    let error = read_import_files(folder.path().join("gone")).unwrap_err();
    assert!(matches!(
        error,
        ImportError::File(dance_source::FileError::NotFound(_))
    ));
    assert!(error.to_string().ends_with("gone: no such file or folder"));
}

#[test]
fn another_encoding_is_refused_at_its_first_bad_byte() {
    let folder = folder_with(&[]);
    fs::write(folder.path().join("a.json"), b"{\n\"caf\xe9\": 1}").unwrap();
    fs::write(folder.path().join("b.json"), b"\xff\xfe{\0}\0").unwrap();
    let errors = read_import_files(folder.path()).unwrap_err().diagnostics();
    let found: Vec<_> = errors
        .iter()
        .map(|it| (&*it.message, it.line, it.column))
        .collect();
    let message = "the file is not UTF-8 text";
    assert_eq!(
        found,
        [(message, Some(2), Some(5)), (message, Some(1), Some(1))]
    );
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_only_a_dangling_import_file_is_an_error() {
    let (folder, other) = (folder_with(&[]), folder_with(&["shared.json"]));
    let link = |to: &Path, name| std::os::unix::fs::symlink(to, folder.path().join(name)).unwrap();
    link(&other.path().join("shared.json"), "a.json");
    link(folder.path(), "again");
    link(Path::new("nobody@host.1"), ".#a.json");
    assert_eq!(contents(folder.path()), ["shared.json"]);

    link(Path::new("gone"), "b.json");
    let error = read_import_files(folder.path()).unwrap_err();
    assert!(
        matches!(error, ImportError::File(dance_source::FileError::Unreadable(path, _)) if path.ends_with("b.json"))
    );
}

#[test]
fn tdl_is_named_as_such_unless_import_files_are_beside_it() {
    let folder = folder_with(&["README.md", "src/shop.TDL"]);
    let source = folder.path().join("src/shop.TDL");
    for path in [folder.path(), &source] {
        let error = only(read_import_files(path).unwrap_err().diagnostics());
        assert!(error.message.contains("TDL"), "{error}");
        assert_eq!(error.file.as_deref(), source.to_str());
    }
    let error = read_import_files(folder.path().join("gone.tdl")).unwrap_err();
    assert!(matches!(
        error,
        ImportError::File(dance_source::FileError::NotFound(_))
    ));
    let compiled = folder_with(&["shop.json", "shop.tdl"]);
    assert_eq!(contents(compiled.path()), ["shop.json"]);
}
