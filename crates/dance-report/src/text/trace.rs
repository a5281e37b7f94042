//! A trace, as an indented tree.

use dance_source::plain;

use crate::stored::run::Case;
use crate::timeline::TraceLine;

/// Deeper lines are indented no further, and say their depth.
const DEEPEST_INDENT: usize = 12;

/// Each line begins with a line break.
pub(crate) fn tree(lines: &[TraceLine]) -> String {
    let line = |it: &TraceLine| {
        let indent = "  ".repeat(it.depth.min(DEEPEST_INDENT));
        let depth = (it.depth > DEEPEST_INDENT).then(|| format!("[{}] ", it.depth));
        format!(
            "\n     {indent}{}{}",
            depth.unwrap_or_default(),
            plain(&it.text)
        )
    };
    lines.iter().map(line).collect()
}

/// The whole trace of a case, step by step, or nothing if it has none.
pub fn trace(case: &Case) -> String {
    let steps = case.timeline.trace.chunk_by(|a, b| a.step == b.step);
    let step = |lines: &[TraceLine]| {
        let (number, tree) = (lines[0].step, tree(lines));
        format!(
            "\n   step {number}: {}{tree}",
            plain(case.description_of(number))
        )
    };
    steps.map(step).collect()
}
