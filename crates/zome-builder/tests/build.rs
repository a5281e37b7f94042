//! Builds a zome with no dependencies, in a folder whose name has a space.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;
use zome_builder::{BuildError, BuiltZomes, ZomeBuild};

const MANIFEST: &str = "[workspace]\n[package]\nname = 'tiny-zome'\nedition = '2024'\n";

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(
            tempfile::Builder::new()
                .prefix("my zomes")
                .tempdir()
                .unwrap(),
        );
        fs::create_dir(project.path("src")).unwrap();
        project.write(
            "Cargo.toml",
            &format!("{MANIFEST}[lib]\ncrate-type = ['cdylib']\n"),
        );
        project.write("src/lib.rs", "mod exports;");
        project.export("first_function");
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn export(&self, function: &str) {
        self.write(
            "src/exports.rs",
            &format!("#[unsafe(no_mangle)] extern \"C\" fn {function}() {{}}"),
        );
    }

    fn build(&self) -> Result<BuiltZomes, BuildError> {
        ZomeBuild::new(self.path("Cargo.toml"))
            .package("tiny-zome")
            .out_dir(self.path("out"))
            .build()
    }

    fn built_exports(&self, function: &str) -> bool {
        let wasm = fs::read(self.build().unwrap().wasm("tiny-zome").unwrap()).unwrap();
        assert!(wasm.starts_with(b"\0asm"));
        wasm.windows(function.len())
            .any(|bytes| bytes == function.as_bytes())
    }
}

#[test]
fn an_edited_zome_is_built_again_and_an_unedited_one_is_still_there() {
    let project = Project::new();
    assert!(project.built_exports("first_function"));
    project.export("second_function");
    assert!(project.built_exports("second_function"));
    assert!(!project.built_exports("first_function"));
}

#[test]
fn two_projects_with_one_target_folder_each_get_their_own_zome() {
    let (first, second) = (Project::new(), Project::new());
    second.export("other_function");
    for (project, name) in [(&first, "first_"), (&second, "other_"), (&first, "first_")] {
        let build = ZomeBuild::new(project.path("Cargo.toml")).package("tiny-zome");
        let built = build.out_dir(first.path("out")).build().unwrap();
        let wasm = fs::read(built.wasm("tiny-zome").unwrap()).unwrap();
        assert!(
            wasm.windows(name.len()).any(|it| it == name.as_bytes()),
            "{name}"
        );
    }
}

#[test]
fn every_source_and_manifest_is_watched() {
    let project = Project::new();
    let built = project.build().unwrap();
    let expected = ["Cargo.lock", "Cargo.toml", "src/exports.rs", "src/lib.rs"];
    assert_eq!(
        built.inputs().collect::<Vec<_>>(),
        expected.map(|name| project.path(name))
    );
}

#[test]
fn a_zome_that_stops_building_is_never_served_from_an_earlier_build() {
    let project = Project::new();
    project.build().unwrap();

    project.write("Cargo.toml", MANIFEST);
    assert!(matches!(project.build(), Err(BuildError::NoWasm(name)) if name == "tiny-zome"));

    project.write("src/exports.rs", "compile_error!(\"half written\");");
    assert!(matches!(project.build(), Err(BuildError::Cargo(log)) if log.contains("half written")));
}

#[test]
fn a_build_of_nothing_is_an_error() {
    assert!(matches!(
        ZomeBuild::new("Cargo.toml").build(),
        Err(BuildError::NoPackages)
    ));
}

#[test]
fn the_outer_builds_flags_and_wrappers_do_not_reach_the_zome() {
    let another_test = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "every_source_and_manifest_is_watched"])
        .envs(["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS"].map(|name| (name, "--no-such-flag")))
        .envs(["RUSTC_WRAPPER", "RUSTC_WORKSPACE_WRAPPER"].map(|name| (name, "no-such-wrapper")))
        .env("CARGO_PROFILE_RELEASE_DEBUG", "no-such-level")
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&another_test.stdout);
    assert!(report.contains("1 passed"), "{report}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_outer_builds_locked_and_offline_bind_the_zome() {
    // A shell with these words on its command line stands for the outer Cargo.
    let under = |words: &[&str]| {
        let script = r#""$0" --exact every_source_and_manifest_is_watched; exit"#;
        let mut shell = Command::new("sh");
        shell
            .env("CARGO_CFG_TARGET_OS", "linux")
            .args(["-c", script])
            .arg(std::env::current_exe().unwrap());
        String::from_utf8(shell.args(words).output().unwrap().stdout).unwrap()
    };
    // The project has no lock file, so the inner Cargo names the flag that forbids writing one.
    for flag in ["--locked", "--frozen"] {
        let report = under(&["test", flag]);
        assert!(
            report.contains(&format!("because {flag} was passed")),
            "{report}"
        );
    }
    assert!(under(&["test", "--", "--locked"]).contains("1 passed"));
}
