//! The commands with which Cargo builds a project's zomes, for a run and for its lines.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;

use super::build::BuildError;
use crate::app::sources::{TRIPLE, resolved, target_folder_of};

/// Within the project's target folder.
const COVERAGE_FOLDER: &str = "dance-coverage";
/// Flags of the compiler that would undo what a build for lines needs.
const UNWANTED_FLAGS: [&str; 5] = [
    "opt-level",
    "debuginfo",
    "strip",
    "lto",
    "remap-path-prefix",
];

/// The part of `cargo metadata` that matters here.
#[derive(Deserialize)]
pub(super) struct Workspace {
    workspace_root: PathBuf,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    crate_types: Vec<String>,
}

/// What Cargo has noted of a crate's last build.
#[derive(Deserialize)]
struct Fingerprint {
    rustflags: Vec<String>,
    /// A list, as JSON within the JSON.
    features: String,
}

/// A build in which every line of the workspace's own crates can be told apart.
pub(super) struct CoverageBuild {
    pub command: Command,
    /// Where its WASM files appear.
    pub folder: PathBuf,
    /// Whether the flags and features of the zomes' own build are known, and are its own too.
    pub is_alike: bool,
}

impl Workspace {
    pub fn read(folder: &Path) -> Result<Self, BuildError> {
        let mut command = Command::new("cargo");
        command
            .args(["metadata", "--no-deps", "--format-version=1"])
            .current_dir(folder);
        let output = command
            .stdin(Stdio::null())
            .stderr(Stdio::inherit())
            .output();
        let output = output.map_err(|source| BuildError::not_started(&command, source))?;
        serde_json::from_slice(&output.stdout).map_err(|_| BuildError::failed(&command))
    }

    pub fn has(&self, wasm: &Path) -> bool {
        self.package_of(wasm).is_some()
    }

    /// The folder of each of its crates.
    pub fn crates(&self) -> Vec<PathBuf> {
        let folders = self
            .packages
            .iter()
            .filter_map(|it| it.manifest_path.parent());
        folders.map(resolved).collect()
    }

    /// One for each folder in which Cargo is to put some of these.
    pub fn builds(&self, wasms: &[PathBuf]) -> Vec<Command> {
        let mut wasms = Vec::from_iter(
            wasms
                .iter()
                .filter(|it| self.has(it))
                .map(|it| resolved(it)),
        );
        wasms.sort();
        let build = |wasms: &[PathBuf]| Some(self.build(wasms, &target_folder_of(&wasms[0])?));
        wasms
            .chunk_by(|a, b| a.parent() == b.parent())
            .filter_map(build)
            .collect()
    }

    /// Each of `wasms` is one that it [has](Self::has).
    pub fn coverage_build(&self, wasms: &[PathBuf]) -> CoverageBuild {
        let first = wasms.first().map_or(Path::new(""), |it| it);
        let target = target_folder_of(first).unwrap_or_else(|| self.workspace_root.join("target"));
        let (profile, own_target) = (profile_of(first), target.join(COVERAGE_FOLDER));
        let mut command = self.build(wasms, &own_target);
        let mut set =
            |setting: String| _ = command.arg(format!("--config=profile.{profile}.{setting}"));
        ["strip=false", "lto=false"]
            .map(str::to_owned)
            .into_iter()
            .for_each(&mut set);
        for Package { name, .. } in &self.packages {
            for setting in ["opt-level=0", "debug=\"line-tables-only\"", "strip=false"] {
                set(format!("package.\"{name}\".{setting}"));
            }
        }
        let known = Option::<Vec<_>>::from_iter(wasms.iter().map(|it| self.last_build_of(it)));
        let is_one_build = |it: &Vec<(String, Fingerprint)>| {
            it.iter().all(|one| one.1.rustflags == it[0].1.rustflags)
        };
        let known = known.filter(is_one_build);
        if let Some(known @ [(_, first), ..]) = known.as_deref() {
            command.env(
                "CARGO_ENCODED_RUSTFLAGS",
                wanted_flags(&first.rustflags).join("\x1f"),
            );
            command.arg("--no-default-features");
            for (package, built) in known {
                let features: Vec<String> =
                    serde_json::from_str(&built.features).unwrap_or_default();
                command.args(
                    features
                        .iter()
                        .map(|it| format!("--features={package}/{it}")),
                );
            }
        }
        let folder = own_target.join(TRIPLE).join(folder_of(&profile));
        CoverageBuild {
            command,
            folder,
            is_alike: known.is_some(),
        }
    }

