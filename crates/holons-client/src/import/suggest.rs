//! What a mistyped word probably meant.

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
    user_text::suggest(word, candidates)
}
