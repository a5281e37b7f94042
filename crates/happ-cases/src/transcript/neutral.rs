//! A value without what must differ between two builds: the hashes of actions, and places in the source.

use std::collections::HashMap;

use sha2::{Digest, Sha256};
use sweet_stage::holochain::prelude::ActionHash;
use zome_probe::HashKind;

use crate::value::{Names, Value, hash_in, key_text, pack, unpack};

/// What an action has for its place on a chain, which any other write moves.
const OF_THE_CHAIN: [&str; 2] = ["prev_action", "action_seq"];
/// Of values that are packed within each other.
const DEEPEST_PACKING: usize = 4;

/// Puts a hash that is made from a description in the place of each that has one.
#[derive(Default)]
pub(super) struct Neutral {
    /// By the bytes after a hash's prefix, those of its stand-in.
    stand_ins: HashMap<Vec<u8>, Vec<u8>>,
    /// The other hashes that have been seen.
    kept: Vec<Vec<u8>>,
}

impl Neutral {
    /// A hash keeps its first description.
    pub fn describe(&mut self, hash: &[u8], description: &[u8]) {
        self.stand_ins
            .entry(hash[3..].to_vec())
            .or_insert_with(|| body_of(description));
    }

    /// Gives each stand-in the name that its hash has in `own`.
    pub fn names(&self, own: &Names) -> Names {
        let mut names = Names::default();
        let kept = self.kept.iter().map(|it| (it, it));
        for (real, stand_in) in self.stand_ins.iter().chain(kept) {
            let [real, stand_in] = [real, stand_in].map(|it| HashKind::ActionHash.frame(it));
            own.label_of(&real)
                .inspect(|it| names.label(&stand_in, (*it).to_owned()));
        }
        names
    }

    pub fn value(&mut self, value: &Value) -> Value {
        self.within(value, 0)
    }

    /// An error's text.
    pub fn reason(&mut self, text: &str) -> Value {
        let (mut words, mut is_a_place) = (Vec::new(), false);
        for word in text.split_whitespace() {
            // As in `forum::posts:42:`.
            let line = word.trim_end_matches([':', ',']).rsplit_once(':');
            let has_a_line = line.is_some_and(|(file, line)| {
                file.contains(char::is_alphabetic) && line.parse::<u32>().is_ok()
            });
            words.push(if is_a_place || has_a_line {
                "…"
            } else {
                word
            });
            is_a_place = ["module:", "file:", "line:"].contains(&word);
        }
        self.text(&words.join(" ")).into()
    }

    fn within(&mut self, value: &Value, depth: usize) -> Value {
        if let Some(text) = value.as_str() {
            return self.text(text).into();
        } else if let Some((kind, hash)) = hash_in(value) {
            let hash = self.hash(kind, &hash);
            return if value.is_bin() {
                hash.into()
            } else {
                Value::from_iter(hash)
            };
        }
        match value {
            Value::Binary(bytes) => match unpack(bytes).filter(|it| {
                depth < DEEPEST_PACKING && (it.is_map() || it.is_array() || it.is_bin())
            }) {
                Some(packed) => pack(&self.within(&packed, depth + 1)).into(),
                None => value.clone(),
            },
            Value::Array(items) => items.iter().map(|it| self.within(it, depth)).collect(),
            Value::Map(pairs) => {
                let is_signed = value["hashed"].is_map();
                let counts =
                    |key: &str| !(OF_THE_CHAIN.contains(&key) || is_signed && key == "signature");
                let pairs = pairs.iter().filter(|it| it.0.as_str().is_none_or(counts));
                let mut pairs = Vec::from_iter(
                    pairs.map(|(key, it)| (self.within(key, depth), self.within(it, depth))),
                );
                // A grant's functions are a set.
                for (_, it) in pairs
                    .iter_mut()
                    .filter(|_| value["type"].as_str() == Some("listed"))
                {
                    if let Value::Array(functions) = it {
                        functions.sort_by_key(Value::to_string);
                    }
                }
                Value::Map(pairs)
            }
            _ => value.clone(),
        }
    }

    fn text(&mut self, text: &str) -> String {
        if !text.contains("uhC") {
            return text.to_owned();
        }
        let is_other = |letter: char| !letter.is_ascii_alphanumeric() && !"-_".contains(letter);
        let pieces = text.split_inclusive(is_other).map(|piece| {
            let word = piece.trim_end_matches(is_other);
            match hash_in(&word.into()) {
                Some((kind, hash)) => {
                    key_text(&self.hash(kind, &hash).into()) + &piece[word.len()..]
                }
                None => piece.to_owned(),
            }
        });
        pieces.collect()
    }

    /// Keys, paths and the hashes of other content are the same on every network, and so are kept.
    fn hash(&mut self, kind: HashKind, hash: &[u8]) -> Vec<u8> {
        let is_of_content = matches!(
            kind,
            HashKind::AgentPubKey | HashKind::EntryHash | HashKind::ExternalHash
        );
        match self.stand_ins.get(&hash[3..]) {
            Some(stand_in) => kind.frame(stand_in),
            None if is_of_content => kind.frame(self.kept.push_mut(hash[3..].to_vec())),
            None => kind.frame(&body_of(&[])),
        }
    }
}

fn body_of(description: &[u8]) -> Vec<u8> {
    ActionHash::from_raw_32(Sha256::digest(description).to_vec())
        .get_raw_36()
        .to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What `make` gives for an action's hash, on a network where that is made of this byte.
    fn on_network(byte: u8, description: &str, make: impl Fn(Value) -> Value) -> Value {
        let (hash, mut neutral) = (ActionHash::from_raw_32(vec![byte; 32]), Neutral::default());
        neutral.describe(hash.get_raw_39(), description.as_bytes());
        neutral.value(&make(hash.get_raw_39().into()))
    }

    #[test]
    fn a_hash_goes_by_its_description_in_every_form() {
        let forms: [fn(Value) -> Value; 5] = [
            |it| it,
            |it| format!("see ({}).", key_text(&it)).into(),
            |it| Value::from_iter(it.as_slice().unwrap().to_vec()),
            |it| pack(&Value::Map(vec![("post".into(), it)])).into(),
            |it| Value::Map(vec![(it, Value::Nil)]),
        ];
        for form in forms {
            assert_eq!(on_network(1, "first", form), on_network(2, "first", form));
            assert_ne!(on_network(1, "first", form), on_network(1, "second", form));
        }
    }

    #[test]
    fn a_reason_loses_its_place_in_the_source_and_keeps_its_words() {
        let reason = |text| Neutral::default().reason(text);
        assert_eq!(
            reason("forum::posts:42: Guest(late)"),
            reason("forum:7: Guest(late)")
        );
        assert_eq!(
            reason(r#"WasmError { module: "a", line: 1, error }"#),
            reason(r#"WasmError { module: "b", line: 2, error }"#)
        );
        assert_ne!(reason("it closes at 10:30"), reason("it closes at 10:45"));
    }
}
