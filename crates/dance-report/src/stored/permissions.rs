//! Who may do what to each type of a hApp. It is part of the stored JSON report.

use std::fmt;

use serde::Serialize;

use crate::table::Table;

pub(crate) const HEADING: &str = "who may do what";
pub(crate) const LEGEND: &str =
    "what peers accept from a write's author, and from a stranger who copies or changes that write";

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Permission {
    pub role: String,
    pub is_link: bool,
    pub is_private: bool,
    pub name: String,
    pub title: String,
    pub create: Rights,
    /// A link has none.
    pub update: Option<Rights>,
    pub delete: Rights,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Rights {
    pub author: Right,
    pub stranger: Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
#[serde(rename_all = "snake_case")]
pub enum Right {
    /// At least once.
    Accepted,
    /// Each time.
    Refused,
    NotTried,
}

/// The table of some types.
pub struct Permissions<'a>(pub &'a [Permission]);

impl Rights {
    fn words(self) -> &'static str {
        use Right::{Accepted, NotTried, Refused};
        match (self.author, self.stranger) {
            (Accepted, Accepted) => "ANYONE",
            (Accepted, Refused) => "only the author",
            (Accepted, NotTried) => "author; stranger not tried",
            (Refused, Accepted) => "only a STRANGER",
            (Refused, Refused) => "nobody",
            (Refused, NotTried) => "not the author; stranger not tried",
            (NotTried, Accepted) => "a STRANGER; author not tried",
            (NotTried, Refused) => "no stranger; author not tried",
            (NotTried, NotTried) => "not tried",
        }
    }
}

impl Permissions<'_> {
    pub(crate) fn table(&self) -> Table {
        let row = |it: &Permission| {
            let title = format!(
                "{}{}",
                it.title,
                if it.is_private { " (private)" } else { "" }
            );
            let cells = [Some(it.create), it.update, Some(it.delete)]
                .map(|it| it.map_or("-", Rights::words).to_owned());
            [title].into_iter().chain(cells).collect()
        };
        Table {
            heads: &["type", "create", "update", "delete"],
            text_columns: 4,
            rows: self.0.iter().map(row).collect(),
        }
    }
}

impl fmt::Display for Permissions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [] => Ok(()),
            _ => writeln!(f, "{HEADING}: {LEGEND}\n{}", self.table()),
        }
    }
}
