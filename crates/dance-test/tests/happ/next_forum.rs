//! The forum's next release, and builds of the forum whose manifests differ.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use dance_test::happ::App;
use tempfile::TempDir;
use test_happs::{apply_variant, build_forum, lay_out_forum};

use crate::support::folder_in_target;

static OLD: LazyLock<TempDir> = LazyLock::new(|| edited(&[]));

static NEXT: LazyLock<(App, TempDir)> = LazyLock::new(|| {
    let (folder, edits) = (
        edited(&[]),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/happ/next_forum.yaml"),
    );
    apply_variant(&edits, folder.path()).unwrap();
    build_forum(folder.path()).unwrap();
    (App::open(folder.path()).unwrap(), folder)
});

pub const DNA: &str = "dnas/forum/workdir/dna.yaml";

pub fn old_path() -> PathBuf {
    OLD.path().to_owned()
}

pub fn next_path() -> PathBuf {
    NEXT.1.path().to_owned()
}

pub fn next() -> App {
    NEXT.0.clone()
}

/// The field of a case that starts on the old build.
pub fn from_old() -> String {
    format!("happ: {:?},", old_path())
}

/// The forum as it is built, with the first of each text in a file replaced.
pub fn edited(edits: &[(&str, &str, &str)]) -> TempDir {
    let folder = folder_in_target();
    lay_out_forum(folder.path()).unwrap();
    for (file, old, new) in edits {
        let text = fs::read_to_string(folder.path().join(file)).unwrap();
        assert!(text.contains(old), "{file} has no {old}");
        fs::write(folder.path().join(file), text.replacen(old, new, 1)).unwrap();
    }
    folder
}

pub fn with_another_seed() -> TempDir {
    edited(&[(DNA, "network_seed: null", "network_seed: two")])
}
