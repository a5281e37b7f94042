//! A suite as the `main` of a test target.

use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use dance_report::Verdict;
use dance_source::plain;
use libtest_mimic::{Arguments, Completion, Trial};

use super::CaseList;
use crate::rerun_command;

impl CaseList {
    /// Plays each case as one test of libtest, with its options and output.
    pub fn main_with(self, mut arguments: Arguments) -> ExitCode {
        arguments.test_threads = arguments.test_threads.or(self.threads);
        let (suite, core) = (Arc::new(self), Arc::new(OnceLock::new()));
        // nextest gives each case a process, so it asks beforehand which are to be left out.
        let wants_ignored = arguments.ignored;
        let trials = suite.chosen().map(|entry| {
            let name = plain(&entry.name).to_string();
            let rerun = format!(
                "{} -- --exact {}",
                rerun_command(),
                shell_words::quote(&name)
            );
            let is_ignored = wants_ignored && entry.goes_unplayed(&suite.conditions);
            let (suite, entry, core) = (suite.clone(), entry.clone(), core.clone());
            Trial::ignorable_test(name, move || {
                let report = suite.play(&entry, &rerun);
                if let Some(used) = report.core() {
                    core.get_or_init(|| used.clone());
                }
                let reason = plain(report.reason().unwrap_or_default());
                match report.verdict() {
                    Verdict::Passed => {
                        report.tell_warnings();
                        Ok(Completion::Completed)
                    }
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
        if let Some(core) = core.get() {
            eprintln!("the cases ran on {core}");
        }
        let chose_none = outcome.num_filtered_out > 0 && outcome.num_ignored == 0;
        let plays_nothing = arguments.list || arguments.bench || chose_none;
        if outcome.num_passed == 0 && !outcome.has_failed() && !plays_nothing {
            eprintln!("error: no case passed, so the suite has checked nothing");
            return ExitCode::from(101);
        }
        outcome.exit_code()
    }
}
