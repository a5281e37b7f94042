//! What a run reached of a hApp or a schema, and the cases that an exploration found.

use dance_source::{plain, plain_lines};
use maud::{Markup, html};

use crate::stored::findings::Found;
use crate::stored::happ_coverage::Coverage;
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
        @for gap in coverage.gaps() { p.caution { (plain(&gap)) } }
        @for table in coverage.tables() { (table) }
    };
    section(&coverage.headline(), body)
}

fn section(headline: &str, body: Markup) -> Markup {
    html! { div.reach { h3 { "Coverage " span.muted { (headline) } } (body) } }
}

pub fn finding(found: &Found) -> Markup {
    html! {
        div.reach {
            h3 {
                span.bad { (plain(&found.check)) } " " (plain(&found.functions.join(", "))) " "
                code.muted { (plain(found.source.as_deref().unwrap_or_default())) }
            }
            p { (plain(&found.sentence)) }
            pre { (plain_lines(&found.case)) }
        }
    }
}
