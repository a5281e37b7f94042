//! A table of coverage, in its text form and its HTML form.

use std::fmt;

use dance_source::plain;
use maud::{Markup, Render, html};

/// The first columns are text, and the rest figures.
pub(crate) struct Table {
    pub heads: &'static [&'static str],
    pub text_columns: usize,
    pub rows: Vec<Vec<String>>,
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heads = Vec::from_iter(self.heads.iter().map(|it| (*it).to_owned()));
        let rows = || std::iter::once(&heads).chain(&self.rows);
        let width = |column: usize| rows().map(|it| it[column].chars().count()).max();
        let widths = Vec::from_iter((0..heads.len()).filter_map(width));
        for row in rows() {
            let cells = row.iter().map(|it| plain(it)).zip(&widths).enumerate();
            let cells = cells.map(|(column, (cell, width))| match column < self.text_columns {
                true => format!("  {cell:<width$}"),
                false => format!("  {cell:>width$}"),
            });
            writeln!(f, "{}", String::from_iter(cells).trim_end())?;
        }
        Ok(())
    }
}

impl Render for Table {
    fn render(&self) -> Markup {
        html! {
            table {
                tr {
                    @for (column, head) in self.heads.iter().enumerate() {
                        th.figure[column >= self.text_columns] { (head) }
                    }
                }
                @for row in &self.rows {
                    tr {
                        @for (column, cell) in row.iter().enumerate() {
                            td.figure[column >= self.text_columns].muted[cell == "0"] {
                                (plain(cell))
                            }
                        }
                    }
                }
            }
        }
    }
}