    fn build(&self, wasms: &[PathBuf], target: &Path) -> Command {
        let mut command = Command::new("cargo");
        command.current_dir(&self.workspace_root);
        command.args(["build", "--lib", "--target", TRIPLE, "--profile"]);
        command.arg(profile_of(wasms.first().map_or(Path::new(""), |it| it)));
        command.arg("--target-dir").arg(target);
        let packages = wasms.iter().filter_map(|it| self.package_of(it));
        command.args(packages.map(|it| format!("--package={}", it.name)));
        command
    }

    fn package_of(&self, wasm: &Path) -> Option<&Package> {
        let stem = wasm.file_stem()?.to_str()?;
        let makes_it = |it: &Target| {
            it.name.replace('-', "_") == stem && it.crate_types.iter().any(|it| it == "cdylib")
        };
        self.packages
            .iter()
            .find(|it| it.targets.iter().any(makes_it))
    }

    /// A script sets its flags where no other program sees them, but Cargo keeps them with the build.
    fn last_build_of(&self, wasm: &Path) -> Option<(String, Fingerprint)> {
        let (package, wasm) = (&self.package_of(wasm)?.name, resolved(wasm));
        let usual = self
            .workspace_root
            .join("target")
            .join(TRIPLE)
            .join("release");
        let built = target_folder_of(&wasm).map_or(usual.join(wasm.file_name()?), |_| wasm.clone());
        (built == wasm || fs::read(&built).ok()? == fs::read(&wasm).ok()?).then_some(())?;
        let name = format!("lib-{}.json", wasm.file_stem()?.to_str()?);
        let folders = fs::read_dir(built.with_file_name(".fingerprint"))
            .ok()?
            .flatten();
        let dated = |file: PathBuf| Some((file.metadata().ok()?.modified().ok()?, file));
        let (_, newest) = folders
            .filter_map(|it| dated(it.path().join(&name)))
            .max()?;
        Some((
            package.clone(),
            serde_json::from_slice(&fs::read(newest).ok()?).ok()?,
        ))
    }
}

fn profile_of(wasm: &Path) -> String {
    let folder = target_folder_of(wasm)
        .and(wasm.parent())
        .and_then(Path::file_name);
    match folder.and_then(|it| it.to_str()).unwrap_or("release") {
        "debug" => "dev".to_owned(),
        profile => profile.to_owned(),
    }
}

fn folder_of(profile: &str) -> &str {
    if profile == "dev" { "debug" } else { profile }
}

fn wanted_flags(flags: &[String]) -> Vec<String> {
    let (mut flags, mut wanted) = (flags.iter(), Vec::new());
    while let Some(flag) = flags.next() {
        let flag = match flag.as_str() {
            "-C" => format!("-C{}", flags.next().map_or("", |it| it)),
            "--remap-path-prefix" => format!("{flag}={}", flags.next().map_or("", |it| it)),
            _ => flag.clone(),
        };
        let name = flag
            .trim_start_matches("-C")
            .trim_start_matches("--")
            .split('=')
            .next();
        wanted.extend((!UNWANTED_FLAGS.contains(&name.unwrap_or_default())).then_some(flag));
    }
    wanted
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_build_for_lines_keeps_only_the_flags_that_do_not_blur_them() {
        let flags = "--cfg a=\"b\" -C opt-level=z -Cstrip=symbols -C link-arg=-x --remap-path-prefix /a=b -Clto";
        let flags = Vec::from_iter(flags.split(' ').map(str::to_owned));
        assert_eq!(
            super::wanted_flags(&flags),
            ["--cfg", "a=\"b\"", "-Clink-arg=-x"]
        );
    }
}
