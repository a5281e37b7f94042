//! Runs the measurements, and prints them as Markdown tables.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use dance_test::Lane;
use tempfile::TempDir;

use crate::Outcome;
use crate::notes::Wiring;
use crate::probe::Probe;
use crate::sample::{Sample, median, spread, time};

pub(crate) const ENDURANCE_CASES: usize = 300;
const COMPARED_CASES: usize = 50;

pub(crate) struct Bench {
    core: Option<PathBuf>,
    pub(crate) runs: usize,
    /// The templates of this run, so that it neither finds nor leaves any.
    cache: TempDir,
}

impl Bench {
    pub(crate) fn new(core: Option<PathBuf>, runs: usize) -> Outcome<Self> {
        let name = core
            .as_ref()
            .map_or_else(|| "bundled".to_owned(), |it| it.display().to_string());
        println!(
            "Core: {name}. Cores of the machine: {}.",
            std::thread::available_parallelism()?
        );
        Ok(Self {
            core,
            runs,
            cache: TempDir::new()?,
        })
    }

    pub(crate) fn run_in(&self, cache: &Path, probe: Probe) -> Outcome<Sample> {
        let probe = serde_json::to_string(&probe)?;
        eprintln!("measuring {probe}");
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(["--probe", &probe])
            .env("DANCE_CACHE_DIR", cache)
            .stderr(Stdio::inherit());
        self.core
            .iter()
            .for_each(|core| _ = command.arg("--core").arg(core));
        let output = command.output()?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let last_line = printed.lines().last().filter(|_| output.status.success());
        Ok(serde_json::from_str(
            last_line.ok_or_else(|| format!("{probe} failed"))?,
        )?)
    }

    pub(crate) fn run(&self, probe: Probe) -> Outcome<Sample> {
        self.run_in(self.cache.path(), probe)
    }

    pub(crate) fn isolation(&self) -> Outcome<()> {
        let (mut baseline, mut first) = (Vec::new(), Vec::new());
        for run in 0..self.runs {
            baseline.extend(self.run(Probe::Baseline)?.seconds);
            let empty = TempDir::new()?;
            let is_unused = run == 0 && self.cache.path().read_dir()?.next().is_none();
            first.extend(
                self.run_in(
                    if is_unused {
                        self.cache.path()
                    } else {
                        empty.path()
                    },
                    Probe::First,
                )?
                .seconds,
            );
        }
        let faster = |seconds: &[f64]| {
            format!(
                "{} | {:.0} times faster",
                spread(seconds),
                median(&baseline) / median(seconds)
            )
        };
        let rows = [
            format!(
                "Baseline: new conductor, install, Core load | {} | ",
                spread(&baseline)
            ),
            format!(
                "Leased, warm template | {}",
                faster(&self.run(Probe::Leased(30))?.seconds)
            ),
            format!(
                "Dedicated, warm template | {}",
                faster(&self.run(Probe::Dedicated(7))?.seconds)
            ),
            format!(
                "Memory lane | {}",
                faster(&self.run(Probe::Memory(200))?.seconds)
            ),
            format!(
                "First run, building the template | {} | {:.2} times the time",
                spread(&first),
                median(&first) / median(&baseline)
            ),
        ];
        print_table(
            "The simplest case | Median | Range | Runs | Against the baseline",
            &rows,
        );
        Ok(())
    }

    pub(crate) fn endurance(&self) -> Outcome<()> {
        self.run(Probe::First)?;
        let sample = self.run(Probe::Leased(ENDURANCE_CASES))?;
        print_endurance("leased cases", &sample);
        Ok(())
    }

    pub(crate) fn scaling(&self) -> Outcome<()> {
        let mut rows = Vec::new();
        for (lane, few) in [(Lane::Memory, 1000), (Lane::Conductor, 15)] {
            // Builds the template, whose memory would otherwise count as the first measurement's.
            self.run(Probe::Load(lane, 1))?;
            for (what, probe) in [
                ("Commit", Probe::Commit as fn(Lane, usize) -> Probe),
                ("Load", Probe::Load),
            ] {
                let ((small_time, small_mb), (large_time, large_mb)) = (
                    self.medians(probe(lane, few))?,
                    self.medians(probe(lane, few * 10))?,
                );
                rows.push(format!(
                    "{what}, {lane} lane | {few} to {} | {} to {}: {:.1} | {small_mb:.0} MB to {large_mb:.0} MB: {:.1}",
                    few * 10,
                    time(small_time),
                    time(large_time),
                    large_time / small_time,
                    large_mb / small_mb
                ));
            }
        }
        print_table("Ten times the holons | Holons | Time | Memory added", &rows);
        Ok(())
    }

    /// The median time, and the median memory added, of the repeated `probe`.
    pub(crate) fn medians(&self, probe: Probe) -> Outcome<(f64, f64)> {
        let samples = (0..self.runs)
            .map(|_| self.run(probe))
            .collect::<Outcome<Vec<_>>>()?;
        let of =
            |figure: fn(&Sample) -> f64| median(&samples.iter().map(figure).collect::<Vec<_>>());
        Ok((of(|it| it.seconds[0]), of(|it| it.peak_mb - it.start_mb)))
    }

    pub(crate) fn network(&self) -> Outcome<()> {
        let ours = self.run(Probe::Network(Wiring::Live, self.runs))?.seconds;
        let baseline = self.run(Probe::NetworkBaseline)?.seconds;
        let rows = [
            format!(
                "Baseline: `SweetConductorBatch`, Core load, `await_consistency` | {} | ",
                spread(&baseline)
            ),
            format!(
                "Warm template | {} | {:.2} times the time",
                spread(&ours),
                median(&ours) / median(&baseline)
            ),
        ];
        print_table(
            "Two agents, one exchange | Median | Range | Runs | Against the baseline",
            &rows,
        );
        let [building, warm] = [self.run(Probe::Crowd)?, self.run(Probe::Crowd)?];
        let row = |name: &str, sample: Sample| {
            let elapsed = time(sample.seconds[0]);
            format!("{name} | {elapsed} | {:.0} MB", sample.peak_mb)
        };
        print_table(
            "Five agents, one exchange | Time | Peak resident memory",
            &[
                row("Building the template", building),
                row("Warm template", warm),
            ],
        );
        Ok(())
    }
}

pub(crate) fn print_endurance(what: &str, sample: &Sample) {
    let first = median(&sample.seconds[..COMPARED_CASES]);
    let last = median(&sample.seconds[ENDURANCE_CASES - COMPARED_CASES..]);
    let rows = [
        format!("Peak resident memory | {:.0} MB", sample.peak_mb),
        format!("Most open descriptors | {}", sample.most_descriptors),
        format!(
            "Median of the last {COMPARED_CASES} to the first | {} to {}: {:.2}",
            time(last),
            time(first),
            last / first
        ),
    ];
    print_table(
        &format!("{ENDURANCE_CASES} {what} in one process | Measured"),
        &rows,
    );
}

pub(crate) fn print_table(heading: &str, rows: &[String]) {
    println!(
        "\n| {heading} |\n|{}",
        "---|".repeat(heading.split('|').count())
    );
    rows.iter().for_each(|row| println!("| {row} |"));
}
