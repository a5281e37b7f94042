//! What a mistyped word probably meant.

use unicode_normalization::UnicodeNormalization;

const MAX_EDITS: usize = 3;
/// Comparing costs the square of the length, and nobody types a longer name.
const MAX_WORD_BYTES: usize = 512;

/// The candidate that `word` most likely misspells, if one is close. `word` itself never is.
///
/// Close means: a few edits apart, case aside; or `word` followed by a dot and more. Of equally
/// close candidates the first in alphabetical order wins.
///
/// ```
/// use holons_client::suggest;
///
/// let keys = ["Book.HolonType", "Person.HolonType"];
/// assert_eq!(suggest("Persno.HolonType", keys), Some("Person.HolonType"));
/// assert_eq!(suggest("Book", keys), Some("Book.HolonType"));
/// assert_eq!(suggest("Harbour.HolonType", keys), None);
/// ```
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
