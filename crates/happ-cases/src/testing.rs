//! Terms and values for unit tests, from YAML.

use dance_source::yaml;
use sweet_stage::key_of;

use crate::term::{Term, Terms};
use crate::value::{Names, Value};

pub(super) fn term(text: &str) -> Term {
    let check = &|_: &_, _: &_| Some(());
    yaml::read_text("term", text, |reader, root| {
        Terms { reader, check }.read(root)
    })
    .unwrap()
}

pub(super) fn value(text: &str) -> Value {
    term(text).value(&names()).unwrap().unwrap()
}

/// `$alice`, `$bob`, an action's `$hash`, and a `$post` that is a `Record`.
pub(super) fn names() -> Names {
    let mut names = Names::default();
    for agent in ["alice", "bob"] {
        names.bind(agent, key_of(agent).unwrap().get_raw_39().into());
    }
    names.bind(
        "hash",
        zome_probe::HashKind::ActionHash.frame(&[7; 36]).into(),
    );
    let record = "{signed_action: {hashed: {hash: $hash, content: {header: {author: $alice}}}},
        entry: {Present: {entry_type: App, entry: {$packed: {title: Hello}}}}}";
    names.bind("post", term(record).value(&names).unwrap().unwrap());
    names
}
