//! What a mistyped word probably meant.

use unicode_normalization::UnicodeNormalization;

const MAX_EDITS: usize = 3;
/// Comparing costs the square of the length, and nobody types a longer name.
const MAX_WORD_BYTES: usize = 512;

/// The candidate that `word` most likely misspells, if one is close. `word` itself never is.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > MAX_WORD_BYTES {
        return None;
    }
    let folded = fold(word.trim());
    let length = folded.chars().count();
    let allowed = (length / 3).min(MAX_EDITS);
    let distance = |candidate: &str| {
        let candidate = fold(candidate);
        let rest = candidate.strip_prefix(&folded);
        if rest.is_some_and(|rest| rest.starts_with('.')) {
            return Some(1);
        }
        (candidate.chars().count().abs_diff(length) <= allowed)
            .then(|| strsim::osa_distance(&folded, &candidate))
            .filter(|edits| *edits <= allowed)
    };
    candidates
        .into_iter()
        .filter(|candidate| *candidate != word && candidate.len() <= MAX_WORD_BYTES)
        .filter_map(|candidate| Some((distance(candidate)?, candidate)))
        .min()
        .map(|(_, candidate)| candidate)
}

/// The same for texts that differ only in case, or in how their letters are encoded.
fn fold(text: &str) -> String {
    match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => text.nfkc().flat_map(char::to_lowercase).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::suggest;

    #[test]
    fn only_a_similar_name_is_suggested() {
        let names = ["add_note", "list_notes"];
        assert_eq!(suggest("listNotes", names), Some("list_notes"));
        assert_eq!(suggest("add_ntoe", names), Some("add_note"));
        assert_eq!(suggest("publish", names), None);
    }
}
