//! The releases of Holochain: which one a zome was built for, and what differs between them.
//!
//! To support another release, add it to [`SUPPORTED`], widen the range in the workspace's
//! `Cargo.toml`, and put whatever it changes here.

use std::collections::BTreeSet;
use std::fmt;

use holochain::prelude::{CapGrantEntry, GrantedFunctions};
use parking_lot::Mutex;
use semver::Version;
use serde::de::{DeserializeOwned, IgnoredAny};
use wasmparser::{Parser, Payload};

use crate::error::{Result, StageError, warn};

/// Each release that this crate builds against, and the package whose `dance` has it.
const SUPPORTED: [(Version, &str); 2] = [
    (Version::new(0, 7, 0), "dance-holochain-0-7-0"),
    (Version::new(0, 7, 1), "dance-cli"),
];

/// How either side of 0.7.1 fails to read the other's capability grant.
const GRANT_FAULTS: [&str; 2] = ["missing field `constraint`", "missing field `access`"];

/// Each release has one of these constructors, and its own is found before the stand-in.
#[allow(dead_code, reason = "each release uses one")]
trait LackingConstructor: Sized {
    fn new(_: String, _: IgnoredAny, _: GrantedFunctions) -> Option<Self> {
        None
    }

    fn new_zome_call_grant(_: String, _: IgnoredAny, _: GrantedFunctions) -> Option<Self> {
        None
    }
}

impl LackingConstructor for CapGrantEntry {}

/// The same grant with other functions. None if it grants no zome call.
#[allow(clippy::useless_conversion, reason = "each release needs one")]
pub(crate) fn with_functions(
    grant: &CapGrantEntry,
    change: impl Fn(GrantedFunctions) -> GrantedFunctions,
) -> Option<CapGrantEntry> {
    fn part<T: DeserializeOwned>(value: &rmpv::Value) -> Option<T> {
        rmp_serde::from_slice(&rmp_serde::to_vec_named(value).ok()?).ok()
    }
    let grant: rmpv::Value = rmp_serde::from_slice(&rmp_serde::to_vec_named(grant).ok()?).ok()?;
    let tag = || part(&grant["tag"]);
    if let Some(functions) = part(&grant["functions"]) {
        return CapGrantEntry::new(tag()?, part(&grant["access"])?, change(functions)).into();
    }
    let functions = change(part(&grant["capability"]["value"]["functions"])?);
    CapGrantEntry::new_zome_call_grant(tag()?, part(&grant["constraint"])?, functions).into()
}

/// A zome that was built for another release than the conductor's.
#[derive(Clone, Debug)]
pub(crate) struct Mismatch {
    zome: String,
    /// As in `hdk 0.7.0`.
    library: String,
    wanted: Version,
    conductor: Version,
}

impl Mismatch {
    /// None also if the module names no version, as when its hdk came from git.
    pub fn of(zome: &str, wasm: &[u8]) -> Option<Self> {
        Self::against(
            Version::parse(holochain::HOLOCHAIN_VERSION).ok()?,
            zome,
            wasm,
        )
    }

    fn against(conductor: Version, zome: &str, wasm: &[u8]) -> Option<Self> {
        // The hdi's minor version has been one ahead of Holochain's since 0.1.
        let (library, wanted) = [("hdk", 0), ("hdi", 1)].iter().find_map(|(name, lead)| {
            let version = version_in(wasm, name)?;
            let minor = version.minor.saturating_sub(*lead);
            Some((format!("{name} {version}"), Version { minor, ..version }))
        })?;
        // Integrity zomes make no grant, and stay at an old hdi so that their DNA keeps its hash.
        let may_grant = library.starts_with("hdk") && wanted != conductor;
        let mismatch = Self {
            zome: zome.to_owned(),
            library,
            wanted,
            conductor,
        };
        (may_grant || mismatch.is_fatal()).then_some(mismatch)
    }

    /// Whether the zome cannot work at all.
    pub fn is_fatal(&self) -> bool {
        let line = |version: &Version| (version.major, version.minor);
        line(&self.wanted) != line(&self.conductor)
    }

    /// Whether this is why a zome call failed with `message`.
    pub fn explains(&self, message: &str) -> bool {
        GRANT_FAULTS.iter().any(|fault| message.contains(fault))
    }
}

/// The warnings that this process has given.
static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Refuses zomes that cannot work, and warns, once in a process, of those that may not.
pub(crate) fn check(mismatches: &[Mismatch]) -> Result<()> {
    let is_news = |it: &Mismatch| !TOLD.lock().contains(&it.to_string());
    let is_news = mismatches.first().is_some_and(is_news);
    if let Some(text) = take_warning(mismatches)?.filter(|_| is_news) {
        warn(&text);
    }
    Ok(())
}

