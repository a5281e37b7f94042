//! Where this program was built from.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use dance_engine::paths::resolved;
use serde::Deserialize;

use crate::exit::Error;

/// It lies beside programs that came built. It has their git URL and commit, where those are known.
const PREBUILT_FILE: &str = "dance-prebuilt.toml";

#[derive(Debug, PartialEq, Eq)]
pub enum Source {
    Git {
        url: String,
        commit: String,
    },
    /// The root of a clone.
    Folder(PathBuf),
}

/// The file in which `cargo install` lists each package, with its source, and that package's programs.
#[derive(Deserialize)]
struct Installed {
    v1: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
struct Prebuilt {
    git: String,
    commit: String,
}

/// The folder of `program`, if that came built, with those of all releases beside it.
pub fn prebuilt_folder(program: &Path) -> Option<PathBuf> {
    let folder = resolved(program).parent()?.to_owned();
    folder.join(PREBUILT_FILE).is_file().then_some(folder)
}

pub fn own_file() -> Result<PathBuf, Error> {
    let action = "find this program's own file";
    std::env::current_exe().map_err(|source| Error::System { action, source })
}

impl Source {
    /// It is an error for a program that came built, and does not say from where.
    pub fn of(program: &Path) -> Result<Self, Error> {
        if let Some(folder) = prebuilt_folder(program) {
            return Self::stated_in(&folder.join(PREBUILT_FILE));
        }
        let listed = || {
            let list = std::fs::read_to_string(program.parent()?.with_file_name(".crates.toml"));
            Self::listed(&list.ok()?, program.file_name()?.to_str()?)
        };
        let clone = || resolved(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
        Ok(listed().unwrap_or_else(|| Self::Folder(clone())))
    }

    fn stated_in(file: &Path) -> Result<Self, Error> {
        let text = dance_source::read_text_file(file).unwrap_or_default();
        let Prebuilt { git: url, commit } = toml::from_str(&text).map_err(|_| {
            Error::Usage(format!(
                "this needs the sources of `dance`, and {} does not give their `git` URL and \
                 `commit`; add them, or install `dance` with Cargo",
                file.display()
            ))
        })?;
        Ok(Self::Git { url, commit })
    }

    /// A package is listed as `NAME VERSION (git+URL?QUERY#COMMIT)`.
    fn listed(list: &str, program: &str) -> Option<Self> {
        let Installed { v1 } = toml::from_str(list).ok()?;
        let (package, _) = v1.iter().find(|it| it.1.iter().any(|it| it == program))?;
        let (url, commit) = package
            .split_once(" (git+")?
            .1
            .strip_suffix(')')?
            .rsplit_once('#')?;
        Some(Self::Git {
            url: url.split('?').next()?.to_owned(),
            commit: commit.to_owned(),
        })
    }

    /// A name for a folder, which no other source has.
    pub fn key(&self) -> String {
        match self {
            Self::Git { commit, .. } => commit.chars().take(12).collect(),
            Self::Folder(folder) => {
                let mut hasher = DefaultHasher::new();
                folder.hash(&mut hasher);
                format!("clone-{:x}", hasher.finish())
            }
        }
    }

    /// What follows `NAME = ` in a `Cargo.toml`, for the package in this folder of the repository.
    pub fn dependency(&self, folder: &str) -> toml::Table {
        let pairs = match self {
            Self::Git { url, commit } => vec![("git", url.clone()), ("rev", commit.clone())],
            Self::Folder(root) => vec![("path", root.join(folder).display().to_string())],
        };
        pairs
            .into_iter()
            .map(|(key, it)| (key.to_owned(), it.into()))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_package_that_has_this_program_is_its_source() {
        let list = r#"[v1]
"dance-cli 0.1.0 (git+https://a.example/dance.git?branch=next#0123abcd)" = ["dance"]
"other 1.0.0 (git+https://b.example/other#ffff)" = ["other"]
"mine 1.0.0 (path+file:///mine)" = ["mine"]"#;
        let (url, commit) = ("https://a.example/dance.git".into(), "0123abcd".into());
        assert_eq!(
            Source::listed(list, "dance"),
            Some(Source::Git { url, commit })
        );
        assert_eq!(Source::listed(list, "mine"), None);
        assert_eq!(Source::listed(list, "absent"), None);
    }
}
