//! What an exploration tells.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use dance_report::CaseReport;
use holon_cases::space::BootstrapError;

use crate::Reached;

/// Why an exploration could not run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExploreError {
    /// No space could be provisioned.
    #[error(transparent)]
    Bootstrap(#[from] BootstrapError),
    /// The settings leave nothing to explore.
    #[error("{0}")]
    Settings(String),
    /// A saved failure, or their folder, cannot be read.
    #[error("cannot replay {}: {cause}", path.display())]
    #[non_exhaustive]
    Replay {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
}

/// The result of an exploration. `Display` gives the text that a person reads.
#[derive(Clone, Debug)]
#[must_use = "a report checks nothing until it is read; call `assert_passed`"]
pub struct ExplorationReport {
    pub(super) seed: u64,
    pub(super) replayed: u64,
    /// The Core and its size, in words.
    pub(super) core: String,
    pub(super) types_from: TypesFrom,
    pub(super) types: Vec<String>,
    pub(super) left_out: Vec<(String, &'static str)>,
    pub(super) unplayable: Vec<PathBuf>,
    pub(super) played: u64,
    pub(super) passed_in_all: u64,
    pub(super) passed_first: u64,
    /// Generated cases and saved failures.
    pub(super) failed: u64,
    pub(super) halt: Option<Halt>,
    pub(super) reached: Reached,
    pub(super) elapsed: Duration,
    pub(super) threads: usize,
    pub(super) counterexamples: Vec<Counterexample>,
}

/// Whose types the cases use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TypesFrom {
    Packages,
    Sample,
    /// The sample does not load on it.
    Core,
}

/// Why an exploration left cases unplayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    /// It has as many failures as were asked for.
    Enough,
    Repeats,
    /// Each repeat would take a whole deadline.
    Timeout,
}

/// A case that fails, made as small as it would go.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub(super) report: CaseReport,
    /// `None` for a saved failure, which is its own source.
    pub(super) fixture: Option<String>,
    pub(super) statements: usize,
    pub(super) file: Option<PathBuf>,
    pub(super) notes: Vec<String>,
}

impl ExplorationReport {
    /// How many generated cases passed before any failure. If one failed, it was the next.
    pub fn passed(&self) -> u64 {
        self.passed_first
    }

    /// How many generated cases were played, whether they passed or not.
    pub fn played(&self) -> u64 {
        self.played
    }

    /// How many saved failures were replayed, and passed.
    pub fn replayed(&self) -> u64 {
        self.replayed
    }

    /// What the generated cases that passed went through.
    pub fn reached(&self) -> &Reached {
        &self.reached
    }

    /// The first case that failed.
    pub fn counterexample(&self) -> Option<&Counterexample> {
        self.counterexamples.first()
    }

    /// A case for each distinct failure: the saved ones, then the others in the order found.
    pub fn counterexamples(&self) -> &[Counterexample] {
        &self.counterexamples
    }

    /// Panics with the report if a case failed.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.counterexamples.is_empty(), "\n{self}");
    }
}

impl Counterexample {
    /// How the case fails.
    pub fn report(&self) -> &CaseReport {
        &self.report
    }

    /// The case as Rust source, unless it is a saved failure that still fails.
    pub fn fixture(&self) -> Option<&str> {
        self.fixture.as_deref()
    }

    /// How many statements it has, counting each call of a chain as one.
    pub fn statements(&self) -> usize {
        self.statements
    }

    /// The case file that holds it, if failures are saved.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Enough => "it reached its limit of distinct failures",
            Self::Repeats => "most cases fail in the ways above",
            Self::Timeout => "a case timed out",
        })
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.report.to_string().trim_end())?;
        if let Some(fixture) = &self.fixture {
            writeln!(f, "{fixture}")?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "{note}"))
    }
}

impl fmt::Display for ExplorationReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "core: {}", self.core)?;
        match self.types_from {
            TypesFrom::Packages => {}
            TypesFrom::Sample => writeln!(
                f,
                "no package was given, so this explores a sample schema, and none of yours"
            )?,
            TypesFrom::Core => writeln!(
                f,
                "no package was given, and the sample schema does not load on this Core"
            )?,
        }
        match self.types.is_empty() {
            true => writeln!(f, "types: none")?,
            false => writeln!(f, "types: {}", self.types.join(", "))?,
        }
        for (key, why) in &self.left_out {
            writeln!(f, "not explored: {key}, because {why}")?;
        }
        if self.passed_in_all > 0 {
            writeln!(f, "{}", self.reached)?;
        }
        for path in &self.unplayable {
            let path = path.display();
            writeln!(
                f,
                "not replayed: {path}, because its agents need conductors"
            )?;
        }
        for counterexample in &self.counterexamples {
            writeln!(f, "{counterexample}")?;
        }
        if let Some(why) = self.halt {
            writeln!(f, "the exploration stopped early, because {why}")?;
        }
        let counted =
            |count: u64, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        write!(
            f,
            "seed {}: {}",
            self.seed,
            counted(self.passed_in_all, "case")
        )?;
        if self.replayed > 0 {
            write!(f, " and {}", counted(self.replayed, "saved failure"))?;
        }
        if self.failed > 0 {
            let ways = counted(self.counterexamples.len() as u64, "way");
            return write!(f, " passed, and {} failed in {ways}", self.failed);
        }
        let seconds = self.elapsed.as_secs_f64();
        write!(
            f,
            " passed in {seconds:.1} s ({:.1} a second on {})",
            self.passed_in_all as f64 / seconds,
            counted(self.threads as u64, "thread")
        )
    }
}
