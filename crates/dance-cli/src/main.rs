//! `dance` checks MAP schema packages, runs their cases and serves conductors.

mod args;
mod commands;
mod exit;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands::serve;
use crate::exit::{Error, Exit};

/// Checks MAP schema packages, runs their cases and serves conductors.
#[derive(Parser)]
#[command(name = "dance", version, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start a conductor or a network on loopback, for clients in other processes
    Serve(serve::Args),
}

fn run(command: Command) -> Result<Exit, Error> {
    match command {
        Command::Serve(args) => serve::run(args),
    }
}

fn main() -> ExitCode {
    let exit = run(Cli::parse().command).unwrap_or_else(|error| {
        terminal::error(&error.to_string());
        error.exit()
    });
    exit.into()
}
