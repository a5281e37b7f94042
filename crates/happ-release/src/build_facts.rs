//! What a zome's WASM tells of how it was built, apart from its sources.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use semver::Version;
use serde::{Deserialize, Serialize};
use wasmparser::{FunctionBody, KnownCustom, Operator, Parser, Payload};

use crate::memory::Memory;

/// As many letters of its commit as `rustc --version` shows.
const COMMIT_LETTERS: usize = 9;

/// All that makes two builds of the same sources differ, as far as their WASM shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BuildFacts {
    /// As in `1.95.0 (59807616e 2026-04-14)`. Of a stripped module, only the commit is known.
    pub compiler: Option<String>,
    /// By name: the versions of each library that has a path in the module.
    pub libraries: BTreeMap<String, BTreeSet<String>>,
    /// The folders of the source paths in the module.
    pub folders: BTreeSet<String>,
    /// The same for modules whose code and data differ in nothing but those paths.
    pub digest_without_paths: u64,
}

impl BuildFacts {
    /// What cannot be read is left out.
    pub fn of(wasm: &[u8]) -> Self {
        let (mut facts, memory) = (Self::default(), Memory::of(wasm));
        BTreeSet::from_iter(memory.paths())
            .into_iter()
            .for_each(|it| facts.take_path(it));
        // The linker's order of functions and texts is chance, so their digests are added up.
        let data = memory.without_paths();
        let mut digests = Vec::from_iter(
            data.split(|it| *it == 0)
                .filter(|it| !it.is_empty())
                .map(digest),
        );
        for part in Parser::new(0).parse_all(wasm).map_while(Result::ok) {
            match part {
                Payload::CodeSectionEntry(body) => digests.extend(digest_of_code(&body, &memory)),
                Payload::CustomSection(section) => {
                    facts.compiler = compiler_in(section.as_known()).or(facts.compiler);
                }
                _ => {}
            }
        }
        facts.digest_without_paths = digests.into_iter().fold(0, u64::wrapping_add);
        facts
    }

    /// Whether both name their compilers, and those are not the same.
    pub fn has_another_compiler_than(&self, other: &Self) -> bool {
        let both = self.compiler.as_ref().zip(other.compiler.as_ref());
        both.is_some_and(|(own, other)| !own.contains(other) && !other.contains(own))
    }

    fn take_path(&mut self, path: &str) {
        let path = path.replace('\\', "/");
        if let Some(commit) = path.strip_prefix("/rustc/") {
            self.compiler = Some(commit.chars().take(COMMIT_LETTERS).collect());
            return;
        } else if path.starts_with("/rust/deps/") || path.starts_with("library/") {
            return;
        }
        let parts = Vec::from_iter(path.split('/'));
        let library =
            (0..parts.len()).find_map(|place| Some((place, library_in(&parts[place..])?)));
        let end = match library {
            Some((place, (name, version))) => {
                self.libraries
                    .entry(name.to_owned())
                    .or_default()
                    .insert(version.to_owned());
                place
            }
            None => {
                let own = || parts.iter().rposition(|it| *it == "src");
                parts
                    .iter()
                    .position(|it| *it == "rustlib")
                    .or_else(own)
                    .unwrap_or(parts.len() - 1)
            }
        };
        self.folders
            .extend(Some(parts[..end].join("/")).filter(|it| !it.is_empty()));
    }
}

/// Cargo keeps a library in `NAME-VERSION`, or if it is from git in `checkouts/NAME-HASH/COMMIT`.
fn library_in<'a>(parts: &[&'a str]) -> Option<(&'a str, &'a str)> {
    match *parts {
        ["checkouts", name, commit, ..] => Some((name.rsplit_once('-')?.0, commit)),
        [folder, _, ..] => {
            let mut splits = folder
                .match_indices('-')
                .map(|it| (&folder[..it.0], &folder[it.0 + 1..]));
            splits.find(|it| Version::parse(it.1).is_ok())
        }
        _ => None,
    }
}

