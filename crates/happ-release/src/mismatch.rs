//! What to tell of a zome that was built for another release than the conductor's.

use std::fmt;

use semver::Version;

use crate::built_with::{BuiltWith, Library};
use crate::release::{Release, is_one_line};

/// How either side of 0.7.1 fails to read the other's capability grant.
const GRANT_FAULTS: [&str; 2] = ["missing field `constraint`", "missing field `access`"];

/// A zome that was built for another release than the conductor's.
#[derive(Clone, Debug)]
pub struct Mismatch {
    zome: String,
    built_with: BuiltWith,
    conductor: Version,
}

impl Mismatch {
    /// None if the difference cannot matter.
    pub fn of(zome: &str, built_with: BuiltWith, conductor: Version) -> Option<Self> {
        // Integrity zomes make no grant.
        let may_grant = built_with.library == Library::Hdk && built_with.holochain() != conductor;
        let mismatch = Self {
            zome: zome.to_owned(),
            built_with,
            conductor,
        };
        (may_grant || mismatch.is_fatal()).then_some(mismatch)
    }

    /// Whether the zome cannot work at all.
    pub fn is_fatal(&self) -> bool {
        !is_one_line(&self.built_with.holochain(), &self.conductor)
    }

    /// Whether this is why a zome call failed with `message`.
    pub fn explains(&self, message: &str) -> bool {
        GRANT_FAULTS.iter().any(|fault| message.contains(fault))
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            zome,
            built_with,
            conductor,
        } = self;
        let wanted = built_with.holochain();
        write!(
            f,
            "the zome {zome:?} was built with {built_with}, so it wants Holochain {wanted}; \
             this is Holochain {conductor}."
        )?;
        let release = Release::named(&wanted.to_string());
        let consequence = match (self.is_fatal(), release) {
            (true, _) => "cannot work here",
            (false, None) => "may not work here",
            (false, Some(_)) => "works here only if it makes no capability grant",
        };
        match release {
            Some(_) => write!(
                f,
                " It {consequence}. See \"Holochain's version\" in docs/installing.md."
            ),
            None => write!(
                f,
                " It {consequence}; build it with hdk {}.",
                Release::choices()
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::built_with::tests::module;

    fn on(conductor: &str, library: &str) -> Option<Mismatch> {
        let built_with = BuiltWith::of(&module(&format!("/{library}/src"))).unwrap();
        Mismatch::of("posts", built_with, conductor.parse().unwrap())
    }

    #[test]
    fn the_conductors_own_hdk_and_any_hdi_of_its_line_are_no_mismatch() {
        assert!(on("0.7.1", "hdk-0.7.1").is_none());
        assert!(on("0.7.1", "hdi-0.8.0").is_none());
        assert!(on("0.7.1", "hdi-0.7.1").unwrap().is_fatal());
    }

    #[test]
    fn each_mismatch_says_what_to_do() {
        for (conductor, hdk, is_fatal, advice) in [
            ("0.7.1", "0.7.0", false, "no capability grant. See"),
            ("0.7.0", "0.7.1", false, "no capability grant. See"),
            ("0.7.1", "0.7.2", false, "may not work here"),
            ("0.7.1", "0.6.1", true, "build it with hdk 0.7.0 or 0.7.1"),
            ("0.7.0", "0.8.0", true, "cannot work here"),
        ] {
            let mismatch = on(conductor, &format!("hdk-{hdk}")).unwrap();
            let text = mismatch.to_string();
            assert!(text.contains(&format!("wants Holochain {hdk}")), "{text}");
            assert!(text.contains(advice), "{text}");
            assert_eq!(mismatch.is_fatal(), is_fatal, "{text}");
        }
    }
}
