//! What a run reached of a hApp or a schema, and the cases that an exploration found.

use std::io::{self, Write};

use super::{Lines, Text};
use crate::stored::findings::Found;
use crate::stored::happ_coverage::Coverage;
use crate::stored::schema_coverage::SchemaCoverage;

fn begin(headline: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        r#"<div class="reach"><h3>Coverage <span class="muted">{headline}</span></h3>"#
    )
}

pub(super) fn write_schema(coverage: &SchemaCoverage, out: &mut dyn Write) -> io::Result<()> {
    begin(&coverage.headline(), out)?;
    for (heading, missed) in coverage.gaps() {
        writeln!(out, r#"<p class="caution">{heading}</p><ul>"#)?;
        (missed.iter()).try_for_each(|it| writeln!(out, "<li>{}", Text(it)))?;
        writeln!(out, "</ul>")?;
    }
    writeln!(out, "</div>")
}

pub(super) fn write(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    begin(&coverage.headline(), out)?;
    for gap in coverage.gaps() {
        writeln!(out, r#"<p class="caution">{}</p>"#, Text(&gap))?;
    }
    for table in coverage.tables() {
        let class = |column: usize| {
            if column < table.text_columns {
                ""
            } else {
                "figure"
            }
        };
        write!(out, "<table><tr>")?;
        for (column, head) in table.heads.iter().enumerate() {
            write!(out, r#"<th class="{}">{head}</th>"#, class(column))?;
        }
        for row in &table.rows {
            write!(out, "</tr>\n<tr>")?;
            for (column, cell) in row.iter().enumerate() {
                let tone = if cell == "0" { " muted" } else { "" };
                write!(
                    out,
                    r#"<td class="{}{tone}">{}</td>"#,
                    class(column),
                    Text(cell)
                )?;
            }
        }
        writeln!(out, "</tr></table>")?;
    }
    writeln!(out, "</div>")
}

pub(super) fn write_finding(finding: &Found, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        r#"<div class="reach"><h3><span class="bad">{}</span> {} <code class="muted">{}</code></h3><p>{}</p><pre>{}</pre></div>"#,
        Text(&finding.check),
        Text(&finding.functions.join(", ")),
        Text(finding.source.as_deref().unwrap_or_default()),
        Text(&finding.sentence),
        Lines(&finding.case),
    )
}
