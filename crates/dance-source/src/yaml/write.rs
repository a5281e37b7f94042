//! Writes YAML that reads back as it was meant.

use std::fmt::Write;

use super::scalar::Scalar;

/// YAML takes a longer key only after a `?`.
const LONGEST_PLAIN_KEY: usize = 200;

/// A text, unquoted if no reader could take it for anything else.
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

/// A list on one line, of items that are YAML already.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

/// A mapping on one line, of keys and values that are YAML already.
pub fn mapping(pairs: impl IntoIterator<Item = (impl AsRef<str>, String)>) -> String {
    let pairs = pairs.into_iter().map(|(key, value)| match key.as_ref() {
        key if key.len() > LONGEST_PLAIN_KEY => format!("? {key} : {value}"),
        key => format!("{key}: {value}"),
    });
    format!("{{{}}}", Vec::from_iter(pairs).join(", "))
}
