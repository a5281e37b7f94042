//! What changed between two versions of a package, and whether valid data can become invalid.

mod change;
mod example;
mod members;
mod others;
mod pair;
mod properties;
mod relationships;
mod types;

use std::collections::HashSet;
use std::fmt;

use change::{Change, Changes, Observation, Observer};
use dance_report::words::counted;
use dance_source::plain;
use example::Example;
use pair::{Misfits, Pair};
use serde::Serialize;

use crate::inspect::inspected::{FORMAT, Inspected};
use crate::inspect::schema::Source;
use crate::inspect::words::some_of;

/// Each example is played in spaces as large as the packages, so only the first changes get one.
const MOST_EXAMPLES: usize = 25;

/// The changes, as text through `Display` and as JSON through `Serialize`.
#[derive(Serialize)]
pub struct Diff<'a> {
    format: u32,
    dance_version: &'static str,
    old: &'a Inspected,
    new: &'a Inspected,
    breaking: bool,
    changes: Vec<Change>,
    /// How many breaking changes were past the limit, and got no attempt at an example.
    examples_not_tried: usize,
}

impl<'a> Diff<'a> {
    /// Compares the versions, and plays examples on both.
    pub fn between(old: &'a Inspected, new: &'a Inspected) -> Self {
        // The bundled Core has the name of MAP's.
        let release = |it: &'a Inspected| it.core.as_ref().map(|it| (&it.name, it.path.is_some()));
        let pair = Pair {
            old: &old.schema,
            new: &new.schema,
            is_across_cores: release(old) != release(new),
            misfits: &Misfits::default(),
        };
        let mut changes = Changes::default();
        pair.compare_types(&mut changes);
        pair.compare_others(&mut changes);
        let known = HashSet::<_>::from_iter(&old.unevaluated);
        for (key, warning) in new.unevaluated.iter().filter(|it| !known.contains(it)) {
            let text = format!("may refuse more than it did: {warning}");
            let observation = Observation::safe(key, "not_evaluated", text).breaking_if(true);
            changes.note(Observer::OtherPackages, &observation);
        }
        let mut changes = changes.into_sorted();
        if pair.is_across_cores {
            let is_of_core = |key: &str| {
                new.schema
                    .entry(key)
                    .is_some_and(|it| it.source == Source::Core)
            };
            changes.retain(|it| it.breaking || !is_of_core(&it.subject));
        }
        let mut showable = changes.iter_mut().filter(|it| !it.triggers.is_empty());
        for change in showable.by_ref().take(MOST_EXAMPLES) {
            let mut triggers = change.triggers.iter();
            change.example = triggers.find_map(|(key, it)| Example::prove(key, it, old, new));
        }
        let examples_not_tried = showable.count();
        Self {
            format: FORMAT,
            dance_version: env!("CARGO_PKG_VERSION"),
            old,
            new,
            breaking: changes.iter().any(|it| it.breaking),
            changes,
            examples_not_tried,
        }
    }

    /// Whether data that was valid can become invalid.
    pub fn is_breaking(&self) -> bool {
        self.breaking
    }

    /// The verdict in one line.
    pub fn summary(&self) -> String {
        let all = counted(self.changes.len(), "change");
        match self.changes.iter().filter(|it| it.breaking).count() {
            _ if self.changes.is_empty() => "no changes".to_owned(),
            0 => format!("{all}, and valid data stays valid"),
            some => format!("{all}, of which {some} can make valid data invalid"),
        }
    }
}

impl fmt::Display for Diff<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (label, it) in [("old", self.old), ("new", self.new)] {
            writeln!(f, "{label}: {}, on {}", plain(&it.path), it.core_in_words())?;
        }
        let mut was_long = true;
        for change in &self.changes {
            let lines = lines(change);
            if std::mem::replace(&mut was_long, change.breaking) {
                writeln!(f)?;
            }
            for line in lines {
                writeln!(f, "{}", plain(&line))?;
            }
        }
        if self.examples_not_tried > 0 {
            let rest = counted(self.examples_not_tried, "other");
            writeln!(
                f,
                "\nExamples were tried for {MOST_EXAMPLES} changes, and not for {rest}."
            )?;
        }
        Ok(())
    }
}

fn lines(change: &Change) -> Vec<String> {
    let mark = if change.breaking { "breaking" } else { "safe" };
    let mut lines = vec![format!("{mark}: {}: {}", change.subject, change.text)];
    match &*change.reaches {
        [only] if *only == change.subject => {}
        [] if change.breaking => {
            lines.push("  no concrete type here shows it, but one of another package may".into());
        }
        [] => {}
        types => lines.push(format!("  reaches {}", some_of(types))),
    }
    if let Some(example) = &change.example {
        lines.push("  the old version accepts this:".into());
        lines.extend(example.steps.lines().map(|it| format!("    {it}")));
        lines.push(format!("  the new one says: {}", example.rejection));
    }
    lines
}
