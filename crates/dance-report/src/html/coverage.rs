//! What a run reached of a hApp or a schema, and the cases that an exploration found.

use dance_source::{plain, plain_lines};
use maud::{Markup, html};

use crate::stored::costs::{self, Costs};
use crate::stored::findings::{Explored, Found};
use crate::stored::happ_coverage::Coverage;
use crate::stored::lines::{FileLines, Lines};
use crate::stored::permissions::{self, Permissions};
use crate::stored::schema_coverage::SchemaCoverage;

pub fn of_schema(coverage: &SchemaCoverage) -> Markup {
    let body = html! {
        @for (heading, missed) in coverage.gaps() {
            p.caution { (heading) }
            ul { @for name in missed { li { (plain(name)) } } }
        }
    };
    section(&coverage.headline(), body)
}

pub fn of_happ(coverage: &Coverage) -> Markup {
    let body = html! {
        @if let Some(it) = &coverage.lines { (lines(it)) }
        @for gap in coverage.gaps() { p.caution { (plain(&gap)) } }
        @for table in coverage.tables() { (table) }
    };
    section(&coverage.headline(), body)
}

fn lines(lines: &Lines) -> Markup {
    html! {
        p { (lines.refusals_heading()) }
        ul {
            @for it in lines.unreached_refusals() {
                li { code.muted { (plain(&it.path)) ":" (it.line) } " " span.bad { (plain(&it.words)) } }
            }
        }
        (lines.table())
        @for file in &lines.files { (source(file, lines)) }
    }
}

/// A line with a refusal that never happened is red, even if its check ran.
fn source(file: &FileLines, lines: &Lines) -> Markup {
    let refusals = lines.unreached_refusals().filter(|it| it.path == file.path);
    let refusals = Vec::from_iter(refusals.map(|it| it.line));
    let class = |line: u32| match () {
        () if refusals.contains(&line) || file.missed.binary_search(&line).is_ok() => {
            Some("missed")
        }
        () => file.reached.binary_search(&line).ok().map(|_| "reached"),
    };
    html! {
        details {
            summary { (plain(&file.path)) " " span.muted { (file.reached.len()) " of " (file.all()) " lines" } }
            ol.source {
                @for (text, line) in file.text.lines().zip(1..) {
                    li class=[class(line)] { (plain(&text.replace('\t', "    "))) }
                }
            }
        }
    }
}

pub fn costs(costs: &Costs) -> Markup {
    html! { div.reach { h3 { "Costs " span.muted { (costs::HEADING) } } (costs.table()) } }
}

fn section(headline: &str, body: Markup) -> Markup {
    html! { div.reach { h3 { "Coverage " span.muted { (headline) } } (body) } }
}

/// Who may do what, and what the checks had to go on.
pub fn exploration(explored: &Explored) -> Markup {
    html! {
        div.reach {
            @if !explored.permissions.is_empty() {
                h3 { (permissions::HEADING) " " span.muted { (permissions::LEGEND) } }
                (Permissions(&explored.permissions).table())
            }
            @for line in explored.unjudged().chain(explored.chances()) { p.muted { (plain(&line)) } }
        }
    }
}

pub fn finding(found: &Found) -> Markup {
    html! {
        div.reach {
            h3 {
                span.bad { (plain(&found.check)) } " " (plain(&found.functions.join(", "))) " "
                code.muted { (plain(found.source.as_deref().unwrap_or_default())) }
            }
            p { (plain(&found.sentence)) }
            @if found.aspects.len() > 1 { p { "Peers accept it for " (plain(&found.aspects.join(", "))) "." } }
            pre { (plain_lines(&found.case)) }
        }
    }
}
