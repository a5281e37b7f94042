//! Says where and why a file is not JSON.

use dance_source::{Diagnostic, content_start};

/// The byte that `serde_json` stopped at, and what to tell the author.
pub(super) fn syntax_error(text: &str, error: &serde_json::Error) -> (usize, Diagnostic) {
    let start = content_start(text);
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let diagnostic = Diagnostic::error(format!("this is not valid JSON: {cause}"));
    if error.is_eof() {
        let end = text.trim_end().len();
        return match end <= start {
            true => (start, Diagnostic::error("the file is empty")),
            false => (end, diagnostic.with_help("the file ends too soon")),
        };
    }
    // serde_json counts lines by LF and columns in bytes.
    let lines = text[start..].split_inclusive('\n');
    let before: usize = lines
        .take(error.line().saturating_sub(1))
        .map(str::len)
        .sum();
    let at = text.floor_char_boundary((start + before + error.column()).saturating_sub(1));
    let diagnostic = match text[at..].chars().next() {
        Some('`') => diagnostic.with_help("remove the Markdown fence around the JSON"),
        Some('N' | 'I') => {
            diagnostic.with_help("JSON has no NaN, None or Infinity, and its text is in quotes")
        }
        Some('/' | '#') => diagnostic.with_help("JSON has no comments"),
        Some('\'' | '‘' | '’' | '“' | '”') => {
            diagnostic.with_help("JSON takes straight double quotes")
        }
        Some(c) if c.is_whitespace() && !c.is_ascii() => {
            diagnostic.with_help(format!("this is U+{:04X}, not a plain space", c as u32))
        }
        _ => diagnostic,
    };
    (at, diagnostic)
}
