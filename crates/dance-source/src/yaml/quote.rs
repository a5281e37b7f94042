//! Text as YAML that reads back as the same text.

use std::fmt::Write;

use super::scalar::Scalar;

/// Unquoted if no reader could take it for anything else.
pub fn quote(text: &str) -> String {
    let is_simple = text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && (text.chars()).all(|c| c.is_alphanumeric() || matches!(c, ' ' | '.' | '_' | '-'));
    if is_simple && Scalar::of_plain(text) == Ok(Scalar::Text(text)) {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        let _ = match c {
            '"' | '\\' => write!(quoted, "\\{c}"),
            '\n' => quoted.write_str("\\n"),
            ' '..='~' => quoted.write_char(c),
            _ if c.is_alphanumeric() => quoted.write_char(c),
            ..='\u{ffff}' => write!(quoted, "\\u{:04x}", c as u32),
            _ => write!(quoted, "\\U{:08x}", c as u32),
        };
    }
    quoted + "\""
}
