//! Lines, columns and excerpts of a file's text.

use std::ops::Range;
use std::sync::OnceLock;

const BYTE_ORDER_MARK: char = '\u{feff}';
const CHECKPOINT_CHARS: usize = 128;
const CHARS_BEFORE: usize = 80;
const EXCERPT_CHARS: usize = 160;
const CUT: &str = "...";

/// A file's name and text, in which to place a [`Diagnostic`](crate::Diagnostic).
///
/// Make one for each file: after the first, a place costs the same however long the file or the
/// line. A line ends at LF, CRLF or CR, and a byte-order mark takes no column.
#[derive(Debug)]
pub struct SourceText<'a> {
    name: &'a str,
    text: &'a str,
    checkpoints: OnceLock<Vec<Position>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    byte: usize,
    pub line: usize,
    pub column: usize,
}

impl<'a> SourceText<'a> {
    /// The file `name`, which holds `text`.
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self {
            name,
            text,
            checkpoints: OnceLock::new(),
        }
    }

    /// The byte at a line and a column in characters, both from 1, or the last place before it.
    pub fn offset(&self, line: usize, column: usize) -> usize {
        self.last_where(|it| (it.line, it.column) <= (line, column))
            .byte
    }

    /// The file's name.
    pub fn name(&self) -> &'a str {
        self.name
    }

    pub(super) fn position(&self, byte: usize) -> Position {
        self.last_where(|it| it.byte <= byte)
    }

    /// The line on which `bytes` start, and which of its characters they are.
    pub(super) fn excerpt(&self, bytes: Range<usize>) -> (String, Range<usize>) {
        let start = self.position(bytes.start);
        let skipped = (start.column - 1).saturating_sub(CHARS_BEFORE);
        let from = self.offset(start.line, skipped + 1);
        let mut line = self.text[from..]
            .char_indices()
            .take_while(|(_, c)| !matches!(c, '\n' | '\r'));

        let mut excerpt = String::from(if skipped > 0 { CUT } else { "" });
        let first = excerpt.len() + start.column - 1 - skipped;
        let mut width = 0;
        for (byte, c) in line.by_ref().take(EXCERPT_CHARS) {
            excerpt.push(c);
            width += usize::from((start.byte..bytes.end).contains(&(from + byte)));
        }
        if line.next().is_some() {
            excerpt.push_str(CUT);
        }
        (excerpt, first..first + width)
    }

    fn last_where(&self, reached: impl Fn(&Position) -> bool) -> Position {
        let first = Position {
            byte: content_start(self.text),
            line: 1,
            column: 1,
        };
        let checkpoints = self
            .checkpoints
            .get_or_init(|| self.positions(first).step_by(CHECKPOINT_CHARS).collect());
        let passed = &checkpoints[..checkpoints.partition_point(&reached)];
        let from = passed.last().copied().unwrap_or(first);
        let nearest = self.positions(from).take_while(&reached).last();
        nearest.unwrap_or(from)
    }

    /// The position of each character from `from` on, and that of the end.
    fn positions(&self, from: Position) -> impl Iterator<Item = Position> {
        let mut chars = self.text[from.byte..].chars();
        std::iter::successors(Some(from), move |at| {
            let c = chars.next()?;
            let ends_line = c == '\n' || (c == '\r' && !chars.as_str().starts_with('\n'));
            Some(Position {
                byte: at.byte + c.len_utf8(),
                line: at.line + usize::from(ends_line),
                column: if ends_line { 1 } else { at.column + 1 },
            })
        })
    }
}

/// The first byte after the byte-order mark, if there is one.
pub fn content_start(text: &str) -> usize {
    text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len()
}
