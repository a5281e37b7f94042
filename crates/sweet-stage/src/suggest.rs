//! Finds the name that a mistyped one was meant to be.

/// The candidate closest to `name`, unless even that one shares little with it.
pub(crate) fn nearest(name: &str, candidates: impl IntoIterator<Item = String>) -> Option<String> {
    let name = name.to_lowercase();
    let likeness = |it: &str| strsim::normalized_damerau_levenshtein(&name, &it.to_lowercase());
    candidates
        .into_iter()
        .map(|candidate| (likeness(&candidate), candidate))
        .filter(|(likeness, _)| *likeness >= 0.4)
        .max_by(|left, right| left.0.total_cmp(&right.0))
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn suggests_only_a_similar_name() {
        let names = || ["add_note", "list_notes"].map(String::from);
        assert_eq!(nearest("listNotes", names()).unwrap(), "list_notes");
        assert_eq!(nearest("add_ntoe", names()).unwrap(), "add_note");
        assert_eq!(nearest("publish", names()), None);
    }
}