fn compiler_in(section: KnownCustom<'_>) -> Option<String> {
    let KnownCustom::Producers(fields) = section else {
        return None;
    };
    let values = fields
        .into_iter()
        .map_while(Result::ok)
        .flat_map(|it| it.values);
    let compiler = values.map_while(Result::ok).find(|it| it.name == "rustc")?;
    Some(compiler.version.to_owned())
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Of each instruction's kind, and of each constant that is no address.
fn digest_of_code(body: &FunctionBody<'_>, memory: &Memory) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    for operator in body.get_operators_reader().ok()? {
        let operator = operator.ok()?;
        std::mem::discriminant(&operator).hash(&mut hasher);
        let constant = match operator {
            Operator::I32Const { value } => value as u64,
            Operator::I64Const { value } => value as u64,
            Operator::F32Const { value } => value.bits().into(),
            Operator::F64Const { value } => value.bits(),
            _ => continue,
        };
        if !memory.is_an_address(constant) {
            constant.hash(&mut hasher);
        }
    }
    Some(hasher.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A module whose data has `text`, and then each path with a `&str` of it.
    fn module(text: &str, paths: &[&str]) -> Vec<u8> {
        const START: usize = 1 << 20;
        let mut data = [text.as_bytes(), &[0]].concat();
        for path in paths {
            let reference = [START + data.len(), path.len()].map(|it| (it as u32).to_le_bytes());
            data.extend(path.bytes());
            data.resize(data.len().next_multiple_of(4), 0);
            data.extend(reference.concat());
        }
        let sized =
            |bytes: &[u8]| [&[bytes.len() as u8 | 0x80, (bytes.len() >> 7) as u8], bytes].concat();
        let segment = [&[1, 0, 0x41, 0x80, 0x80, 0xc0, 0, 0x0b][..], &sized(&data)].concat();
        [&b"\0asm\x01\0\0\0\x0b"[..], &sized(&segment)].concat()
    }

    #[test]
    fn the_paths_name_the_compiler_the_libraries_and_the_folders() {
        let facts = BuildFacts::of(&module(
            "text/that-1.0.0/is.rs",
            &[
                "/rustc/59807616e1fa2540/library/core/src/fmt.rs",
                "/rust/deps/dlmalloc-0.2.8/src/lib.rs",
                "/home/ann/crates/serde-json-1.0.0-rc.1/src/de.rs",
                r"C:\cargo\git\checkouts\holochain-391184137afba57a\5f2a90c\crates\hdi\src\op.rs",
                "/home/ann/toolchain/lib/rustlib/src/rust/library/alloc/src/str.rs",
                "zomes/posts/src/lib.rs",
            ],
        ));
        assert_eq!(facts.compiler.as_deref(), Some("59807616e"));
        assert_eq!(
            format!("{:?}", facts.libraries),
            r#"{"holochain": {"5f2a90c"}, "serde-json": {"1.0.0-rc.1"}}"#
        );
        assert_eq!(
            Vec::from_iter(facts.folders),
            [
                "/home/ann/crates",
                "/home/ann/toolchain/lib",
                "C:/cargo/git",
                "zomes/posts"
            ]
        );
    }

    #[test]
    fn the_digest_leaves_out_the_paths_and_nothing_else() {
        let digest =
            |text, path| BuildFacts::of(&module(text, &[path, "src/lib.rs"])).digest_without_paths;
        assert_eq!(
            digest("rule", "/a/x.rs"),
            digest("rule", "/a/longer/way/x.rs")
        );
        assert_ne!(digest("rule", "/a/x.rs"), digest("lure", "/a/x.rs"));
    }

    #[test]
    fn a_stripped_module_has_the_compiler_of_its_commit() {
        let of = |it: &str| BuildFacts {
            compiler: Some(it.to_owned()),
            ..BuildFacts::default()
        };
        let whole = of("1.95.0 (59807616e 2026-04-14)");
        assert!(!whole.has_another_compiler_than(&of("59807616e")));
        assert!(whole.has_another_compiler_than(&of("e408947bf")));
    }

    #[test]
    fn a_module_that_is_cut_short_tells_less() {
        let whole = module("", &["/a/hdi-0.8.1/src/lib.rs"]);
        for length in 0..whole.len() {
            assert!(BuildFacts::of(&whole[..length]).libraries.is_empty());
        }
    }
}
