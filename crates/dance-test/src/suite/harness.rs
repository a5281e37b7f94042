//! A suite as the `main` of a test target.

use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Completion, Trial};

use super::Suite;
use crate::report::{Plain, Verdict, rerun_command};

impl Suite {
    /// Plays the suite as the `main` of a test target with `harness = false`. Each case is one
    /// test, with libtest's options and output. One that is skipped, or needs a conductor, shows
    /// as ignored, with its reason.
    ///
    /// The run fails if a case does, or if none passes; but a name filter that matches no case
    /// is no failure, as `cargo test NAME` gives it to every target.
    ///
    /// ```no_run
    /// use dance_test::prelude::*;
    ///
    /// fn main() -> std::process::ExitCode {
    ///     Suite::new(Bootstrap::from_env()).discovered().case_files("tests/cases").main()
    /// }
    /// ```
    #[must_use = "return this from `main`, or a failure will not fail the run"]
    pub fn main(self) -> ExitCode {
        let mut arguments = Arguments::from_args();
        arguments.test_threads = arguments.test_threads.or(self.threads);
        let suite = Arc::new(self);
        let trials = suite.chosen().map(|entry| {
            let name = Plain(&entry.name).to_string();
            let rerun = format!(
                "{} -- --exact {}",
                rerun_command(),
                shell_words::quote(&name)
            );
            let (suite, entry) = (suite.clone(), entry.clone());
            Trial::ignorable_test(name, move || {
                let report = suite.play(&entry, &rerun);
                let reason = Plain(report.reason().unwrap_or_default());
                match report.verdict() {
                    Verdict::Passed => Ok(Completion::Completed),
                    Verdict::Skipped => Ok(Completion::ignored_with(format!("skipped: {reason}"))),
                    Verdict::NeedsConductor => Ok(Completion::ignored_with(format!(
                        "needs a conductor: {reason}"
                    ))),
                    Verdict::Failed | Verdict::TimedOut => Err(report.into()),
                }
            })
        });
        let outcome = libtest_mimic::run(&arguments, trials.collect());
        let chose_none = outcome.num_filtered_out > 0 && outcome.num_ignored == 0;
        let plays_nothing = arguments.list || arguments.bench || chose_none;
        if outcome.num_passed == 0 && !outcome.has_failed() && !plays_nothing {
            eprintln!("error: no case passed, so the suite has checked nothing");
            return ExitCode::from(101);
        }
        outcome.exit_code()
    }
}
