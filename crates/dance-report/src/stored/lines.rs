//! Which lines and refusals of a hApp's zomes a run reached. It is part of the stored JSON report.

use std::collections::HashSet;
use std::fmt;

use dance_source::plain;
use serde::Serialize;

use crate::table::Table;
use crate::words::counted;

/// Of one file's stretches of missed lines, in the table.
const STRETCHES_SHOWN: usize = 8;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Lines {
    pub files: Vec<FileLines>,
    pub refusals: Vec<RefusalLine>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct FileLines {
    pub path: String,
    /// Both lists are sorted. A line in neither has no code.
    pub reached: Vec<u32>,
    pub missed: Vec<u32>,
    /// For the page.
    #[serde(skip)]
    pub text: String,
}

/// A place at which validation can refuse.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct RefusalLine {
    pub path: String,
    pub line: u32,
    /// Its reason, or its line of source if the reason is worked out.
    pub words: String,
    pub reached: bool,
}

/// Rounded down, so that 100 means all.
pub fn percent(reached: usize, all: usize) -> f64 {
    (reached * 1000).checked_div(all).unwrap_or(0) as f64 / 10.0
}

/// How many lines were reached, and how many have code. A line that several of these have counts once.
pub fn counts<'a>(all: impl IntoIterator<Item = &'a Lines>) -> (usize, usize) {
    let (mut reached, mut known) = (HashSet::new(), HashSet::new());
    for file in all.into_iter().flat_map(|it| &it.files) {
        reached.extend(file.reached.iter().map(|line| (&file.path, line)));
        known.extend(
            file.reached
                .iter()
                .chain(&file.missed)
                .map(|line| (&file.path, line)),
        );
    }
    (reached.len(), known.len())
}

impl FileLines {
    pub(crate) fn all(&self) -> usize {
        self.reached.len() + self.missed.len()
    }

    /// As in `4-9, 20`. A stretch goes on until a line that was reached.
    fn stretches(&self) -> String {
        let reached_before = |line: &u32| self.reached.partition_point(|it| it < line);
        let stretches = self
            .missed
            .chunk_by(|a, b| reached_before(a) == reached_before(b));
        let mut all = Vec::from_iter(stretches.map(|it| match it {
            [first, .., last] => format!("{first}-{last}"),
            _ => it[0].to_string(),
        }));
        if all.len() > STRETCHES_SHOWN {
            all.splice(STRETCHES_SHOWN.., ["…".to_owned()]);
        }
        all.join(", ")
    }
}

impl Lines {
    pub(crate) fn unreached_refusals(&self) -> impl Iterator<Item = &RefusalLine> {
        self.refusals.iter().filter(|it| !it.reached)
    }

    pub(crate) fn refusals_heading(&self) -> String {
        let (never, all) = (self.unreached_refusals().count(), self.refusals.len());
        match (never, all) {
            (_, 0) => "no refusal was found in the source of `validate`".to_owned(),
            (0, _) => format!("every refusal in validation was reached ({all})"),
            _ => format!(
                "no case reached {never} of the {} in validation:",
                counted(all, "refusal")
            ),
        }
    }

    pub(crate) fn headline(&self) -> String {
        let (reached, all) = counts([self]);
        format!(
            "{:.1}% of {} reached",
            percent(reached, all),
            counted(all, "line")
        )
    }

    pub(crate) fn table(&self) -> Table {
        let row = |it: &FileLines| {
            let share = format!("{:.1}%", percent(it.reached.len(), it.all()));
            vec![it.path.clone(), it.stretches(), it.all().to_string(), share]
        };
        Table {
            heads: &["file", "never reached", "lines", "reached"],
            text_columns: 2,
            rows: self.files.iter().map(row).collect(),
        }
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "  {}", self.refusals_heading())?;
        for it in self.unreached_refusals() {
            writeln!(
                f,
                "    {}:{}  {}",
                plain(&it.path),
                it.line,
                plain(&it.words)
            )?;
        }
        write!(f, "\n{}", self.table())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_any_folder_of_cases_reaches_counts_once() {
        let lines = |reached, missed| Lines {
            files: vec![FileLines {
                reached,
                missed,
                ..FileLines::default()
            }],
            refusals: Vec::new(),
        };
        assert_eq!(
            counts(&[lines(vec![1, 2], vec![3, 4]), lines(vec![3], vec![1, 2, 4])]),
            (3, 4)
        );
    }

    #[test]
    fn missed_lines_are_joined_and_a_share_is_never_rounded_up() {
        let (reached, missed) = (vec![1, 10], vec![2, 4, 9, 12]);
        let file = FileLines {
            reached,
            missed,
            ..FileLines::default()
        };
        assert_eq!(file.stretches(), "2-9, 12");
        assert_eq!(
            [percent(9_999, 10_000), percent(3, 3), percent(0, 0)],
            [99.9, 100.0, 0.0]
        );
    }
}
