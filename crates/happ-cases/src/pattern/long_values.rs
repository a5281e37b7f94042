//! Where two long texts, or two long runs of bytes, differ.

use crate::value::{Value, hash_in, members};

/// Shorter ones are shown whole.
const LONG_TEXT: usize = 160;
const LONG_BYTES: usize = 16;

/// The place of the first difference, and each value around it. None unless one of them is long.
pub(super) fn first_difference(wanted: &Value, found: &Value) -> Option<(String, [String; 2])> {
    let pair = [wanted, found];
    if let [Some(a), Some(b)] = pair.map(Value::as_str) {
        let letters = [a, b].map(|it| Vec::from_iter(it.chars()));
        return around(letters, LONG_TEXT, "letter", |it| {
            format!("{:?}", String::from_iter(it))
        });
    }
    let is_plain = |it: &&Value| it.is_bin() && hash_in(it).is_none() && members(it).is_none();
    let [a, b] = pair.map(|it| Some(it).filter(is_plain)?.as_slice().map(<[u8]>::to_vec));
    around([a?, b?], LONG_BYTES, "byte", |it| format!("{it:?}"))
}

fn around<T: PartialEq>(
    pair: [Vec<T>; 2],
    long: usize,
    unit: &str,
    write: fn(&[T]) -> String,
) -> Option<(String, [String; 2])> {
    pair.iter().any(|it| it.len() > long).then_some(())?;
    let place = pair[0]
        .iter()
        .zip(&pair[1])
        .take_while(|(a, b)| a == b)
        .count();
    let (start, end) = (place.saturating_sub(long / 8), place + long / 4);
    let shown = pair.map(|it| {
        let [before, after] =
            [start > 0, end < it.len()].map(|is_cut| if is_cut { "…" } else { "" });
        format!(
            "{before}{}{after} ({} {unit}s)",
            write(&it[start..end.min(it.len())]),
            it.len()
        )
    });
    Some((format!("at {unit} {}", place + 1), shown))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_difference_is_shown_wherever_it_lies() {
        let text =
            |middle: &str| Value::from(format!("{}{middle}{}", "é".repeat(2000), "z".repeat(100)));
        let (place, [expected, found]) = first_difference(&text("cat"), &text("cut")).unwrap();
        assert_eq!(place, "at letter 2002");
        assert!(
            expected.contains("écatz") && found.contains("écutz"),
            "{expected}{found}"
        );

        let bytes = |length| Value::Binary(vec![7; length]);
        let (place, shown) = first_difference(&bytes(50), &bytes(51)).unwrap();
        assert_eq!(
            (&*place, shown),
            (
                "at byte 51",
                ["…[7, 7] (50 bytes)", "…[7, 7, 7] (51 bytes)"].map(str::to_owned)
            )
        );
        assert_eq!(first_difference(&"a".into(), &"b".into()), None);
    }
}
