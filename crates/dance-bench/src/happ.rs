//! The tables of cases on a hApp.

use tempfile::TempDir;

use crate::probe::Probe;
use crate::sample::{median, spread};
use crate::shell::Shell;
use crate::table::{Bench, print_table};
use crate::{Outcome, forum};

const ROUNDS: usize = 60;
/// The forum has this many cases with one agent, and as many with two.
const OF_EACH: f64 = 15.0;
/// A section that nothing reads. With it a module is a new one, and is compiled again.
const CUSTOM_SECTION: &[u8] = &[0, 2, 1, b'x'];

impl Bench {
    pub(crate) fn happ(&self) -> Outcome<()> {
        forum::build()?;
        let shell = Shell::new()?;
        let each = |measure: &dyn Fn() -> Outcome<f64>| {
            (0..self.runs)
                .map(|_| measure())
                .collect::<Outcome<Vec<_>>>()
        };
        let alone = each(&|| Ok(self.run(Probe::Stock(1))?.seconds[0]))?;
        let together = each(&|| Ok(self.run(Probe::Stock(2))?.seconds[0]))?;
        let template = each(&|| {
            Ok(self
                .run_in(TempDir::new()?.path(), Probe::ForumTemplate)?
                .seconds[0])
        })?;
        let rounds = self.run(Probe::ThreeCalls(ROUNDS))?.parts;
        let [case, by_hand] = [0, 1].map(|part| Vec::from_iter(rounds.iter().map(|it| it[part])));

        let all = || shell.time(&["test", "forum"], "30 cases: 30 passed");
        let (cold, warm) = (all()?, each(&all)?);
        let described = each(&|| shell.time(&["describe", "--happ", "sampler"], "70 functions"))?;
        let file = "forum/tests/messages.yaml";
        let coordinator = format!("forum/{}/forum.wasm", test_happs::BUILT);
        let one_case = ["test", "forum", "-k", "a post is saved"];
        let saved = shell.watch(&["test", file], file, b"\n", self.runs)?;
        let rebuilt = shell.watch(&one_case, &coordinator, CUSTOM_SECTION, self.runs)?;
        let rebuilt_for_all = shell.watch(&["test", "forum"], &coordinator, CUSTOM_SECTION, 1)?;
        let saved_for_all = shell.watch(&["test", "forum"], file, b"\n", self.runs)?;

        let stock = OF_EACH * (median(&alone) + median(&together));
        let row = |name: &str, seconds: &[f64], against: String, target: &str| {
            format!("{name} | {} | {against} | {target}", spread(seconds))
        };
        let times = |seconds: &[f64], base: &[f64]| {
            format!("{:.2} times the time", median(seconds) / median(base))
        };
        let faster = |seconds: &[f64]| format!("{:.0} times faster", stock / median(seconds));
        let of_a_stock_case =
            |name, seconds: &[f64], target| row(name, seconds, times(seconds, &alone), target);
        print_table(
            "On the forum | Median | Range | Runs | Against the baseline | Target",
            &[
                row(
                    "Baseline: three calls through `sweet-stage`",
                    &by_hand,
                    String::new(),
                    "",
                ),
                row(
                    "The same as a case",
                    &case,
                    times(&case, &by_hand),
                    "at most 1.3",
                ),
                row(
                    "Baseline: one agent on stock sweettest",
                    &alone,
                    String::new(),
                    "",
                ),
                row(
                    "Baseline: two agents on stock sweettest",
                    &together,
                    String::new(),
                    "",
                ),
                row(
                    "30 cases from the shell, warm cache",
                    &warm,
                    faster(&warm),
                    "20 times",
                ),
                row("The same, empty cache", &[cold], faster(&[cold]), ""),
                of_a_stock_case("The template, empty cache", &template, ""),
                of_a_stock_case("`--watch` of 4 cases, their file saved", &saved, "1 s"),
                of_a_stock_case("`--watch` of 30 cases, a file saved", &saved_for_all, "1 s"),
                of_a_stock_case(
                    "`--watch` of 1 case, the coordinator rebuilt",
                    &rebuilt,
                    "5 s",
                ),
                of_a_stock_case(
                    "`--watch` of 30 cases, the coordinator rebuilt",
                    &rebuilt_for_all,
                    "5 s",
                ),
                of_a_stock_case("`describe`, 70 functions", &described, "2 s"),
            ],
        );
        Ok(())
    }
}
