//! The releases that `dance` has a program for.

use std::fmt;

use semver::Version;

/// A release of Holochain. Its program is built from the folder `holochain-VERSION`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Release(&'static str);

impl Release {
    /// Oldest first.
    pub const ALL: &[Self] = &[Self("0.7.0"), Self("0.7.1")];

    /// The one in the lock file of the main workspace. Our zomes for holons are built for it, and so
    /// is any zome that names no hdk.
    pub const MAIN: Self = Self("0.7.1");

    /// The release whose version is this text.
    pub fn named(version: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| it.0 == version)
    }

    /// The first release of this version's line that is not older than it, or else the line's newest.
    pub fn nearest(version: &Version) -> Option<Self> {
        let line = || {
            Self::ALL
                .iter()
                .copied()
                .filter(|it| is_one_line(&it.version(), version))
        };
        line()
            .find(|it| it.version() >= *version)
            .or_else(|| line().next_back())
    }

    /// Its version.
    pub fn version(self) -> Version {
        Version::parse(self.0).unwrap_or(Version::new(0, 0, 0))
    }

    /// Its folder in the repository.
    pub fn folder(self) -> String {
        format!("holochain-{self}")
    }

    /// The name of its program, and of the package that builds that.
    pub fn program(self) -> String {
        format!("dance-{}", self.folder().replace('.', "-"))
    }

    /// The package that holds a user's workspace to it. The main release needs none.
    pub fn pins(self) -> Option<String> {
        (self != Self::MAIN).then(|| self.folder().replace('.', "-"))
    }

    /// As in `0.7.0 or 0.7.1`.
    pub fn choices() -> String {
        Vec::from_iter(Self::ALL.iter().map(|it| it.0)).join(" or ")
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// Whether a zome of one version can load on the other.
pub(crate) fn is_one_line(one: &Version, other: &Version) -> bool {
    (one.major, one.minor) == (other.major, other.minor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_release_has_a_folder_whose_lock_file_holds_it() {
        let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        assert!(Release::ALL.contains(&Release::MAIN));
        assert!(Release::ALL.is_sorted_by_key(|it| it.version()));
        for release in Release::ALL {
            let folder = root.join(release.folder());
            let read = |path| std::fs::read_to_string(folder.join(path)).unwrap();
            assert!(read("Cargo.toml").contains(&format!("name = \"{}\"", release.program())));
            let is_main = *release == Release::MAIN;
            let lock = read(if is_main {
                "../Cargo.lock"
            } else {
                "Cargo.lock"
            });
            assert!(lock.contains(&format!(
                "name = \"holochain\"\nversion = \"{}\"",
                release.version()
            )));
            assert!(
                release
                    .pins()
                    .is_none_or(|it| lock.contains(&format!("name = \"{it}\"")))
            );
        }
    }

    #[test]
    fn a_version_that_we_lack_gets_the_nearest_of_its_line() {
        let nearest = |version: &str| Release::nearest(&version.parse().unwrap()).map(|it| it.0);
        assert_eq!(nearest("0.7.0"), Some("0.7.0"));
        assert_eq!(nearest("0.7.0-rc.1"), Some("0.7.0"));
        assert_eq!(nearest("0.7.9"), Some("0.7.1"));
        assert_eq!(nearest("0.6.1"), None);
    }
}
