//! One of Holochain's actions, in one line.

use convert_case::{Case, Casing};
use rmpv::Value;

use super::names::Names;

/// An action, and its hash if it was a signed or a hashed one.
pub(crate) type HashedAction<'a> = (&'a Value, Option<&'a [u8]>);

pub(crate) fn action_in(value: &Value) -> Option<HashedAction<'_>> {
    let has_two = |it: &Value| it.as_map().is_some_and(|it| it.len() == 2);
    let hashed = Some(&value["hashed"]).filter(|_| has_two(value) && !value["signature"].is_nil());
    let hashed = hashed.unwrap_or(value);
    let (action, hash) = match hashed["hash"].as_slice().filter(|_| has_two(hashed)) {
        Some(hash) => (&hashed["content"], Some(hash)),
        None => (value, None),
    };
    let is_one = has_two(action)
        && action["header"]["action_seq"].is_u64()
        && action["data"]["type"].is_str();
    is_one.then_some((action, hash))
}

/// As in `$alice's create_link AllPosts #5, from "all_posts" to $post.hash`. `show` writes a hash.
pub(crate) fn action_line(
    (action, hash): HashedAction<'_>,
    names: &Names,
    show: &dyn Fn(&Value) -> String,
) -> String {
    let (header, data) = (&action["header"], &action["data"]);
    let kind = data["type"]
        .as_str()
        .unwrap_or_default()
        .to_case(Case::Snake);
    let subject = hash
        .and_then(|it| names.types.get(it))
        .map(|it| format!(" {it}"));
    let mut line = format!(
        "{}'s {kind}{} #{}",
        show(&header["author"]),
        subject.unwrap_or_default(),
        header["action_seq"]
    );
    let parts = [
        ("original_action_address", "of"),
        ("deletes_address", "of"),
        ("link_add_address", "of"),
        ("base_address", "from"),
        ("target_address", "to"),
        ("entry_hash", "with"),
    ];
    for (field, word) in parts.into_iter().filter(|it| !data[it.0].is_nil()) {
        line += &format!(" {word} {}", show(&data[field]));
    }
    line
}
