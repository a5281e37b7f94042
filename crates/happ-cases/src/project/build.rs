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
            if let Some(script) = script_in(folder) {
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

fn script_in(folder: &Path) -> Option<&'static str> {
    let text = fs::read_to_string(folder.join("package.json")).ok()?;
    let package: serde_json::Value =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
    SCRIPTS
        .into_iter()
        .find(|it| package["scripts"][it].is_string())
}
