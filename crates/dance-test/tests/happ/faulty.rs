//! One forum with eight of the faulty variants' slips, one for each check.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use dance_test::happ::App;
use test_happs::{apply_variant, build_forum, lay_out_forum};

use crate::support::folder_in_target;

const SLIPS: [&str; 8] = [
    "first-profile-link-indexed",
    "posted-before-commit",
    "inbox-link-opens-message",
    "hidden-read-from-own-chain",
    "deletes-compared-with-themselves",
    "edit-checks-only-the-author",
    "unlinked-by-the-deletion",
    "list-prunes-stale-likes",
];

/// A list whose items have no hash of an entry.
const LIST_AUTHORS: &str = "
#[hdk_extern]
fn list_authors() -> ExternResult<Vec<AgentPubKey>> {
    let links = links_from(all_posts()?, LinkTypes::AllPosts)?;
    Ok(links.into_iter().map(|it| it.author).collect())
}";

fn variants() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/faulty-forums")
}

static BUILD: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let folder = folder_in_target();
    lay_out_forum(folder.path()).unwrap();
    for slip in SLIPS {
        apply_variant(
            &variants().join(format!("tuning/{slip}.yaml")),
            folder.path(),
        )
        .unwrap();
    }
    let posts = folder
        .path()
        .join("dnas/forum/zomes/coordinator/forum/src/posts.rs");
    fs::write(&posts, fs::read_to_string(&posts).unwrap() + LIST_AUTHORS).unwrap();
    build_forum(folder.path()).unwrap();
    folder
});

/// With these lines added to its `dance.yaml`.
pub fn faulty_forum(settings: &str) -> App {
    let (folder, happ) = (
        tempfile::tempdir().unwrap(),
        BUILD.path().join("workdir/happ.yaml"),
    );
    let text = format!(
        "version: 1\nhapp: {happ:?}\nproperties: {{forum: {{moderator: $alice}}}}\n{settings}"
    );
    fs::write(folder.path().join("dance.yaml"), text).unwrap();
    App::open(folder.path()).unwrap()
}

#[test]
fn every_variant_still_applies_to_the_forum() {
    let sets = ["tuning", "held-out"].map(|it| fs::read_dir(variants().join(it)).unwrap());
    let applied = sets.into_iter().flatten().map(|variant| {
        let folder = tempfile::tempdir().unwrap();
        lay_out_forum(folder.path()).unwrap();
        apply_variant(&variant.unwrap().path(), folder.path()).unwrap();
    });
    assert_eq!(applied.count(), 30);
}
