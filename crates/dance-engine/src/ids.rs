//! The author's names, in place of the ids that the runtime spells out.

const ID_DIGITS: usize = 78;

/// `text`, with each id that `name_of` knows replaced by that name in quotes.
pub fn replace_ids(text: &str, name_of: impl Fn(&[u8]) -> Option<String>) -> String {
    let is_other = |letter: char| !letter.is_ascii_hexdigit();
    let mut named = String::with_capacity(text.len());
    for piece in text.split_inclusive(is_other) {
        let digits = piece.trim_end_matches(is_other);
        match parse(digits).and_then(|id| name_of(&id)) {
            Some(name) => named += &format!("{name:?}{}", &piece[digits.len()..]),
            None => named += piece,
        }
    }
    named
}

fn parse(digits: &str) -> Option<Vec<u8>> {
    if digits.len() != ID_DIGITS {
        return None;
    }
    let byte = |at: usize| u8::from_str_radix(&digits[at..at + 2], 16).ok();
    (0..ID_DIGITS).step_by(2).map(byte).collect()
}
