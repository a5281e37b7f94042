//! A Cargo for the zomes that owes nothing to the outer build's settings.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use crate::error::{BuildError, at};
use crate::outer::binding_flags;

pub const TARGET: &str = "wasm32-unknown-unknown";
pub const PROFILE: &str = "zome";

/// Small code, since a conductor instantiates a zome anew for every call and every validation.
const PROFILE_SETTINGS: &[&str] = &[
    "inherits='release'",
    "opt-level='s'",
    "lto=true",
    "codegen-units=1",
    "panic='abort'",
    "strip=true",
];

const RUSTFLAGS: &[&str] = &[
    "--cfg=getrandom_backend=\"custom\"",
    // Host functions are declared without an import module.
    "-Clink-arg=--import-undefined",
    // Holochain reserves a memory of up to 1 GiB in place. One with no stated maximum is copied
    // whole each time it grows, which every instance does at its first allocation.
    "-Clink-arg=--max-memory=1073741824",
];

/// Prefixes of the variables through which the outer build would shape the inner one.
const INHERITED: &[&str] = &[
    "CARGO_BUILD_",
    "CARGO_CFG_",
    "CARGO_FEATURE_",
    "CARGO_INCREMENTAL",
    "CARGO_PROFILE_",
    "CARGO_TARGET_",
    "CLIPPY_",
    "RUSTFLAGS",
];

/// `cargo build` for WASM, in `target_dir`.
pub fn cargo_build(manifest: &Path, target_dir: &Path) -> Command {
    let mut cargo = Command::new(tool("CARGO", "cargo"));
    for (name, _) in env::vars_os() {
        if name
            .to_str()
            .is_some_and(|name| INHERITED.iter().any(|it| name.starts_with(it)))
        {
            cargo.env_remove(name);
        }
    }
    // Set rather than removed, so that they override Cargo's configuration files too.
    cargo
        .env("RUSTC_WRAPPER", "")
        .env("RUSTC_WORKSPACE_WRAPPER", "")
        .env("CARGO_ENCODED_RUSTFLAGS", RUSTFLAGS.join("\x1f"))
        .env("CARGO_TARGET_DIR", target_dir)
        .env("CARGO_BUILD_BUILD_DIR", target_dir);
    cargo.args(["build", "--lib", "--target", TARGET, "--profile", PROFILE]);
    cargo.arg("--manifest-path").arg(manifest);
    cargo.args(binding_flags());
    for setting in PROFILE_SETTINGS {
        cargo
            .arg("--config")
            .arg(format!("profile.{PROFILE}.{setting}"));
    }
    cargo
}

/// Has rustup add the WASM target, unless the compiler has it.
pub fn ensure_target() -> Result<(), BuildError> {
    let rustc = tool("RUSTC", "rustc");
    let query = ["--print", "target-libdir", "--target", TARGET];
    let answer = Command::new(&rustc)
        .args(query)
        .output()
        .map_err(at(&rustc))?;
    if Path::new(String::from_utf8_lossy(&answer.stdout).trim_end()).is_dir() {
        return Ok(());
    }
    if binding_flags().iter().any(|flag| *flag != "--locked") {
        return Err(BuildError::MissingTarget("the build is offline".into()));
    }
    match Command::new("rustup")
        .args(["target", "add", TARGET])
        .output()
    {
        Ok(added) if added.status.success() => Ok(()),
        Ok(failed) => Err(BuildError::MissingTarget(
            String::from_utf8_lossy(&failed.stderr).into(),
        )),
        Err(error) => Err(BuildError::MissingTarget(format!(
            "cannot run rustup: {error}"
        ))),
    }
}

fn tool(variable: &str, default: &str) -> OsString {
    env::var_os(variable).unwrap_or_else(|| default.into())
}
