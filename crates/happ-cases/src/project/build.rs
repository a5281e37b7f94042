//! Builds a project's zomes by its own means, so that no run judges old code.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::{fs, io};

use super::cargo::Workspace;
use crate::app::sources::{
    crate_of, has_extension, project_files, sources_of, target_folder_of, wasm_files, workspace_of,
};
use crate::app::{App, AppError};
use crate::settings::{BuildSettings, happ_at};

/// In `package.json`. The first is the scaffolding tool's.
const SCRIPTS: [&str; 2] = ["build:zomes", "build:zome"];
const BUILD_FILES: [&str; 4] = [
    "Cargo.toml",
    "Cargo.lock",
    ".cargo/config.toml",
    "package.json",
];

/// Runs a command to its end, with its output where the user sees it.
pub type Runner<'a> = &'a dyn Fn(&mut Command) -> io::Result<ExitStatus>;

/// Why the zomes are not known to be those of their sources.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// The program that builds them could not be run.
    #[error(
        "cannot run `{program}` to build the zomes: {source}; say how they are built with `build:` in dance.yaml, or pass --no-build"
    )]
    NotStarted {
        /// Its name.
        program: String,
        /// The system's reason.
        source: io::Error,
    },
    /// It ran, and has said why it failed.
    #[error("the zomes were not built, since `{0}` failed")]
    Failed(String),
    /// A zome or a bundle is older than what it is made from.
    #[error("{0}")]
    Stale(String),
    /// A module's lines cannot be read.
    #[error("the lines of the zome {zome} cannot be counted: {reason}")]
    Lines {
        /// Its name.
        zome: String,
        /// What is wrong with it.
        reason: String,
    },
}

impl BuildError {
    pub(super) fn not_started(command: &Command, source: io::Error) -> Self {
        let program = command.get_program().to_string_lossy().into_owned();
        Self::NotStarted { program, source }
    }

    pub(super) fn failed(command: &Command) -> Self {
        let words = std::iter::once(command.get_program()).chain(command.get_args());
        let words = words
            .map(|it| it.to_string_lossy())
            .filter(|it| !it.starts_with("--config="));
        Self::Failed(shell_words::join(words))
    }
}

/// The sources of a hApp's zomes, and how they are built. A bundle alone has none.
#[derive(Default)]
pub struct ZomeSources {
    /// `build` in `dance.yaml`, and the folder in which it is run.
    own_command: Option<(String, PathBuf)>,
    /// The WASM files whose crates were found.
    wasms: Vec<PathBuf>,
}

impl ZomeSources {
    /// Of the hApp that [`open`](super::open) gives for the same paths. Nothing need be built yet.
    pub fn find(happ: Option<&Path>, manifest: Option<&Path>) -> Result<Self, AppError> {
        let settings = BuildSettings::of(happ, manifest)?;
        let path = match happ {
            Some(happ) => happ_at(happ).ok(),
            None => settings.happ,
        };
        let mut wasms = [
            path.map_or(Vec::new(), |it| wasm_files(&it)),
            settings.coordinators,
        ]
        .concat();
        wasms.retain(|it| crate_of(it).is_some());
        Ok(Self {
            own_command: settings.command,
            wasms,
        })
    }

    /// With `build` of `dance.yaml`, or else the script `build:zomes`, or else Cargo. Gives whether
    /// there was any such means.
    pub fn build(&self, run: Runner<'_>) -> Result<bool, BuildError> {
        let mut commands = Vec::new();
        if let Some((line, folder)) = &self.own_command {
            commands.push(command_in(folder, ["sh", "-c", line]));
        }
        for folder in self
            .workspaces()
            .iter()
            .filter(|_| self.own_command.is_none())
        {
            let is_cargos = |it: &&PathBuf| {
                workspace_of(it).as_ref() == Some(folder) && target_folder_of(it).is_some()
            };
            let wasms = Vec::from_iter(self.wasms.iter().filter(is_cargos).cloned());
            if let Some((script, _)) = script_in(folder) {
                commands.push(command_in(folder, ["npm", "run", "--silent", script]));
            } else if folder.join("Cargo.toml").is_file() && !wasms.is_empty() {
                commands.extend(Workspace::read(folder)?.builds(&wasms));
            }
        }
        commands
            .iter_mut()
            .try_for_each(|it| run_to_success(run, it))?;
        Ok(!commands.is_empty())
    }

