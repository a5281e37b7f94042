//! Reads from a zome's WASM which of Holochain's libraries built it.

use std::fmt;

use semver::Version;
use wasmparser::{Parser, Payload};

/// A library that zomes are written with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Library {
    /// That of integrity zomes. They stay at an old one, so that their DNA keeps its hash.
    Hdi,
    /// That of coordinators.
    Hdk,
}

/// A library and its version. The greatest of a hApp's says most about its Holochain.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BuiltWith {
    /// The hdk if the zome has it, and otherwise the hdi.
    pub library: Library,
    /// The library's own version.
    pub version: Version,
}

impl Library {
    fn name(self) -> &'static str {
        match self {
            Self::Hdi => "hdi",
            Self::Hdk => "hdk",
        }
    }
}

impl BuiltWith {
    /// None if the module names no version, as when its hdk came from git.
    pub fn of(wasm: &[u8]) -> Option<Self> {
        [Library::Hdk, Library::Hdi]
            .into_iter()
            .find_map(|library| {
                let version = version_in(wasm, library.name())?;
                Some(Self { library, version })
            })
    }

    /// The version of Holochain that the library came out with.
    pub fn holochain(&self) -> Version {
        // The hdi's minor version has been one ahead of Holochain's since 0.1.
        let lead = u64::from(self.library == Library::Hdi);
        Version {
            minor: self.version.minor.saturating_sub(lead),
            ..self.version.clone()
        }
    }
}

impl fmt::Display for BuiltWith {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.library.name(), self.version)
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
pub(crate) mod tests {
    use super::*;

    /// A module whose one data segment is `text`.
    pub fn module(text: &str) -> Vec<u8> {
        let length = text.len() as u8;
        let header = [11, length + 3, 1, 1, length];
        [b"\0asm\x01\0\0\0", &header[..], text.as_bytes()].concat()
    }

    #[test]
    fn the_release_is_read_from_the_hdk_or_else_the_hdi() {
        for (text, wanted) in [
            ("r/hdi-0.8.1/src/a.rs r/hdk-0.7.0/src/b.rs", Some("0.7.0")),
            ("r/hdi-0.7.1/src/a.rs", Some("0.6.1")),
            (r"C:\r\hdk-0.6.1-rc.2\src\a.rs", Some("0.6.1-rc.2")),
            ("r/hdk-utils-0.1.0/src r/hdk-0.5.6/src", Some("0.5.6")),
            ("r/my-hdk-0.6.0/src/a.rs", None),
            ("docs/hdk-0.6.0/index.html", None),
            ("holochain/crates/hdk/src/a.rs", None),
            ("/hdk-", None),
        ] {
            let found = BuiltWith::of(&module(text)).map(|it| it.holochain().to_string());
            assert_eq!(found.as_deref(), wanted, "{text}");
        }
    }
}
