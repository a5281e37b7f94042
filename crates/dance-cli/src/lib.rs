//! `dance` tests Holochain apps and MAP schema packages, and serves conductors.
//!
//! It is a library only so that a package with other pins can build it for another Holochain.

mod args;
mod commands;
mod exit;
mod happ;
mod interrupt;
mod report;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands::{check, describe, diff, explore, new, self_test, serve, test};
use crate::exit::{Error, Exit};

// The system's allocator takes a quarter of the time of a case on the memory lane.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Tests Holochain apps and MAP schema packages, and serves conductors.
#[derive(Parser)]
#[command(name = "dance", version, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write first cases for a hApp, or a small schema package that passes
    New(new::Args),
    /// Load each package, and run its cases
    Check(check::Args),
    /// Run cases on a hApp or on schema packages, once or after each edit; it fails if none ran
    Test(test::Args),
    /// Show a package's types with all that they inherit, or a hApp's types and functions
    Describe(describe::Args),
    /// List what changed between two versions of a package; it fails if valid data can break
    Diff(diff::Args),
    /// Make up cases for a hApp or for schema packages, and shrink those that fail
    Explore(explore::Args),
    /// Show that this build passes what is right and fails what is wrong
    SelfTest(self_test::Args),
    /// Start a conductor or a network on loopback, for clients in other processes
    Serve(serve::Args),
}

fn run(command: Command) -> Result<Exit, Error> {
    match command {
        Command::New(args) => new::run(args),
        Command::Check(args) => check::run(args),
        Command::Test(args) => test::run(args),
        Command::Describe(args) => describe::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Explore(args) => explore::run(args),
        Command::SelfTest(args) => self_test::run(args),
        Command::Serve(args) => serve::run(args),
    }
}

/// Runs `dance` on the arguments of this process.
pub fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() {
            report::remove_stale_reports();
        }
        error.exit()
    });
    let exit = run(cli.command).unwrap_or_else(|error| {
        terminal::error(&error.to_string());
        report::remove_stale_reports();
        error.exit()
    });
    interrupt::exit_code().map_or(exit.into(), ExitCode::from)
}
