//! A value on one line, as a case file would have it.

use rmpv::Value;
use zome_probe::HashKind;

use super::action::{action_in, action_line};
use super::names::Names;
use super::view::{cut, hash_in, is_record, key_text, members};

pub(crate) const LETTERS_SHOWN: usize = 600;

/// A hash goes by its name, a `Record` without its signed action, and an action in a few words.
pub(crate) fn show(value: &Value, names: &Names) -> String {
    let mut text = String::new();
    write(value, names, &mut text);
    cut(&text, LETTERS_SHOWN)
}

fn write(value: &Value, names: &Names, out: &mut String) {
    let is_full = |out: &String| out.len() > 4 * LETTERS_SHOWN;
    if let Some((kind, hash)) = hash_in(value) {
        let unnamed = || format!("<{kind} {}>", cut(&key_text(&hash.clone().into()), 11));
        *out += &names.label_of(&hash).map_or_else(unnamed, str::to_owned);
    } else if let Some(action) = action_in(value) {
        *out += &format!("<{}>", action_line(action, names, &|it| show(it, names)));
    } else if let Some(fields) = members(value) {
        let shown = if is_record(value) {
            &[0, 1, 3][..]
        } else {
            &[]
        };
        let fields = fields
            .iter()
            .enumerate()
            .filter(|it| shown.is_empty() || shown.contains(&it.0));
        out.push('{');
        for (place, (key, value)) in fields {
            if is_full(out) {
                break;
            }
            *out += if place == 0 { "" } else { ", " };
            match key.as_str().filter(|_| hash_in(key).is_none()) {
                Some(key) => *out += key,
                None => write(key, names, out),
            }
            *out += ": ";
            write(value, names, out);
        }
        out.push('}');
    } else if let Value::Array(items) = value {
        out.push('[');
        for (place, item) in items.iter().enumerate() {
            if is_full(out) {
                break;
            }
            *out += if place == 0 { "" } else { ", " };
            write(item, names, out);
        }
        out.push(']');
    } else {
        *out += &scalar(value, names);
    }
}

fn scalar(value: &Value, names: &Names) -> String {
    let quoted = |text: &str| format!("{:?}", names.in_text(&cut(text, LETTERS_SHOWN)));
    match value {
        Value::Nil => "null".to_owned(),
        Value::Binary(bytes) => match (str::from_utf8(bytes), HashKind::of(bytes)) {
            (Ok(text), None) if !text.contains(char::is_control) => {
                format!("bytes {}", quoted(text))
            }
            _ => format!(
                "{} bytes {}",
                bytes.len(),
                cut(&format!("{:?}", &bytes[..bytes.len().min(40)]), 80)
            ),
        },
        _ => value.as_str().map_or_else(|| value.to_string(), quoted),
    }
}
