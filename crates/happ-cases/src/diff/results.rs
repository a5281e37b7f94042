//! What the names of two result types tell of their form on the wire. A WASM has no more of them.

#[rustfmt::skip]
const FORMS: [(&str, &[&str]); 5] = [
    ("list", &["Vec", "VecDeque", "BTreeSet", "HashSet"]),
    ("map", &["BTreeMap", "HashMap"]),
    ("number", &["u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize", "f32", "f64", "Timestamp"]),
    ("hash", &["ActionHash", "AgentPubKey", "AnyDhtHash", "AnyLinkableHash", "DnaHash", "EntryHash", "ExternalHash"]),
    ("itself", &["Details", "HoloHashB64", "Link", "Option", "Record", "String", "bool"]),
];

/// Whether a client that reads an `old` can no longer read a `new`. A type of the author's is taken
/// for a struct or an enum.
pub(super) fn has_another_form(old: &str, new: &str) -> bool {
    let (old, new) = (form_of(old), form_of(new));
    old != "()" && old != new && old != format!("Option<{new}>")
}

fn form_of(name: &str) -> String {
    let is_other = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let pieces = name.split_inclusive(is_other).map(|piece| {
        let word = piece.trim_end_matches(is_other);
        let form = match FORMS.iter().find(|it| it.1.contains(&word)) {
            Some(("itself", _)) => word,
            Some((form, _)) => form,
            None if word.is_empty() => "",
            None => "own",
        };
        format!("{form}{}", &piece[word.len()..])
    });
    pieces.collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("Vec<Summary>", "Page", true)]
    #[case("Record", "ActionHash", true)]
    #[case("Vec<Record>", "Vec<Link>", true)]
    #[case("Post", "Option<Post>", true)]
    #[case("ActionHash", "HoloHashB64<Action>", true)]
    #[case("Option<Post>", "Post", false)]
    #[case("Vec<(Post, u32)>", "BTreeSet<(Article, u64)>", false)]
    #[case("()", "Record", false)]
    fn only_what_a_client_would_notice_counts(
        #[case] old: &str,
        #[case] new: &str,
        #[case] expected: bool,
    ) {
        assert_eq!(super::has_another_form(old, new), expected);
    }
}
