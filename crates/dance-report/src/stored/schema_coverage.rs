//! What a run's cases exercised of a schema package. It is part of the stored JSON report.

use std::fmt;

use dance_source::plain;
use serde::Serialize;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct SchemaCoverage {
    pub types: Share,
    pub properties: Share,
    pub relationships: Share,
    pub constraints: Share,
    pub rules: Share,
}

/// How many things of one kind the package has, and which of them no case reached.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Share {
    pub total: usize,
    pub missed: Vec<String>,
}

impl SchemaCoverage {
    /// Each kind that the package has, with its noun and what a case does to reach one.
    fn shares(&self) -> impl Iterator<Item = (&'static str, &'static str, &Share)> {
        let all = [
            ("types", "exercised", &self.types),
            ("properties", "exercised", &self.properties),
            ("relationships", "exercised", &self.relationships),
            ("constraints", "exercised", &self.constraints),
            ("rules", "saw reject", &self.rules),
        ];
        all.into_iter().filter(|it| it.2.total > 0)
    }

    /// A heading for each kind of which something was missed, and those things.
    pub fn gaps(&self) -> impl Iterator<Item = (String, &[String])> {
        let missing = self.shares().filter(|it| !it.2.missed.is_empty());
        missing.map(|(noun, verb, it)| (format!("{noun} that no case {verb}"), &*it.missed))
    }

    pub fn headline(&self) -> String {
        let shares = self.shares().map(|(noun, _, it)| {
            let reached = it.total.saturating_sub(it.missed.len());
            format!("{reached} of {} {noun}", it.total)
        });
        let line = shares.reduce(|all, next| format!("{all}, {next}"));
        line.unwrap_or_else(|| "the package declares no type".to_owned())
    }
}

impl fmt::Display for SchemaCoverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (heading, missed) in self.gaps() {
            writeln!(f, "  {heading}:")?;
            (missed.iter()).try_for_each(|it| writeln!(f, "    {}", plain(it)))?;
        }
        write!(f, "  coverage: {}", self.headline())
    }
}
