//! The tables of cases on a hApp.

use tempfile::TempDir;

use crate::probe::Probe;
use crate::sample::{median, spread};
use crate::shell::{COORDINATOR, Shell, rebuild};
use crate::table::{Bench, print_table};
use crate::{Outcome, forum};

const ROUNDS: usize = 60;
/// The forum has this many cases with one agent, and as many with two.
const OF_EACH: f64 = 15.0;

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
        let (whole, part) = (
            ["test", "forum"],
            ["test", "forum/tests/posts.yaml", "-k", "a post is"],
        );
        // A new first line moves every case of the file, so each is played again.
        let save = |text| [b"\n".to_vec(), text].concat();
        let saved = shell.watch(&whole, "forum/tests/profiles.yaml", save, self.runs)?;
        let saved_longest = shell.watch(&whole, "forum/tests/posts.yaml", save, self.runs)?;
        let rebuilt = shell.watch(&part, COORDINATOR, rebuild, self.runs)?;
        let rebuilt_for_all = shell.watch(&whole, COORDINATOR, rebuild, 1)?;

        let stock = OF_EACH * (median(&alone) + median(&together));
        let row = |name: &str, seconds: &[f64], against: String| {
            format!("{name} | {} | {against}", spread(seconds))
        };
        let times = |seconds: &[f64], base: &[f64]| {
            format!("{:.2} times the time", median(seconds) / median(base))
        };
        let faster = |seconds: &[f64]| format!("{:.0} times faster", stock / median(seconds));
        let of_a_stock_case = |name, seconds: &[f64]| row(name, seconds, times(seconds, &alone));
        print_table(
            "On the forum | Median | Range | Runs | Against the baseline",
            &[
                row(
                    "Baseline: three calls through `sweet-stage`",
                    &by_hand,
                    String::new(),
                ),
                row("The same as a case", &case, times(&case, &by_hand)),
                row(
                    "Baseline: one agent on stock sweettest",
                    &alone,
                    String::new(),
                ),
                row(
                    "Baseline: two agents on stock sweettest",
                    &together,
                    String::new(),
                ),
                row("30 cases from the shell, warm cache", &warm, faster(&warm)),
                row("The same, empty cache", &[cold], faster(&[cold])),
                of_a_stock_case("The template, empty cache", &template),
                of_a_stock_case("`--watch`, a file of 8 cases saved", &saved),
                of_a_stock_case("`--watch`, the file of 12 saved", &saved_longest),
                of_a_stock_case(
                    "`--watch` of 4 cases on one template, the coordinator rebuilt",
                    &rebuilt,
                ),
                of_a_stock_case("`--watch` of all 30 on four, the same", &rebuilt_for_all),
                of_a_stock_case("`describe`, 70 functions", &described),
            ],
        );
        Ok(())
    }
}
