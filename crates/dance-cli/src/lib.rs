//! `dance` checks MAP schema packages, runs their cases and serves conductors.
//!
//! It is a library only so that a package with other pins can build it for another Holochain.

mod args;
mod commands;
mod exit;
mod report;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands::{check, explore, new, self_test, serve, test};
use crate::exit::{Error, Exit};

// The system's allocator takes a quarter of the time of a case on the memory lane.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Checks MAP schema packages, runs their cases and serves conductors.
#[derive(Parser)]
#[command(name = "dance", version, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a small package that passes
    New(new::Args),
    /// Load each package, and run its cases
    Check(check::Args),
    /// As `check`, for chosen cases or after each edit; it fails if no case ran
    Test(test::Args),
    /// Generate cases from the packages' types, and shrink the first that fails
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
        Command::Explore(args) => explore::run(args),
        Command::SelfTest(args) => self_test::run(args),
        Command::Serve(args) => serve::run(args),
    }
}

/// Runs `dance` on the arguments of this process.
pub fn main() -> ExitCode {
    let exit = run(Cli::parse().command).unwrap_or_else(|error| {
        terminal::error(&error.to_string());
        error.exit()
    });
    exit.into()
}
