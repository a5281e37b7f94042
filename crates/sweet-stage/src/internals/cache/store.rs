//! Templates on disk, shared between processes.
//!
//! `KEY/` is a template, `KEY.lock` is held by whoever builds or evicts it, and `KEY.partial/` is
//! one being written. Readers take no lock: they copy a template and check the copy.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::TempDir;

use super::files::{self, MANIFEST};
use super::key::Key;
use crate::error::{At, Result};
use crate::internals::process::scratch;
use crate::plan::CacheConfig;

pub(crate) struct Cache(pub CacheConfig);

impl Cache {
    /// Makes the folder, for this user alone: a template holds machine code that conductors run.
    pub(crate) fn prepare(&self) -> Result<()> {
        let folder = &self.0.folder;
        let created = DirBuilder::new().recursive(true).mode(0o700).create(folder);
        let metadata = created.and_then(|()| fs::metadata(folder)).at(folder)?;
        if !scratch::is_ours(&metadata) {
            return Err(io::Error::other("it belongs to another user")).at(folder);
        }
        if metadata.mode() & 0o077 != 0 {
            fs::set_permissions(folder, Permissions::from_mode(0o700)).at(folder)?;
        }
        Ok(())
    }

    /// A private copy of the template, or none if it is absent or damaged.
    pub(crate) fn load(&self, key: &Key) -> Result<Option<TempDir>> {
        let (template, copy) = (self.path(key, ""), scratch::folder()?);
        match files::copy(&template, copy.path()) {
            Ok(()) if files::is_intact(copy.path()) => {}
            Err(error) if error.is_lack_of_space() => return Err(error),
            _ => return Ok(None),
        }
        self.note_use(key);
        Ok(Some(copy))
    }

    /// One file of what is kept under `key`, or none if it is absent or damaged.
    pub(crate) fn read(&self, key: &Key, file: &str) -> Option<Vec<u8>> {
        files::read_intact(&self.path(key, ""), file).inspect(|_| self.note_use(key))
    }

    fn note_use(&self, key: &Key) {
        let manifest = File::open(self.path(key, "").join(MANIFEST));
        let _ = manifest.and_then(|file| file.set_modified(SystemTime::now()));
    }

    /// Waits until no other process builds `key`. The system frees the lock of one that is killed.
    pub(crate) fn lock(&self, key: &Key) -> Result<File> {
        let path = self.path(key, ".lock");
        loop {
            let lock = File::create(&path).at(&path)?;
            lock.lock().at(&path)?;
            // Eviction unlinks a lock file while holding it.
            if lock.metadata().at(&path)?.nlink() > 0 {
                return Ok(lock);
            }
        }
    }

    /// Stores a sealed template, all at once. The caller holds its lock.
    pub(crate) fn publish(&self, key: &Key, sealed: &Path) -> Result<()> {
        let (partial, template) = (self.path(key, ".partial"), self.path(key, ""));
        self.remove(key);
        let copied = files::copy(sealed, &partial);
        let published = copied.and_then(|()| fs::rename(&partial, &template).at(&template));
        if published.is_err() {
            self.remove(key);
        }
        self.evict(key);
        published
    }

    /// Removes what killed builds left, and the least recently used templates above the limit.
    fn evict(&self, newest: &Key) {
        let entries = fs::read_dir(&self.0.folder).into_iter().flatten().flatten();
        let stem = |entry: fs::DirEntry| Key::parse(entry.path().file_stem()?.to_str()?);
        let mut keys: Vec<_> = entries.filter_map(stem).collect();
        keys.sort();
        keys.dedup();
        keys.retain(|key| key != newest);
        keys.sort_by_cached_key(|key| std::cmp::Reverse(self.last_used(key)));

        let mut total = files::size(&self.path(newest, ""));
        for key in keys {
            total += files::size(&self.path(&key, ""));
            if total <= self.0.limit && self.last_used(&key).is_some() {
                continue;
            }
            let path = self.path(&key, ".lock");
            if let Some(_lock) = File::create(&path).ok().filter(|it| it.try_lock().is_ok()) {
                // Its builder may have published between our look and our lock.
                if total > self.0.limit || self.last_used(&key).is_none() {
                    self.remove(&key);
                    let _ = fs::remove_file(path);
                }
            }
        }
    }

