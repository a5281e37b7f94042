//! Keeps users' text from acting on whatever shows it.

use std::borrow::Cow;

const CONTROL_PICTURES: u32 = 0x2400;

/// Whether a terminal would obey it, it would reorder its neighbours, or XML forbids it.
fn is_unsafe(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(letter, '\u{fffe}' | '\u{ffff}')
}

/// `text`, with an escape for each unsafe character.
pub fn plain(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        match is_unsafe(letter) {
            true => shown.extend(letter.escape_default()),
            false => shown.push(letter),
        }
    }
    shown.into()
}

/// As [`plain`], for a text whose line breaks are meant.
pub fn plain_lines(text: &str) -> String {
    text.lines().map(plain).collect::<Vec<_>>().join("\n")
}

/// As [`plain`], with one symbol in place of each escape, so that columns stay where they were.
pub fn with_symbols(text: &str) -> String {
    let symbol = |letter: char| match letter {
        '\t' => ' ',
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + letter as u32).unwrap_or('\u{fffd}'),
        _ if is_unsafe(letter) => '\u{fffd}',
        _ => letter,
    };
    text.chars().map(symbol).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unsafe_characters_are_shown_and_others_kept() {
        let text = "é\t\x1b[0m\u{202e}\u{ffff}\n本";
        assert_eq!(plain(text), r"é\t\u{1b}[0m\u{202e}\u{ffff}\n本");
        assert_eq!(plain_lines("a\x07\r\nb"), "a\\u{7}\nb");
        assert_eq!(with_symbols(text), "é ␛[0m\u{fffd}\u{fffd}␊本");
    }
}
