//! What a function's name says of it.

use convert_case::{Case, Casing};

const READING: [&str; 11] = [
    "get", "list", "is", "has", "can", "find", "search", "fetch", "query", "count", "whoami",
];
/// As in `get_or_create_room`, which says that it may write.
const JOINING: [&str; 2] = ["or", "and"];
const DOING: [&str; 8] = [
    "add", "create", "join", "link", "grant", "set", "mark", "register",
];
const UNDOING: [&str; 9] = [
    "remove", "delete", "leave", "cancel", "revoke", "withdraw", "clear", "drop", "restore",
];
const PERSONAL: [&str; 8] = ["my", "mine", "me", "i", "own", "self", "whoami", "random"];
const HISTORICAL: [&str; 11] = [
    "revision", "version", "history", "log", "activity", "chain", "deleted", "delete", "archived",
    "trashed", "audit",
];

/// In lower case.
pub fn words(name: &str) -> Vec<String> {
    // Most names are in snake case already, and the conversion is slow.
    let is_snake =
        name.bytes().all(|it| it.is_ascii_lowercase() || it == b'_') && !name.starts_with('_');
    let snake = if is_snake {
        name.to_owned()
    } else {
        name.to_case(Case::Snake)
    };
    snake.split('_').map(str::to_owned).collect()
}

/// Whether `name` has the words of `noun` in a row, in the singular or the plural.
pub fn mentions(name: &str, noun: &str) -> bool {
    let is_form = |(word, of): (&String, &String)| {
        let ending = word.strip_prefix(of.as_str());
        ending.is_some_and(|it| ["", "s", "es"].contains(&it))
            || (of.strip_suffix('y')).is_some_and(|stem| word.strip_suffix("ies") == Some(stem))
    };
    let noun = words(noun);
    (words(name).windows(noun.len())).any(|run| run.iter().zip(&noun).all(is_form))
}

/// Whether any word of `name` is one of `hints`.
pub fn has_any_word(name: &str, hints: &[&str]) -> bool {
    words(name).iter().any(|it| hints.contains(&&**it))
}

/// Whether `later` takes back what `earlier` does, as `unlike_post` does for `like_post`, and
/// `remove_tag` for `add_tag`.
pub fn is_named_as_undoing(later: &str, earlier: &str) -> bool {
    let (later, earlier) = (words(later), words(earlier));
    let is_opposite = later[0].strip_prefix("un") == Some(&earlier[0])
        || UNDOING.contains(&&*later[0]) && DOING.contains(&&*earlier[0]);
    let nouns = |all: &[String]| {
        Vec::from_iter(
            all[1..]
                .iter()
                .filter(|it| !["to", "from"].contains(&&***it))
                .cloned(),
        )
    };
    is_opposite && nouns(&later) == nouns(&earlier)
}

/// Whether `setter` sets what `getter` gets, as `set_status` does for `get_my_status`.
pub fn is_named_as_setting(setter: &str, getter: &str) -> bool {
    let nouns = |name: &str, verb: &str| {
        let mut all = words(name.strip_prefix(verb)?);
        all.retain(|it| !["my", "latest", "current"].contains(&&**it));
        Some(all)
    };
    nouns(setter, "set_").is_some_and(|it| nouns(getter, "get_") == Some(it))
}

/// Whether a field counts pages, and not items.
pub fn is_named_as_a_page_number(field: &str) -> bool {
    has_any_word(field, &["page"]) && !has_any_word(field, &["offset", "skip", "start"])
}

/// Whether it takes back something, whatever that is.
pub(super) fn is_named_as_a_remove(function: &str) -> bool {
    has_any_word(function, &UNDOING)
        || function.starts_with("un")
        || has_any_word(function, &["toggle"])
}

/// Whether its name says that it only reads.
pub fn is_named_as_a_read(function: &str) -> bool {
    let words = words(function);
    READING.contains(&&*words[0]) && !words.iter().any(|it| JOINING.contains(&&**it))
}

/// Its answer is for the asker alone.
pub fn is_named_as_personal(function: &str) -> bool {
    has_any_word(function, &PERSONAL)
}

/// It is meant to give entries of this type that are no longer current.
pub(super) fn is_named_as_a_history(function: &str, entry_type: &str) -> bool {
    (HISTORICAL.iter()).any(|it| mentions(function, it) && !mentions(entry_type, it))
}

#[cfg(test)]
mod tests {
    #[rstest::rstest]
    #[case("unlike_post", "like_post", true)]
    #[case("remove_song_from_list", "add_song_to_list", true)]
    #[case("leave_room", "join_room", true)]
    #[case("remove_tag", "add_song", false)]
    #[case("delete_post", "hide_post", false)]
    fn a_remove_is_paired_with_its_own_add(
        #[case] later: &str,
        #[case] earlier: &str,
        #[case] holds: bool,
    ) {
        assert_eq!(is_named_as_undoing(later, earlier), holds);
    }

    use super::*;

    #[test]
    fn a_name_is_read_by_its_whole_words() {
        let reads = ["get_note", "listNotes", "whoami", "is_open"];
        assert_eq!(reads.map(is_named_as_a_read), [true; 4]);
        let others = ["get_or_create_room", "issue_ticket", "listen", "forget", ""];
        assert_eq!(others.map(is_named_as_a_read), [false; 5]);
        assert!(is_named_as_personal("list_my_notes") && !is_named_as_personal("list_memos"));
        assert!(
            is_named_as_setting("set_status", "get_my_status")
                && !is_named_as_setting("set_status", "get_status_log")
        );
        assert!(is_named_as_a_history("get_all_revisions", "note"));
        assert!(!is_named_as_a_history("get_all_activities", "activity"));
        assert!(mentions("list_diary_entries", "DiaryEntry") && mentions("box_id", "Box"));
        assert!(!mentions("list_entries", "DiaryEntry") && !mentions("get_notebook", "Note"));
    }
}