    fn last_used(&self, key: &Key) -> Option<SystemTime> {
        let manifest = fs::metadata(self.path(key, "").join(MANIFEST));
        manifest.and_then(|metadata| metadata.modified()).ok()
    }

    fn remove(&self, key: &Key) {
        for path in [self.path(key, ""), self.path(key, ".partial")] {
            let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
        }
    }

    fn path(&self, key: &Key, suffix: &str) -> PathBuf {
        self.0.folder.join(format!("{}{suffix}", key.as_str()))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn key(digit: char) -> Key {
        Key::parse(&digit.to_string().repeat(64)).unwrap()
    }

    fn cache(limit: u64) -> (Cache, TempDir) {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache(CacheConfig::locate(Some(root.path().into()), limit));
        cache.prepare().unwrap();
        (cache, root)
    }

    /// Publishes about 10 kB, last used `age` seconds ago.
    fn publish(cache: &Cache, key: &Key, age: u64) {
        let sealed = tempfile::tempdir().unwrap();
        fs::write(sealed.path().join("data"), [7; 10_000]).unwrap();
        files::seal(sealed.path()).unwrap();
        let _lock = cache.lock(key).unwrap();
        cache.publish(key, sealed.path()).unwrap();
        let manifest = File::open(cache.path(key, "").join(MANIFEST)).unwrap();
        let used = SystemTime::now() - Duration::from_secs(age);
        manifest.set_modified(used).unwrap();
    }

    #[test]
    fn the_least_recently_used_template_is_evicted() {
        let (cache, _root) = cache(25_000);
        publish(&cache, &key('a'), 20);
        publish(&cache, &key('b'), 10);
        assert!(cache.load(&key('a')).unwrap().is_some());
        publish(&cache, &key('c'), 0);

        let kept = ['a', 'b', 'c'].map(|digit| cache.path(&key(digit), "").exists());
        assert_eq!(kept, [true, false, true]);
    }

    #[test]
    fn eviction_clears_dead_builds_and_spares_live_ones_and_strangers() {
        let (cache, _root) = cache(0);
        let [dead, live] = ['a', 'b'].map(|digit| cache.path(&key(digit), ".partial"));
        let stranger = cache.0.folder.join("notes");
        for folder in [&dead, &live, &stranger] {
            fs::create_dir(folder).unwrap();
        }
        let _building = cache.lock(&key('b')).unwrap();
        publish(&cache, &key('c'), 0);

        assert!(!dead.exists());
        assert!(live.exists() && stranger.exists());
        assert!(cache.load(&key('c')).unwrap().is_some());
    }

    #[test]
    fn every_kind_of_damage_is_a_miss() {
        let damages: [fn(&Path) -> io::Result<()>; 6] = [
            |template| fs::write(template.join("data"), [7; 9_999]),
            |template| fs::write(template.join("data"), [8; 10_000]),
            |template| fs::remove_file(template.join("data")),
            |template| fs::write(template.join("data-wal"), "extra"),
            |template| fs::write(template.join(MANIFEST), "{"),
            |template| fs::remove_file(template.join(MANIFEST)),
        ];
        let (cache, _root) = cache(u64::MAX);
        for damage in damages {
            publish(&cache, &key('a'), 0);
            assert!(cache.load(&key('a')).unwrap().is_some());
            damage(&cache.path(&key('a'), "")).unwrap();
            assert!(cache.load(&key('a')).unwrap().is_none());
        }
    }

    #[test]
    fn the_folder_is_made_private() {
        let (cache, _root) = cache(0);
        fs::set_permissions(&cache.0.folder, Permissions::from_mode(0o777)).unwrap();
        cache.prepare().unwrap();
        assert_eq!(fs::metadata(&cache.0.folder).unwrap().mode() & 0o777, 0o700);
    }
}
