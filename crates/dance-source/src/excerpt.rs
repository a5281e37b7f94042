//! The author's line at an [`Origin`], with a caret under the column.

use std::io::{BufRead, BufReader};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Origin, content_start, plain};

const CHARS_SHOWN: usize = 140;
const CHARS_BEFORE: usize = 100;
/// Stands before the line while it is drawn, or the renderer would cut deep indentation.
const GUARD: &str = ">";

/// The numbered line and its caret, in two lines, if the file is still there to read.
pub fn excerpt_at(origin: &Origin) -> Option<String> {
    let line = read_line(origin)?;
    let column = origin.column.saturating_sub(1) as usize;
    let skipped = column.saturating_sub(CHARS_BEFORE);
    let shown = |count| {
        let part: String = line.chars().skip(skipped).take(count).collect();
        format!("{GUARD}{}", plain(&part.replace('\t', "    ")))
    };
    let caret = shown(column - skipped).len();
    let snippet = Snippet::source(shown(CHARS_SHOWN))
        .line_start(origin.line as usize)
        .annotation(AnnotationKind::Primary.span(caret..caret));
    // The line is cut already, and the renderer is not to cut it again.
    let renderer = Renderer::plain().term_width(10_000);
    let drawn = renderer.render(&[Group::with_level(Level::ERROR).element(snippet)]);
    // The renderer's empty margins have nothing after the bar, and are left out.
    let rows = drawn.lines().filter_map(|row| {
        let (gutter, text) = row.split_once(" | ")?;
        Some(format!("{gutter} | {}", text.get(GUARD.len()..)?))
    });
    Some(Vec::from_iter(rows).join("\n"))
}

/// The compiler names files from the workspace root, and tests run in their package.
fn read_line(origin: &Origin) -> Option<String> {
    let here = std::env::current_dir().ok()?;
    let mut paths = here.ancestors().map(|folder| folder.join(&*origin.file));
    let file = std::fs::File::open(paths.find(|path| path.is_file())?).ok()?;
    let index = origin.line.checked_sub(1)? as usize;
    let line = BufReader::new(file).lines().nth(index)?.ok()?;
    Some(line[content_start(&line)..].to_owned())
}
