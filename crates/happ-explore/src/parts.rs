//! The parts of a value that a name can reach.

use std::collections::VecDeque;

use happ_cases::value::{Value, hash_in, is_record, key_text, members};

use crate::value_kind::Form;

/// Of one value. The nearest come first.
const PARTS_KEPT: usize = 48;
/// Longer texts and bytes are content, and no key to anything.
const LONGEST_KEY: usize = 400;

pub(crate) struct Part {
    pub(crate) path: Vec<String>,
    /// The name of the nearest field around it, if there is one.
    pub(crate) field: Option<String>,
    pub(crate) form: Form,
    pub(crate) value: Value,
}

/// Of a list, only the first item, since the rest are of its kind.
pub(crate) fn parts(value: &Value) -> Vec<Part> {
    let mut queue = VecDeque::from([(Vec::new(), None, value.clone())]);
    let mut parts = Vec::new();
    while let Some((path, field, value)) = queue.pop_front().filter(|_| parts.len() < PARTS_KEPT) {
        let within = |step: &str| [&path[..], &[step.to_owned()]].concat();
        let form = form_of(&value);
        // A hash begins as a packed map does, and now and then is one.
        if let Some(fields) = members(&value).filter(|_| hash_in(&value).is_none()) {
            for (key, inner) in fields.iter().map(|it| (key_text(&it.0), &it.1)) {
                let is_word = key
                    .chars()
                    .all(|it| it.is_ascii_alphanumeric() || it == '_');
                let is_noise = key == "signed_action" && is_record(&value);
                if is_word
                    && !key.is_empty()
                    && !is_noise
                    && hash_in(&key.as_str().into()).is_none()
                {
                    queue.push_back((within(&key), Some(key), inner.clone()));
                }
            }
        } else if let (None, Value::Array(items)) = (&form, &value) {
            // A short one may be a tuple.
            let count = if items.len() <= 3 { 3 } else { 1 };
            let items = items.iter().take(count).enumerate();
            queue
                .extend(items.map(|(at, it)| (within(&at.to_string()), field.clone(), it.clone())));
        }
        parts.extend(form.map(|form| Part {
            path,
            field,
            form,
            value,
        }));
    }
    parts
}

fn form_of(value: &Value) -> Option<Form> {
    match (hash_in(value), value) {
        (Some((kind, _)), _) => Some(Form::Hash(kind)),
        (_, Value::String(text)) => (1..=LONGEST_KEY)
            .contains(&text.as_bytes().len())
            .then_some(Form::Text),
        (_, Value::Integer(_)) => Some(Form::Integer),
        (_, Value::Binary(bytes)) if [32, 64].contains(&bytes.len()) => {
            Some(Form::Bytes(bytes.len()))
        }
        (_, Value::Binary(_)) => Some(Form::Bytes(0)),
        (_, Value::Array(items)) if items.len() >= 16 && items.iter().all(Value::is_u64) => {
            Some(Form::Bytes(if [32, 64].contains(&items.len()) {
                items.len()
            } else {
                0
            }))
        }
        (_, Value::Map(fields)) if !fields.is_empty() => {
            let keys = fields.iter().map(|it| it.0.as_str().map(str::to_owned));
            keys.collect::<Option<_>>().map(Form::Map)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_that_happens_to_be_a_packed_map_has_no_parts() {
        let hash = [&[0x84, 0x29, 0x24, 1, 1, 2, 2, 3, 0xbe][..], &[b'x'; 30]]
            .concat()
            .into();
        assert!(members(&hash).is_some() && hash_in(&hash).is_some());
        assert_eq!(parts(&hash).len(), 1);
    }
}
