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
        self.main_with(Arguments::from_args())
    }

    fn main_with(self, mut arguments: Arguments) -> ExitCode {
        arguments.test_threads = arguments.test_threads.or(self.threads);
        let suite = Arc::new(self);
        // nextest gives each case a process, so it asks beforehand which are to be left out.
        let wants_ignored = arguments.ignored;
        let trials = suite.chosen().map(|entry| {
            let name = Plain(&entry.name).to_string();
            let rerun = format!(
                "{} -- --exact {}",
                rerun_command(),
                shell_words::quote(&name)
            );
            let is_ignored = wants_ignored && entry.goes_unplayed(&suite.bootstrap);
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
            .with_ignored_flag(is_ignored)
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

#[cfg(test)]
mod tests {
    use crate::prelude::*;

    use super::*;

    #[test]
    fn a_run_succeeds_only_if_a_case_passes_and_none_fails() {
        let empty = Suite::new(Bootstrap::in_memory());
        let suite = (empty.clone())
            .case("good", || Dance::plan("", |d| d.expect_count(1)))
            .case("bad", || Dance::plan("", |d| d.expect_count(2)))
            .case("later", || Dance::plan("", |d| d.skip("not today")));
        let log = tempfile::NamedTempFile::new().unwrap();
        let succeeds = |suite: &Suite, words: &[&str]| {
            let start = ["test", "--logfile", log.path().to_str().unwrap()];
            suite
                .clone()
                .main_with(Arguments::from_iter(start.iter().chain(words)))
                == ExitCode::SUCCESS
        };
        assert!(succeeds(&suite, &["--skip", "bad"]));
        assert!(
            std::fs::read_to_string(&log)
                .unwrap()
                .contains("skipped: not today")
        );
        assert!(succeeds(&suite, &["of another target"]));
        assert!(!succeeds(&suite, &[]));
        assert!(!succeeds(&suite, &["later"]));
        assert!(!succeeds(&suite, &["--ignored", "--exact", "later"]));
        assert!(!succeeds(&empty, &[]));

        assert!(succeeds(
            &suite,
            &["--list", "--format", "terse", "--ignored"]
        ));
        assert_eq!(std::fs::read_to_string(&log).unwrap(), "later: test\n");
    }
}