    /// Whether the build is known to set nothing but flags of the compiler, which a build for lines
    /// can take over. Any other may set features or variables that change what the zomes do.
    pub(super) fn is_built_plainly(&self) -> bool {
        match &self.own_command {
            Some((line, _)) => is_plain_cargo(line),
            None => self
                .workspaces()
                .iter()
                .filter_map(|it| script_in(it))
                .all(|it| is_plain_cargo(&it.1)),
        }
    }

    /// The files that a build reads, as far as they are known.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.wasms.iter().flat_map(|it| sources_of(it)));
        let own = self.own_command.iter().map(|it| it.1.clone());
        for folder in self.workspaces().into_iter().chain(own) {
            let is_read = |it: &PathBuf| has_extension(it, "rs") || it.ends_with("Cargo.toml");
            files.extend(project_files(&folder, usize::MAX).filter(is_read));
            files.extend(BUILD_FILES.map(|it| folder.join(it)));
        }
        files
    }

    fn workspaces(&self) -> BTreeSet<PathBuf> {
        self.wasms
            .iter()
            .filter_map(|it| workspace_of(it))
            .collect()
    }
}

/// Refuses a hApp that is older than its sources. `was_built` says whether a build has just run.
pub fn require_fresh(app: &App, was_built: bool) -> Result<(), BuildError> {
    let Some(stale) = app.stale_files().into_iter().next() else {
        return Ok(());
    };
    let cure = match (stale.is_a_bundle, was_built) {
        (true, _) => stale.cure(),
        (false, true) => {
            "the build has run and did not write it, so say how it is built with `build:` in dance.yaml"
        }
        (false, false) => {
            "build the zomes, or say how with `build:` in dance.yaml and leave out --no-build"
        }
    };
    Err(BuildError::Stale(format!(
        "{stale}, so the cases would judge old code; {cure}"
    )))
}

pub(super) fn run_to_success(run: Runner<'_>, command: &mut Command) -> Result<(), BuildError> {
    match run(command).map_err(|source| BuildError::not_started(command, source))? {
        status if status.success() => Ok(()),
        _ => Err(BuildError::failed(command)),
    }
}

fn command_in<const N: usize>(folder: &Path, words: [&str; N]) -> Command {
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).current_dir(folder.join("."));
    command
}

/// Its name and its line.
fn script_in(folder: &Path) -> Option<(&'static str, String)> {
    let text = fs::read_to_string(folder.join("package.json")).ok()?;
    let package: serde_json::Value =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
    SCRIPTS
        .into_iter()
        .find_map(|it| Some((it, package["scripts"][it].as_str()?.to_owned())))
}

fn is_plain_cargo(line: &str) -> bool {
    let words = shell_words::split(line).unwrap_or_default();
    let is_harmless = |it: &&String| {
        ["RUSTFLAGS=", "CARGO_TARGET_DIR="]
            .iter()
            .any(|name| it.starts_with(name))
    };
    let mut words = words.iter().skip_while(is_harmless).map(String::as_str);
    let is_a_build = words.next() == Some("cargo") && words.next() == Some("build");
    let adds_something = |it: &str| {
        it.contains("features")
            || it.starts_with("-F")
            || it.starts_with("--config")
            || it.contains(['&', ';', '|', '$', '`'])
    };
    is_a_build && !line.trim().contains('\n') && !words.any(adds_something)
}

#[cfg(test)]
mod tests {
    #[rstest::rstest]
    #[case(
        "RUSTFLAGS='--cfg a' CARGO_TARGET_DIR=target cargo build --release --target wasm32-unknown-unknown",
        true
    )]
    #[case("MAX_LEN=5 cargo build --release", false)]
    #[case("cargo build --features shared/strict", false)]
    #[case("cargo build && wasm-opt a.wasm", false)]
    #[case("make zomes", false)]
    fn only_a_bare_cargo_build_can_be_repeated_for_lines(
        #[case] line: &str,
        #[case] is_plain: bool,
    ) {
        assert_eq!(super::is_plain_cargo(line), is_plain);
    }
}
