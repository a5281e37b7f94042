//! What a constraint counts.

use holons_model::{BaseValue, ValueKind};
use unicode_segmentation::UnicodeSegmentation;

/// The quantity that a constraint puts bounds on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The members of a relationship.
    Members,
    /// The Unicode scalar values of a string.
    Scalars,
    /// The extended grapheme clusters of a string, as it is written.
    Graphemes,
    /// The bytes of a value.
    Bytes,
    /// An integer itself.
    Value,
    /// The items of an array.
    Items,
}

impl Measure {
    /// The kind of value that it measures, unless it is about a relationship.
    pub fn kind(self) -> Option<ValueKind> {
        match self {
            Self::Members => None,
            Self::Scalars | Self::Graphemes => Some(ValueKind::String),
            Self::Bytes => Some(ValueKind::Bytes),
            Self::Value => Some(ValueKind::Integer),
            Self::Items => Some(ValueKind::Array),
        }
    }

    /// The size of `value`, if it is of that kind.
    pub fn of(self, value: &BaseValue) -> Option<i64> {
        let count = match (self, value) {
            (Self::Scalars, BaseValue::StringValue(text)) => text.0.chars().count(),
            (Self::Graphemes, BaseValue::StringValue(text)) => graphemes(&text.0),
            (Self::Bytes, BaseValue::BytesValue(bytes)) => bytes.0.len(),
            (Self::Value, BaseValue::IntegerValue(number)) => return Some(number.0),
            (Self::Members | Self::Items, _)
            | (Self::Scalars | Self::Graphemes | Self::Bytes | Self::Value, _) => return None,
        };
        i64::try_from(count).ok()
    }
}

/// Nearly every string has a limit, so the usual text is not taken apart.
fn graphemes(text: &str) -> usize {
    match text.is_ascii() && !text.contains('\r') {
        true => text.len(),
        false => text.graphemes(true).count(),
    }
}

#[cfg(test)]
mod tests {
    use holons_model::ToBaseValue;

    use super::*;

    #[test]
    fn a_string_has_two_lengths() {
        let texts = [
            ("", 0, 0),
            ("a\tb\n", 4, 4),
            ("a\r\n", 3, 2),
            ("e\u{301}", 2, 1),
            ("\u{1F1F3}\u{1F1FF}", 2, 1),
            ("\u{1F469}\u{200D}\u{1F467}", 3, 1),
            ("\u{915}\u{94D}\u{937}", 3, 1),
            // One cluster from Unicode 18 on.
            ("\u{905}\u{94D}\u{915}", 3, 2),
        ];
        for (text, scalars, graphemes) in texts {
            let sizes =
                [Measure::Scalars, Measure::Graphemes].map(|it| it.of(&text.to_base_value()));
            assert_eq!(sizes, [Some(scalars), Some(graphemes)], "{text:?}");
        }
        assert_eq!(unicode_segmentation::UNICODE_VERSION, (17, 0, 0));
    }
}
