//! The places at which two neutral values differ.

use dance_report::words::counted;

use crate::value::{Names, Value, hash_in, key_text, members, show};

/// From 2015 to 2100, in microseconds.
const TIMESTAMPS: std::ops::Range<i64> = 1_420_070_400_000_000..4_102_444_800_000_000;
/// The clock moves a little with each write, so one write more moves all later times.
const TIME_BORNE: u64 = 2_000_000;
const ANY_ITEM: &str = "*";

#[derive(Clone, Debug)]
pub(crate) struct Difference {
    /// The items of a list all go by `*`.
    pub path: Vec<String>,
    kind: Kind,
    sides: [Value; 2],
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Value,
    Order,
    /// The lists have so many items. Each side has only those that the other lacks.
    Items([usize; 2]),
}

impl Difference {
    /// Whether `other` may be the same difference, or a part or the whole of it.
    pub fn overlaps(&self, other: &Self) -> bool {
        match (self.kind == Kind::Order, other.kind == Kind::Order) {
            (false, false) => self.path.iter().zip(&other.path).all(|(a, b)| a == b),
            (true, true) => self.path == other.path,
            _ => false,
        }
    }

    /// A hash that differs seldom says why.
    pub fn is_telling(&self) -> bool {
        self.sides.iter().any(|it| hash_in(it).is_none())
            && !self.path.iter().any(|it| it == "signed_action")
    }

    /// One of its two sides, in words.
    pub fn side(&self, side: usize, names: &Names) -> String {
        let shown = show(&self.sides[side], names);
        match self.kind {
            Kind::Value | Kind::Order => shown,
            Kind::Items(counts) => match self.sides[side].as_array().map_or(0, Vec::len) {
                own if own == counts[side] => shown,
                0 => format!("{}, which the other has too", counted(counts[side], "item")),
                own => format!(
                    "{shown}, and {} that the other has too",
                    counted(counts[side] - own, "item")
                ),
            },
        }
    }
}

/// A field that is null is as good as none.
pub(crate) fn differences(a: &Value, b: &Value) -> Vec<Difference> {
    let whole = |kind| {
        vec![Difference {
            path: Vec::new(),
            kind,
            sides: [a.clone(), b.clone()],
        }]
    };
    let times = a
        .as_i64()
        .zip(b.as_i64())
        .filter(|(a, b)| TIMESTAMPS.contains(a) && TIMESTAMPS.contains(b));
    if a == b || times.is_some_and(|(a, b)| a.abs_diff(b) < TIME_BORNE) {
        return Vec::new();
    } else if hash_in(a).is_some() || hash_in(b).is_some() || a.is_bin() != b.is_bin() {
        return whole(Kind::Value);
    }
    if let Some((a, b)) = members(a).zip(members(b)) {
        let field = |all: &[(Value, Value)], key: &Value| {
            all.iter().find(|it| it.0 == *key).map(|it| it.1.clone())
        };
        let keys = a
            .iter()
            .chain(b.iter().filter(|it| field(&a, &it.0).is_none()))
            .map(|it| &it.0);
        let each = keys.flat_map(|key| {
            let [a, b] = [&a, &b].map(|it| field(it, key).unwrap_or(Value::Nil));
            under(&key_text(key), differences(&a, &b))
        });
        return each.collect();
    }
    let Some((a, b)) = a.as_array().zip(b.as_array()) else {
        return whole(Kind::Value);
    };
    let (mut only_a, mut only_b, mut is_in_order) = (Vec::new(), Vec::from_iter(b), true);
    for item in a {
        match only_b
            .iter()
            .position(|it| differences(item, it).is_empty())
        {
            Some(place) => {
                is_in_order &= place == 0;
                only_b.remove(place);
            }
            None => only_a.push(item),
        }
    }
    match (only_a.len(), only_b.len()) {
        (0, 0) if is_in_order => Vec::new(),
        (0, 0) => whole(Kind::Order),
        (own, other) if own == other => {
            let pairs = only_a.into_iter().zip(only_b);
            pairs
                .flat_map(|(a, b)| under(ANY_ITEM, differences(a, b)))
                .collect()
        }
        _ => vec![Difference {
            path: Vec::new(),
            kind: Kind::Items([a.len(), b.len()]),
            sides: [only_a, only_b].map(|it| it.into_iter().cloned().collect()),
        }],
    }
}

fn under(name: &str, mut all: Vec<Difference>) -> Vec<Difference> {
    all.iter_mut()
        .for_each(|it| it.path.insert(0, name.to_owned()));
    all
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::testing::{names, value};

    fn between(a: &str, b: &str) -> Vec<Difference> {
        differences(&value(a), &value(b))
    }

    #[rstest]
    #[case("{a: 1, b: [2]}", "{b: [2], a: 1, c: null}", "")]
    #[case("1798761600000000", "1798761600020000", "")]
    #[case(
        "1798761600000000",
        "1798765200000000",
        ": 1798761600000000 | 1798765200000000"
    )]
    #[case("1", "2", ": 1 | 2")]
    #[case("{a: 1}", "{a: 1, c: 2}", "c: null | 2")]
    #[case("{a: 1, c: 2}", "{a: 1}", "c: 2 | null")]
    #[case("[1, 2]", "[2, 1]", ": [1, 2] | [2, 1]")]
    #[case("[1, 2]", "[]", ": [1, 2] | []")]
    #[case(
        "[1, 1]",
        "[1]",
        ": [1], and 1 item that the other has too | 1 item, which the other has too"
    )]
    #[case("[{a: 1}, {a: 2}]", "[{a: 3}, {a: 1}]", "*.a: 2 | 3")]
    #[case(
        "{$packed: {by: $alice}}",
        "{$packed: {by: $bob}}",
        "by: $alice | $bob"
    )]
    #[case("{$packed: {a: 1}}", "{a: 1}", ": {a: 1} | {a: 1}")]
    fn each_difference_has_its_place(#[case] a: &str, #[case] b: &str, #[case] expected: &str) {
        let told = |it: Difference| {
            format!(
                "{}: {} | {}",
                it.path.join("."),
                it.side(0, &names()),
                it.side(1, &names())
            )
        };
        assert_eq!(
            String::from_iter(between(a, b).into_iter().map(told)),
            expected
        );
    }

    #[test]
    fn an_order_that_is_chance_hides_no_other_difference() {
        let [order, item, length] =
            ["[2, 1]", "[1, 3]", "[1]"].map(|it| between("[1, 2]", it).remove(0));
        assert!(order.overlaps(&order) && item.overlaps(&length));
        assert!(!item.overlaps(&order) && !length.overlaps(&order));
    }
}
