//! `dance` tests Holochain apps and MAP schema packages, and serves conductors.
//!
//! It is a library only so that the package of each release of Holochain can build it with that one.

mod args;
mod child;
mod commands;
mod exit;
mod happ;
mod interrupt;
mod launcher;
mod report;
mod terminal;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

use crate::commands::{check, describe, diff, explore, install, new, self_test, serve, test};
use crate::exit::{Error, Exit};
use crate::launcher::Need;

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
    /// Compare two builds of a hApp, or two versions of a package; it fails if the new one can break users or data
    Diff(diff::Args),
    /// Make up cases for a hApp or for schema packages, and shrink those that fail
    Explore(explore::Args),
    /// Show that this build passes what is right and fails what is wrong
    SelfTest(self_test::Args),
    /// Start a conductor or a network on loopback, for clients in other processes
    Serve(serve::Args),
    /// Build a release of Holochain now, and not when it is first needed
    Install(install::Args),
}

fn run(command: Command) -> Result<Exit, Error> {
    launcher::choose(match &command {
        Command::New(args) => args.need()?,
        Command::Check(args) => args.need()?,
        Command::Test(args) => args.need()?,
        Command::Describe(args) => args.need()?,
        Command::Explore(args) => args.need()?,
        Command::SelfTest(args) => args.need(),
        Command::Serve(args) => args.need()?,
        Command::Diff(args) => args.need()?,
        Command::Install(_) => Need::Nothing,
    })?;
    match command {
        Command::New(args) => new::run(args),
        Command::Check(args) => check::run(args),
        Command::Test(args) => test::run(args),
        Command::Describe(args) => describe::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Explore(args) => explore::run(args),
        Command::SelfTest(args) => self_test::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Install(args) => install::run(args),
    }
}

/// Runs `dance` on the arguments of this process.
pub fn main() -> ExitCode {
    let outcome = match Cli::try_parse() {
        Ok(cli) => run(cli.command),
        Err(version) if version.kind() == ErrorKind::DisplayVersion => launcher::list_releases()
            .and_then(|releases| terminal::print(&format!("{version}{releases}")))
            .map(|()| Exit::Success),
        Err(error) => {
            if error.use_stderr() {
                report::remove_stale_reports();
            }
            error.exit()
        }
    };
    let exit = outcome.unwrap_or_else(|error| {
        terminal::error(&error.to_string());
        report::remove_stale_reports();
        error.exit()
    });
    interrupt::exit_code().map_or(exit.into(), ExitCode::from)
}
