//! Keys and property values: mostly plain, often on a bound, sometimes just past it.

use std::ops::RangeInclusive;

use holons_core::Measure;
use holons_model::{BaseValue, MapBytes, MapEnumValue, ToBaseValue};

use super::Generator;
use crate::value_rule::ValueRule;

/// The Integrity limits, in bytes, on a key in a link, on a string and on bytes.
const LONGEST_LINKED_KEY: usize = 256;
const LONGEST_TEXT: usize = 16_384;
const MOST_BYTES: i64 = 131_072;

const TEXTS: [&str; 6] = ["x", "y", "two words", "", " \"é\"\n", "雪🙂"];
const NUMBERS: [i64; 6] = [0, 1, 7, -1, i64::MIN, i64::MAX];

impl Generator<'_> {
    /// A new key; or, by mistake, one that is in use.
    pub(super) fn plain_key(&mut self) -> String {
        if self.slips()
            && let Some(key) = self.used_key()
        {
            return key;
        }
        let (letter, round) = (self.keys.len() % 26, self.keys.len() / 26);
        let mut key = char::from(b'A' + letter as u8).to_string();
        if round > 0 {
            key += &round.to_string();
        }
        self.adopt(key)
    }

    /// A plain key that the case has used before.
    pub(super) fn used_key(&mut self) -> Option<String> {
        let key = self.dice.pick(&self.keys);
        key.filter(|it| it.len() < 8 && !it.contains('\0')).cloned()
    }

    /// Notes a key of the case's own. A schema's key would lead later moves to the schema.
    fn adopt(&mut self, mut key: String) -> String {
        while self
            .planner
            .catalog
            .model
            .key_holders(&key)
            .next()
            .is_some()
        {
            key.push('_');
        }
        self.keys.push(key.clone());
        key
    }

    /// As [`plain_key`](Self::plain_key), or one that looks like another or is near a limit.
    pub(super) fn key(&mut self) -> String {
        if !(self.slips() && self.dice.percent(50)) {
            return self.plain_key();
        }
        let other = self.dice.pick(&self.keys).map_or("A", String::as_str);
        let key = match self.dice.below(7) {
            0 => "k".repeat(LONGEST_LINKED_KEY),
            1 => "k".repeat(LONGEST_LINKED_KEY + 1),
            2 => format!("{other}__1"),
            3 => other.to_lowercase(),
            4 => format!("{other} é/雪"),
            5 => format!("{other}\0"),
            _ => format!("{other}A"),
        };
        self.adopt(key)
    }

    pub(super) fn any_value(&mut self) -> BaseValue {
        if self.slips() && self.dice.percent(40) {
            return "x"
                .repeat(LONGEST_TEXT + self.dice.below(2))
                .to_base_value();
        }
        match self.dice.below(6) {
            0 => self.dice.one_of(NUMBERS).to_base_value(),
            1 => self.dice.percent(50).to_base_value(),
            2 => self.bytes(),
            3 => token("Other"),
            _ => self.dice.one_of(TEXTS).to_base_value(),
        }
    }

    /// A value that `rule` allows, if it allows any.
    pub(super) fn valid_value(&mut self, rule: &ValueRule) -> BaseValue {
        match rule {
            ValueRule::Text(lengths, _)
                if *lengths.start() == 0 && *lengths.end() >= LONGEST_TEXT as i64 =>
            {
                self.dice.one_of(TEXTS).to_base_value()
            }
            ValueRule::Text(lengths, unit) => {
                let length = self.length_within(lengths);
                self.text(length, *unit)
            }
            ValueRule::Integer(range) => self.within(range.clone()).to_base_value(),
            ValueRule::Boolean => self.dice.percent(50).to_base_value(),
            ValueRule::Bytes(lengths) if *lengths == (0..=i64::MAX) => self.bytes(),
            ValueRule::Bytes(lengths) => zeros(self.length_within(lengths)),
            ValueRule::Enum(variants) => match self.dice.pick(variants) {
                Some(variant) if self.dice.percent(50) => variant.to_base_value(),
                Some(variant) => token(variant),
                None => self.any_value(),
            },
            ValueRule::Any | ValueRule::Array => self.any_value(),
        }
    }

    /// A value just outside `rule`, or one of any kind.
    pub(super) fn doubtful_value(&mut self, rule: &ValueRule) -> BaseValue {
        match rule {
            _ if self.dice.percent(40) => self.any_value(),
            ValueRule::Text(lengths, unit) => {
                let length = self.outside(lengths);
                self.text(length, *unit)
            }
            ValueRule::Bytes(lengths) if *lengths != (0..=i64::MAX) => zeros(self.outside(lengths)),
            ValueRule::Integer(range) => self.outside(range).to_base_value(),
            ValueRule::Enum(variants) => {
                let variant = self.dice.pick(variants).map_or("Other", String::as_str);
                token(&variant.to_lowercase())
            }
            _ => self.any_value(),
        }
    }

    fn length_within(&mut self, lengths: &RangeInclusive<i64>) -> i64 {
        let most = (*lengths.end()).min(lengths.start().saturating_add(300));
        self.within(*lengths.start()..=most)
    }

    fn within(&mut self, range: RangeInclusive<i64>) -> i64 {
        let (least, most) = range.into_inner();
        let middle = self.dice.one_of(NUMBERS).clamp(least, most);
        self.dice.one_of([least, most, middle])
    }

    fn outside(&mut self, range: &RangeInclusive<i64>) -> i64 {
        self.dice.one_of([
            range.start().saturating_sub(1),
            range.end().saturating_add(1),
        ])
    }

    /// Text of `length` characters, which may take more bytes, or more scalar values, than that.
    fn text(&mut self, length: i64, unit: Measure) -> BaseValue {
        let length = length.clamp(0, LONGEST_TEXT as i64 + 1) as usize;
        let letters = match unit == Measure::Graphemes {
            true => ["x", "e\u{301}", "\u{1F469}\u{200D}\u{1F467}", "é"],
            false => ["x", "x", "y", "é"],
        };
        self.dice.one_of(letters).repeat(length).to_base_value()
    }

    fn bytes(&mut self) -> BaseValue {
        let bytes: &[u8] = self.dice.one_of([&[], &[0], &[1, 255]]);
        MapBytes(bytes.to_vec()).to_base_value()
    }
}

fn zeros(length: i64) -> BaseValue {
    MapBytes(vec![0; length.clamp(0, MOST_BYTES + 1) as usize]).to_base_value()
}

fn token(name: &str) -> BaseValue {
    MapEnumValue(name.into()).to_base_value()
}
