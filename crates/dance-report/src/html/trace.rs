//! A case's trace, in which each call folds.

use dance_source::plain;
use maud::{Markup, html};

use crate::stored::run::Case;
use crate::timeline::TraceLine;

/// The last ones. The JSON report has them all.
const LINES_SHOWN: usize = 3000;
/// Deeper lines do not fold, since browsers bound the nesting of a page.
const DEEPEST_FOLD: usize = 40;

pub fn figure(case: &Case) -> Markup {
    let (all, failed) = (
        &case.timeline.trace,
        case.failure.as_ref().and_then(|it| it.step),
    );
    let hidden = all.len().saturating_sub(LINES_SHOWN);
    html! {
        @if hidden > 0 { p.muted { "The first " (hidden) " lines of the trace are left out; --json has them all." } }
        @for lines in all[hidden..].chunk_by(|a, b| a.step == b.step) {
            details.trace open[failed == Some(lines[0].step)] {
                summary { "Trace of step " (lines[0].step) ": " (plain(case.description_of(lines[0].step))) }
                (trees(lines, 0))
            }
        }
    }
}

/// `lines` begins with one of those that are least deep.
fn trees(lines: &[TraceLine], level: usize) -> Markup {
    let top = lines.first().map_or(0, |it| it.depth);
    html! {
        @for tree in lines.chunk_by(|_, next| next.depth > top && level < DEEPEST_FOLD) {
            @match tree {
                [root, parts @ ..] if !parts.is_empty() => details {
                    summary { (plain(&root.text)) }
                    (trees(parts, level + 1))
                },
                _ => p { (plain(&tree[0].text)) },
            }
        }
    }
}
