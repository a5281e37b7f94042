//! Temporary folders, which go when dropped, at exit, or with the next run after a kill.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use tempfile::TempDir;

use super::exit;
use crate::error::{At, Result};

const PREFIX: &str = "sweet-stage-run-";
/// Locked for as long as the process that owns the folder lives.
const LOCK: &str = "alive";
const REMOVAL_ATTEMPTS: usize = 100;

static ROOT: Mutex<Option<(PathBuf, File)>> = Mutex::new(None);

/// A new folder under this process's own.
pub(crate) fn folder() -> Result<TempDir> {
    let _work = exit::postpone()?;
    let mut root = ROOT.lock();
    let (path, _) = match &mut *root {
        Some(root) => root,
        none => none.insert(claim_root()?),
    };
    tempfile::tempdir_in(&*path).at(path)
}

/// Whether the file at `path` is in one of these folders, however links in its path are resolved.
pub(crate) fn holds(path: &str) -> bool {
    let root = ROOT.lock();
    let name = root.as_ref().and_then(|it| it.0.file_name());
    name.is_some_and(|name| Path::new(path).iter().any(|part| part == name))
}

fn remove_all() {
    if let Some((path, _)) = &*ROOT.lock() {
        remove(path);
    }
}

pub(crate) fn remove(folder: &Path) {
    // Another thread may add a file to a folder between its emptying and its removal.
    let _ = (0..REMOVAL_ATTEMPTS).any(|_| fs::remove_dir_all(folder).is_ok() || !folder.exists());
}

pub(crate) fn is_ours(metadata: &fs::Metadata) -> bool {
    // SAFETY: `geteuid` has no preconditions and cannot fail.
    metadata.uid() == unsafe { libc::geteuid() }
}

fn claim_root() -> Result<(PathBuf, File)> {
    let parent = std::env::temp_dir();
    exit::end_with(remove_all);
    sweep(&parent);
    let root = tempfile::Builder::new()
        .prefix(PREFIX)
        .permissions(Permissions::from_mode(0o700))
        .tempdir_in(&parent)
        .at(&parent)?;
    // The lock gets its name only once it is held, or a sweep could take us for dead.
    let unnamed = root.path().join("starting");
    let lock = File::create(&unnamed).at(&unnamed)?;
    lock.lock().at(&unnamed)?;
    fs::rename(&unnamed, root.path().join(LOCK)).at(&unnamed)?;
    Ok((root.keep(), lock))
}

/// Removes the folders of processes that were killed.
fn sweep(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let abandoned = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.metadata().is_ok_and(|it| it.is_dir() && is_ours(&it))
            && File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok());
        if abandoned {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_takes_only_the_folders_of_dead_processes() {
        let parent = tempfile::tempdir().unwrap();
        let make = |name: &str| {
            let path = parent.path().join(name);
            fs::create_dir(&path).unwrap();
            (File::create(path.join(LOCK)).unwrap(), path)
        };
        let (_, dead) = make("sweet-stage-run-dead");
        let (_, stranger) = make("other");
        let (lock, living) = make("sweet-stage-run-living");
        lock.lock().unwrap();

        sweep(parent.path());

        assert!(!dead.exists());
        assert!(living.exists() && stranger.exists());
    }
}