/// As [`check`], but gives the warning, which counts as told.
pub(crate) fn take_warning(mismatches: &[Mismatch]) -> Result<Option<String>> {
    if let Some(fatal) = mismatches.iter().find(|mismatch| mismatch.is_fatal()) {
        return Err(StageError::Invalid(fatal.to_string()));
    }
    let text = mismatches.first().map(Mismatch::to_string);
    TOLD.lock().extend(text.clone());
    Ok(text)
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            zome,
            library,
            wanted,
            conductor,
        } = self;
        write!(
            f,
            "the zome {zome:?} was built with {library}, so it wants Holochain {wanted}; \
             this is Holochain {conductor}."
        )?;
        match SUPPORTED.iter().find(|(release, _)| release == wanted) {
            Some((_, package)) => write!(
                f,
                " It works here only if it makes no capability grant. For Rust tests, see \
                 \"Holochain's version\" in docs/installing.md. For a \
                 `dance` on {wanted}, run this with dance-test's git URL:\n  \
                 cargo install --locked --force --git URL {package}"
            ),
            None => {
                let can = if self.is_fatal() { "cannot" } else { "may not" };
                let releases = SUPPORTED.map(|(release, _)| release.to_string());
                let releases = releases.join(" or ");
                write!(f, " It {can} work here; build it with hdk {releases}.")
            }
        }
    }
}

/// A library's panics and errors name its source files, as in `/hdk-0.7.0/src/hdk.rs`.
fn version_in(wasm: &[u8], library: &str) -> Option<Version> {
    const SEPARATORS: [u8; 2] = [b'/', b'\\'];
    const LONGEST_VERSION: usize = 32;
    let data = Parser::new(0).parse_all(wasm).find_map(|part| match part {
        Ok(Payload::DataSection(section)) => wasm.get(section.range()),
        _ => None,
    })?;
    let prefix = format!("{library}-");
    memchr::memmem::find_iter(data, &prefix).find_map(|start| {
        let (before, rest) = (data[..start].last()?, &data[start + prefix.len()..]);
        let mut near = rest.iter().take(LONGEST_VERSION);
        let (text, after) = rest.split_at(near.position(|byte| SEPARATORS.contains(byte))?);
        let is_source = SEPARATORS.contains(before) && after[1..].starts_with(b"src");
        Version::parse(str::from_utf8(text).ok().filter(|_| is_source)?).ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A module whose one data segment is `text`.
    fn module(text: &str) -> Vec<u8> {
        let length = text.len() as u8;
        let header = [11, length + 3, 1, 1, length];
        [b"\0asm\x01\0\0\0", &header[..], text.as_bytes()].concat()
    }

    fn on(conductor: &str, text: &str) -> Option<Mismatch> {
        Mismatch::against(conductor.parse().unwrap(), "posts", &module(text))
    }

    #[test]
    fn the_release_is_read_from_the_hdk_or_else_the_hdi() {
        for (text, wanted) in [
            ("r/hdi-0.8.1/src/a.rs r/hdk-0.7.0/src/b.rs", Some("0.7.0")),
            ("r/hdi-0.7.1/src/a.rs", Some("0.6.1")),
            ("r/hdi-0.8.0/src/a.rs", None),
            (r"C:\r\hdk-0.6.1-rc.2\src\a.rs", Some("0.6.1-rc.2")),
            ("r/hdk-utils-0.1.0/src r/hdk-0.5.6/src", Some("0.5.6")),
            ("r/hdk-0.7.1/src/a.rs", None),
            ("r/my-hdk-0.6.0/src/a.rs", None),
            ("docs/hdk-0.6.0/index.html", None),
            ("holochain/crates/hdk/src/a.rs", None),
            ("/hdk-", None),
        ] {
            let found = on("0.7.1", text).map(|it| it.wanted.to_string());
            assert_eq!(found.as_deref(), wanted, "{text}");
        }
    }

    #[test]
    fn each_mismatch_says_what_to_do() {
        for (conductor, hdk, is_fatal, advice) in [
            ("0.7.1", "0.7.0", false, "--git URL dance-holochain-0-7-0"),
            ("0.7.0", "0.7.1", false, "--git URL dance-cli"),
            ("0.7.1", "0.7.2", false, "may not work here"),
            ("0.7.1", "0.6.1", true, "build it with hdk 0.7.0 or 0.7.1"),
            ("0.7.0", "0.8.0", true, "cannot work here"),
        ] {
            let mismatch = on(conductor, &format!("/hdk-{hdk}/src")).unwrap();
            let text = mismatch.to_string();
            assert!(text.contains(&format!("wants Holochain {hdk}")), "{text}");
            assert!(text.contains(advice), "{text}");
            assert_eq!(check(&[mismatch]).is_err(), is_fatal, "{text}");
        }
    }
}
