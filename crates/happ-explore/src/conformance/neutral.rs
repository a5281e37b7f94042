//! A value without what must differ between two networks: hashes, times and signatures.

use std::collections::HashMap;

use happ_cases::value::{Value, bytes_of, hash_in, key_text, unpack};
use sweet_stage::holochain::prelude::Timestamp;

/// In seconds. A number this near to the present, in any usual unit, is a time.
const NEAR: u64 = 86_400;
/// From 2015 to 2100, in microseconds. Genesis is older than the case.
const TIMESTAMPS: std::ops::Range<i64> = 1_420_070_400_000_000..4_102_444_800_000_000;
const SIGNATURE_BYTES: usize = 64;
const HASH_BYTES: usize = 39;

/// Calls each hash by where it stands on a chain, or else by when it was first seen.
#[derive(Default)]
pub(super) struct Neutral {
    /// By the bytes after a hash's prefix.
    labels: HashMap<Vec<u8>, String>,
    strangers: usize,
}

impl Neutral {
    pub(super) fn label(&mut self, hash: &[u8], label: String) {
        self.labels.entry(hash[3..].to_vec()).or_insert(label);
    }

    pub(super) fn value(&mut self, value: &Value) -> String {
        if let Some((_, hash)) = hash_in(value) {
            return self.hash(&hash);
        }
        match value {
            Value::Binary(bytes) => self.bytes(bytes),
            Value::Array(items) => match bytes_of(value).filter(|it| it.len() >= HASH_BYTES) {
                Some(bytes) => self.bytes(&bytes),
                None => format!(
                    "[{}]",
                    Vec::from_iter(items.iter().map(|it| self.value(it))).join(", ")
                ),
            },
            Value::Map(pairs) => {
                let mut pairs = Vec::from_iter(pairs.iter().map(|(key, it)| {
                    let mut text = self.value(it);
                    // A grant's functions are a set.
                    if let (Some(items), true) =
                        (it.as_array(), value["type"].as_str() == Some("listed"))
                    {
                        let mut items = Vec::from_iter(items.iter().map(ToString::to_string));
                        items.sort();
                        text = items.join(", ");
                    }
                    format!("{}: {text}", self.text(&key_text(key)))
                }));
                pairs.sort();
                format!("{{{}}}", pairs.join(", "))
            }
            Value::String(_) => format!("{:?}", self.text(value.as_str().unwrap_or_default())),
            _ if value.as_i64().is_some_and(is_a_time) => "<time>".to_owned(),
            _ => value.to_string(),
        }
    }

    pub(super) fn text(&mut self, text: &str) -> String {
        let is_other = |letter: char| !letter.is_ascii_alphanumeric() && !"-_".contains(letter);
        let text = without_dates(text);
        let mut last_word = "";
        let pieces = text.split_inclusive(is_other).map(|piece| {
            let word = piece.trim_end_matches(is_other);
            let rest = &piece[word.len()..];
            // Tasks and messages are numbered as they come.
            if ["task", "msg_id"].contains(&last_word) && word.parse::<u64>().is_ok() {
                return rest.to_owned();
            } else if !word.is_empty() {
                last_word = word;
            }
            match hash_in(&word.into()) {
                Some((_, hash)) => self.hash(&hash) + rest,
                None if word.parse().is_ok_and(is_a_time) => format!("<time>{rest}"),
                None => piece.to_owned(),
            }
        });
        pieces.collect()
    }

    fn hash(&mut self, hash: &[u8]) -> String {
        let label = self.labels.entry(hash[3..].to_vec()).or_insert_with(|| {
            self.strangers += 1;
            format!("hash {}", self.strangers)
        });
        format!("<{label}>")
    }

    fn bytes(&mut self, bytes: &[u8]) -> String {
        match (
            unpack(bytes).filter(|it| bytes.len() > 1 && !it.is_ext()),
            str::from_utf8(bytes),
        ) {
            (Some(packed), _) => format!("packed {}", self.value(&packed)),
            (None, Ok(text)) => format!("bytes {:?}", self.text(text)),
            (None, Err(_)) if bytes.len() == SIGNATURE_BYTES => "<signature>".to_owned(),
            (None, Err(_)) => format!("{bytes:?}"),
        }
    }
}

fn without_dates(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(start) = rest.find("20") {
        let is_a_date = |length: &usize| {
            rest.get(start..start + length)
                .is_some_and(|it| it.parse::<Timestamp>().is_ok())
        };
        // With microseconds, with milliseconds, or with neither.
        let length = [27, 24, 20].into_iter().find(is_a_date);
        plain += &rest[..start];
        plain += length.map_or("20", |_| "<time>");
        rest = &rest[start + length.unwrap_or(2)..];
    }
    plain + rest
}

fn is_a_time(number: i64) -> bool {
    let now = Timestamp::now().as_micros() / 1_000_000;
    let is_near = |unit: i64| (number / unit).abs_diff(now) < NEAR;
    TIMESTAMPS.contains(&number) || is_near(1) || is_near(1000)
}

#[cfg(test)]
mod tests {
    use sweet_stage::holochain::prelude::ActionHash;

    use super::*;

    #[test]
    fn only_hashes_times_and_signatures_are_taken_out() {
        let hash = |byte| ActionHash::from_raw_32(vec![byte; 32]);
        let told = |first: u8, second: u8, count: u8| {
            let mut neutral = Neutral::default();
            neutral.label(hash(first).get_raw_39(), "alice #4".to_owned());
            let parts: [Value; 6] = [
                hash(second).get_raw_39().into(),
                format!("after {} of 2020, at {}.", hash(first), Timestamp::now()).into(),
                (Timestamp::now().as_micros() + i64::from(first)).into(),
                vec![0xf0 + first; 64].into(),
                count.into(),
                hash(second).to_string().into(),
            ];
            neutral.value(&Value::Array(parts.into()))
        };
        let expected = r#"[<hash 1>, "after <alice #4> of 2020, at <time>.", <time>, <signature>, 7, <hash 1>]"#;
        assert_eq!((&*told(1, 2, 7), &*told(3, 4, 7)), (expected, expected));
        assert_ne!(told(1, 1, 7), expected);
        assert_ne!(told(1, 2, 8), expected);
    }
}
