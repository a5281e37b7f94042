//! The entries of a keystore, as a store for Lair's server that can be saved and cut back.

use std::path::Path;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::{BoxFuture, ready};
use lair_keystore_api::dependencies::sodoken::SizedLockedArray;
use lair_keystore_api::lair_store::traits::{AsLairStore, AsLairStoreFactory};
use lair_keystore_api::prelude::{
    Ed25519PubKey, LairEntry, LairEntryInfo, LairEntryInner, LairResult, LairStore, SeedInfo,
    SharedSizedLockedArray, X25519PubKey,
};
use parking_lot::Mutex;

use crate::error::{At, During, Result};

pub(super) fn locked(bytes: [u8; 32]) -> std::io::Result<SharedSizedLockedArray<32>> {
    let mut array = SizedLockedArray::new()?;
    array.lock().copy_from_slice(&bytes);
    Ok(Arc::new(array.into()))
}

#[derive(Clone)]
pub(super) struct Store {
    pub entries: Arc<Mutex<Vec<LairEntry>>>,
    /// Seals the entries. It is fixed, so that another process can open them.
    key: SharedSizedLockedArray<32>,
}

impl Store {
    pub fn of(entries: Vec<LairEntry>) -> std::io::Result<Self> {
        Ok(Self {
            entries: Arc::new(Mutex::new(entries)),
            key: locked([1; 32])?,
        })
    }

    pub fn save(&self, file: &Path) -> Result<()> {
        let bytes = rmp_serde::to_vec_named(&*self.entries.lock()).during("save the keystore")?;
        std::fs::write(file, bytes).at(file)
    }

    /// The texts are those of Lair's own store, since zomes see them.
    fn find(
        &self,
        absence: &'static str,
        is_wanted: impl Fn(&LairEntry) -> bool,
    ) -> BoxFuture<'static, LairResult<LairEntry>> {
        let found = self.entries.lock().iter().find(|it| is_wanted(it)).cloned();
        ready(found.ok_or_else(|| absence.into())).boxed()
    }
}

/// Holochain stores nothing but plain seeds.
fn seed_in(entry: &LairEntry) -> Option<&SeedInfo> {
    match &**entry {
        LairEntryInner::Seed { seed_info, .. } => Some(seed_info),
        _ => None,
    }
}

impl AsLairStoreFactory for Store {
    fn connect_to_store(
        &self,
        _: SharedSizedLockedArray<32>,
    ) -> BoxFuture<'static, LairResult<LairStore>> {
        ready(Ok(LairStore(Arc::new(self.clone())))).boxed()
    }
}

impl AsLairStore for Store {
    fn get_bidi_ctx_key(&self) -> SharedSizedLockedArray<32> {
        self.key.clone()
    }

    fn list_entries(&self) -> BoxFuture<'static, LairResult<Vec<LairEntryInfo>>> {
        let describe = |entry: &LairEntry| {
            let (tag, seed_info) = (entry.tag(), seed_in(entry)?.clone());
            Some(LairEntryInfo::Seed { tag, seed_info })
        };
        ready(Ok(self.entries.lock().iter().flat_map(describe).collect())).boxed()
    }

    fn write_entry(&self, entry: LairEntry) -> BoxFuture<'static, LairResult<()>> {
        let key = |entry: &LairEntry| seed_in(entry).map(|seed| seed.ed25519_pub_key.clone());
        let (mut entries, new_key) = (self.entries.lock(), key(&entry));
        let written = if entries.iter().any(|it| it.tag() == entry.tag()) {
            Err("tag already registered".into())
        } else if new_key.is_some() && entries.iter().any(|it| key(it) == new_key) {
            Err("ed pk already registered".into())
        } else {
            entries.push(entry);
            Ok(())
        };
        ready(written).boxed()
    }

    fn get_entry_by_tag(&self, tag: Arc<str>) -> BoxFuture<'static, LairResult<LairEntry>> {
        self.find("tag not found", |entry| entry.tag() == tag)
    }

    fn get_entry_by_ed25519_pub_key(
        &self,
        key: Ed25519PubKey,
    ) -> BoxFuture<'static, LairResult<LairEntry>> {
        self.find("pub key not found", |entry| {
            seed_in(entry).is_some_and(|seed| seed.ed25519_pub_key == key)
        })
    }

    fn get_entry_by_x25519_pub_key(
        &self,
        key: X25519PubKey,
    ) -> BoxFuture<'static, LairResult<LairEntry>> {
        self.find("pub key not found", |entry| {
            seed_in(entry).is_some_and(|seed| seed.x25519_pub_key == key)
        })
    }
}
