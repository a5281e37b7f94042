//! What the paths of a hApp are called. A zome hashes a path by itself, so its name is found by
//! hashing the zome's texts.

use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;

use sweet_stage::holochain::prelude::{AppEntryBytes, Entry, EntryHash, UnsafeBytes};

use super::definition::App;
use crate::value::{Value, pack, unpack};

const LONGEST_PATH: usize = 100;
/// The shortest so many are tried as the start of a path that goes on with a text of the call.
const STARTS_TRIED: usize = 200;

/// Each path's components, by its hash.
type Paths = HashMap<EntryHash, Vec<String>>;

#[derive(Default)]
pub(crate) struct PathNames {
    in_sources: OnceLock<Paths>,
    /// Of the zomes that have no source. Finding them takes a while.
    in_modules: OnceLock<Paths>,
}

/// As the hdi's `Path::path_entry_hash`.
pub(crate) fn path_hash(components: &[String]) -> EntryHash {
    let wide = |text: &String| {
        Value::Binary(
            text.chars()
                .flat_map(|it| u32::from(it).to_le_bytes())
                .collect(),
        )
    };
    entry_hash(pack(&components.iter().map(wide).collect()))
}

/// The base of the links to paths that have one component.
pub(crate) fn root_hash() -> EntryHash {
    entry_hash(vec![0, 1])
}

fn entry_hash(bytes: Vec<u8>) -> EntryHash {
    EntryHash::with_data_sync(&Entry::App(AppEntryBytes(UnsafeBytes::from(bytes).into())))
}

/// The component with which the link to a path is tagged.
pub(crate) fn path_in_tag(tag: &[u8]) -> Option<String> {
    let Value::Binary(bytes) = unpack(tag)? else {
        return None;
    };
    let (letters, []) = bytes.as_chunks::<4>() else {
        return None;
    };
    letters
        .iter()
        .map(|it| char::from_u32(u32::from_le_bytes(*it)))
        .collect()
}

fn paths_of<'a>(texts: impl Iterator<Item = &'a str>) -> Paths {
    let components = |text: &str| {
        Vec::from_iter(
            text.split('.')
                .filter(|it| !it.is_empty())
                .map(str::to_owned),
        )
    };
    // Of a format, the part before its first gap.
    let starts = texts
        .filter(|it| it.len() <= LONGEST_PATH)
        .filter_map(|it| it.split('{').next());
    let all = BTreeSet::from_iter(starts.map(components).filter(|it| !it.is_empty()));
    all.into_iter().map(|it| (path_hash(&it), it)).collect()
}

impl App {
    /// The components of the path that has this hash, if the sources spell it out.
    pub(crate) fn known_path(&self, hash: &EntryHash) -> Option<&Vec<String>> {
        self.paths_in_sources().get(hash)
    }

    /// As [`known_path`](Self::known_path), but it also tries the texts of zomes without a source,
    /// and paths that end in one of `texts`.
    pub(crate) fn guessed_path(&self, hash: &EntryHash, texts: &[String]) -> Option<Vec<String>> {
        let in_modules = self.path_names.in_modules.get_or_init(|| {
            let bare = self
                .catalog
                .zomes
                .iter()
                .filter(|it| self.rust_of(it).files.is_empty());
            let texts = Vec::from_iter(bare.flat_map(|it| zome_lines::texts_in(&it.code.wasm)));
            paths_of(texts.iter().map(String::as_str))
        });
        let known = [self.paths_in_sources(), in_modules];
        if let Some(path) = known.iter().find_map(|it| it.get(hash)) {
            return Some(path.clone());
        }
        let is_a_word =
            |it: &&Vec<String>| it.iter().all(|part| part.len() > 1 && !part.contains(' '));
        let mut starts = Vec::from_iter(known.iter().flat_map(|it| it.values()).filter(is_a_word));
        starts.sort_by_cached_key(|it| (it.concat().len(), *it));
        let starts = starts
            .into_iter()
            .take(STARTS_TRIED)
            .map(Vec::as_slice)
            .chain([&[][..]]);
        let mut paths = starts.flat_map(|start| {
            texts
                .iter()
                .map(move |it| [start, std::slice::from_ref(it)].concat())
        });
        paths.find(|it| path_hash(it) == *hash)
    }

    fn paths_in_sources(&self) -> &Paths {
        let texts = || {
            self.catalog
                .zomes
                .iter()
                .flat_map(|it| self.rust_of(it).texts())
        };
        self.path_names.in_sources.get_or_init(|| paths_of(texts()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_found_in_a_module_without_its_source() {
        let texts = zome_lines::texts_in(test_happs::FORUM_WASMS[1].1);
        let paths = paths_of(texts.iter().map(String::as_str));
        assert!(
            paths.contains_key(&path_hash(&["all_posts".to_owned()])),
            "{texts:?}"
        );
    }
}
