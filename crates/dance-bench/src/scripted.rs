//! The tables of scripted networks.

use crate::Outcome;
use crate::notes::PARTS;
use crate::notes::Wiring::{Live, Scripted};
use crate::probe::Probe;
use crate::sample::{Sample, median, spread, time};
use crate::table::{Bench, ENDURANCE_CASES, print_endurance, print_table};

const ROUNDS: usize = 30;
const FEW_NOTES: usize = 50;

impl Bench {
    pub(crate) fn scripted(&self) -> Outcome<()> {
        // In a process of its own, so that building the template costs the next one no memory.
        self.run(Probe::Pair(Scripted, 0))?;
        let pairs = self.run(Probe::Pair(Scripted, ENDURANCE_CASES))?;
        let fives = self.run(Probe::Five(Scripted, ROUNDS))?;
        let holons = self.run(Probe::Network(Scripted, ROUNDS))?;
        let compare = |name: &str, ours: &Sample, live: Probe| -> Outcome<String> {
            let live = median(&self.run(live)?.seconds);
            let (spread, ratio) = (spread(&ours.seconds), live / median(&ours.seconds));
            let live = time(live);
            Ok(format!(
                "{name} | {spread} | {live} | {ratio:.0} times faster"
            ))
        };
        let (runs, alone) = (self.runs, self.run(Probe::Leased(ROUNDS))?);
        let (alone, together) = (median(&alone.seconds), median(&holons.seconds));
        print_table(
            "Scripted, warm | Median | Range | Runs | Live | Against it",
            &[
                compare("Two agents", &pairs, Probe::Pair(Live, runs))?,
                compare("Five agents", &fives, Probe::Five(Live, runs))?,
                compare("Two agents, holons", &holons, Probe::Network(Live, runs))?,
            ],
        );
        print_table(
            "One agent and two, on holons | Time",
            &[format!(
                "Scripted, warm | {} to {}: {:.1}",
                time(alone),
                time(together),
                together / alone
            )],
        );
        print_table(
            &format!("Medians of the parts | {}", PARTS.join(" | ")),
            &[parts("Two agents", &pairs), parts("Five agents", &fives)],
        );
        print_endurance("two-agent leases", &pairs);

        let (few, _) = self.medians(Probe::Delivery(FEW_NOTES))?;
        let (many, _) = self.medians(Probe::Delivery(10 * FEW_NOTES))?;
        let times = format!("{} to {}: {:.1}", time(few), time(many), many / few);
        print_table(
            "Ten times the delivery | Time",
            &[format!("{FEW_NOTES} to {} notes | {times}", 10 * FEW_NOTES)],
        );
        Ok(())
    }
}

fn parts(name: &str, sample: &Sample) -> String {
    let of = |part: usize| Vec::from_iter(sample.parts.iter().map(|round| round[part]));
    let medians = (0..PARTS.len()).map(|part| time(median(&of(part))));
    format!("{name} | {}", Vec::from_iter(medians).join(" | "))
}
