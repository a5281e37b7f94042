//! One step as it went on each build, for the checks that compare builds.

use super::violation::Violation;
use crate::transcript::{Difference, Part, StepRecord, differences};
use crate::value::Names;

const DIFFERENCES_SHOWN: usize = 2;

/// The same step, with the same input.
pub struct ComparedStep<'a> {
    /// None if the old build's clients could not make it.
    pub(crate) old: Option<Version<'a>>,
    pub(crate) new: Version<'a>,
    /// On the old build with the case's upgrades, if it has any.
    pub(crate) upgraded: Option<Version<'a>>,
    /// On the old build, under other seeds.
    pub(crate) reseeded: Vec<&'a StepRecord>,
}

/// How a step went on one side.
#[derive(Clone, Copy)]
pub(crate) struct Version<'a> {
    /// As in `the old build`.
    pub title: &'static str,
    pub record: &'a StepRecord,
    pub names: &'a Names,
}

impl ComparedStep<'_> {
    /// How a part differs between two sides, but for what differs by chance on the old build alone.
    pub(super) fn differences(&self, part: Part, [a, b]: [Version<'_>; 2]) -> Vec<Difference> {
        let mut all = differences(a.record.part(part), b.record.part(part));
        for (old, other) in self
            .old
            .iter()
            .flat_map(|old| self.reseeded.iter().map(move |it| (old.record, it)))
        {
            let by_chance = differences(old.part(part), other.part(part));
            let has_ended_alike = old.has_succeeded() == other.has_succeeded();
            all.retain(|it| {
                has_ended_alike && !by_chance.iter().any(|chance| it.is_covered_by(chance))
            });
        }
        all.sort_by_key(|it| !it.is_telling());
        all
    }
}

impl Violation {
    /// With what each side has at the first places that differ.
    pub(super) fn showing(
        mut self,
        part: Part,
        all: &[Difference],
        sides: [Version<'_>; 2],
    ) -> Self {
        let word = match part {
            Part::Refusal => "the refusal",
            Part::Result => "result",
            Part::Writes | Part::CallbackWrites => "writes",
            Part::Signals => "signals",
            Part::Faults => "faults",
            Part::RefusedByPeers => "refusals",
        };
        let width = sides
            .map(|it| it.title.len())
            .into_iter()
            .max()
            .unwrap_or(0);
        let shown = all
            .iter()
            .enumerate()
            .filter(|(place, it)| *place == 0 || it.is_telling());
        for (_, difference) in shown.take(DIFFERENCES_SHOWN) {
            let place = String::from_iter(difference.path.iter().map(|it| format!(".{it}")));
            for (side, version) in sides.iter().enumerate() {
                let found = match part == Part::Refusal && version.record.has_succeeded() {
                    true => "it succeeds".to_owned(),
                    false => format!("{word}{place}: {}", difference.side(side, version.names)),
                };
                self.details
                    .push(format!("{:width$}  {found}", version.title));
            }
        }
        let place = all.first().map(|it| it.path.join(".")).unwrap_or_default();
        let cause = format!("{} {part:?} {place}", self.function);
        self.caused_by(cause)
    }
}
