//! Generated cases on holons.

use std::path::{Path, PathBuf};

use dance_report::Lane;
use holon_explore::Exploration;
use holon_schema::package::PackageSet;

use super::{Args, FAILURES_FOLDER};
use crate::args::{no_conductor, require_paths, with_packages};
use crate::exit::{Error, Exit};
use crate::terminal::{self, BAD, GOOD, plain_lines};

const CASES: u64 = 1000;

pub fn run(args: Args) -> Result<Exit, Error> {
    let exploration = args.exploration()?;
    let spinner = terminal::spinner("provisioning");
    let (progress, all) = (spinner.clone(), args.cases.unwrap_or(CASES));
    let report = exploration
        .on_progress(move |done| progress.set_message(format!("{done} of {all} cases passed")))
        .run();
    spinner.finish_and_clear();
    let report = report?;

    let passed = report.counterexample().is_none();
    let (style, word) = if passed {
        (GOOD, "ok")
    } else {
        (BAD, "FAILED")
    };
    let text = plain_lines(&report.to_string());
    let (details, summary) = text.split_at(text.rfind('\n').map_or(0, |end| end + 1));
    terminal::print(&format!("{details}{style}{word}{style:#}: {summary}"))?;
    Ok(Exit::of(passed))
}

impl Args {
    fn exploration(&self) -> Result<Exploration, Error> {
        require_paths(self.paths.iter().chain(&self.space.core.core))?;
        if self.differential && !cfg!(feature = "conductor") {
            return Err(no_conductor("--differential"));
        }
        let agents = self.agents.unwrap_or(1);
        if agents > 1 && self.space.lane() == Lane::Memory {
            let why =
                "several --agents need --lane conductor, since the memory lane has no network";
            return Err(Error::Usage(why.into()));
        }
        let set = PackageSet::read(&self.paths);
        let failures = self.failures.clone().unwrap_or_else(|| failures_of(&set));
        let mut exploration = Exploration::new(with_packages(&self.space.bootstrap()?, &set)?)
            .cases(self.cases.unwrap_or(CASES))
            .agents(agents)
            .seed(self.seed)
            .failures_in(failures);
        if let Some(steps) = self.steps {
            exploration = exploration.steps(steps);
        }
        if let Some(threads) = self.threads {
            exploration = exploration.threads(threads);
        }
        Ok(match self.differential {
            true => exploration.differential(),
            false => exploration,
        })
    }
}

/// A failure names its packages' types, so it can be replayed only with those packages.
fn failures_of(set: &PackageSet) -> PathBuf {
    let mut names: Vec<&str> = (0..set.len()).map(|it| set.name(it)).collect();
    names.sort_unstable();
    Path::new(FAILURES_FOLDER).join(match names.is_empty() {
        true => "sample".to_owned(),
        false => names.join("+"),
    })
}
