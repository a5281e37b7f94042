//! The places at which two neutral values differ.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::mem::discriminant;

use dance_report::words::counted;

use crate::value::{Names, Value, hash_in, key_text, members, pack, show};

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
    /// Whether `other` accounts for it. A change within the items of a list does not for one that is lost.
    pub fn is_covered_by(&self, other: &Self) -> bool {
        match (self.kind == Kind::Order, other.kind == Kind::Order) {
            (true, true) => self.path == other.path,
            (false, true) => false,
            (_, false) => self.path.starts_with(&other.path),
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
    let times = time_in(a).zip(time_in(b));
    if a == b || times.is_some_and(|(a, b)| a.abs_diff(b) < TIME_BORNE) {
        return Vec::new();
    } else if hash_in(a).is_some() || hash_in(b).is_some() || a.is_bin() != b.is_bin() {
        return whole(Kind::Value);
    }
    if let Some((a, b)) = members(a).zip(members(b)) {
        let mut fields: BTreeMap<Vec<u8>, (&Value, [&Value; 2], usize)> = BTreeMap::new();
        for (side, all) in [&a, &b].into_iter().enumerate() {
            for (key, value) in all.iter() {
                let place = fields.len();
                fields
                    .entry(pack(key))
                    .or_insert((key, [&Value::Nil; 2], place))
                    .1[side] = value;
            }
        }
        let mut fields = Vec::from_iter(fields.into_values());
        fields.sort_by_key(|it| it.2);
        let each = fields
            .into_iter()
            .flat_map(|(key, [a, b], _)| under(&key_text(key), differences(a, b)));
        return each.collect();
    }
    let Some((a, b)) = a.as_array().zip(b.as_array()) else {
        return whole(Kind::Value);
    };
    let (only_a, only_b, is_in_order) = unmatched(a, b);
    match (only_a.len(), only_b.len()) {
        (0, 0) if is_in_order => Vec::new(),
        (0, 0) => whole(Kind::Order),
        (own, other) if own == other => {
            let (pairs, mut seen) = (only_a.into_iter().zip(only_b), HashSet::new());
            let all = pairs.flat_map(|(a, b)| under(ANY_ITEM, differences(a, b)));
            all.filter(|it| seen.insert((it.path.clone(), discriminant(&it.kind))))
                .collect()
        }
        _ => vec![Difference {
            path: Vec::new(),
            kind: Kind::Items([a.len(), b.len()]),
            sides: [only_a, only_b].map(|it| it.into_iter().cloned().collect()),
        }],
    }
}

/// The items of each list that the other lacks, and whether the rest have the same order.
fn unmatched<'a>(a: &'a [Value], b: &'a [Value]) -> (Vec<&'a Value>, Vec<&'a Value>, bool) {
    let mut left: HashMap<u64, VecDeque<usize>> = HashMap::new();
    for (place, item) in b.iter().enumerate() {
        left.entry(digest(item)).or_default().push_back(place);
    }
    let (mut only_a, mut matched) = (Vec::new(), Vec::new());
    for item in a {
        let alike = left.entry(digest(item)).or_default();
        match alike
            .iter()
            .position(|it| differences(item, &b[*it]).is_empty())
        {
            Some(found) => matched.extend(alike.remove(found)),
            None => only_a.push(item),
        }
    }
    let only_b = BTreeSet::from_iter(left.into_values().flatten())
        .into_iter()
        .map(|it| &b[it]);
    (only_a, only_b.collect(), matched.is_sorted())
}

/// The same for values with no difference, so that a long list is not searched for each item.
fn digest(value: &Value) -> u64 {
    let hasher = BuildHasherDefault::<DefaultHasher>::new();
    if let Some(fields) = members(value).filter(|_| hash_in(value).is_none()) {
        let fields = fields.iter().filter(|it| !it.1.is_nil());
        return fields
            .map(|it| hasher.hash_one((pack(&it.0), digest(&it.1))))
            .fold(0, u64::wrapping_add);
    }
    match value.as_array() {
        Some(items) => hasher.hash_one(Vec::from_iter(items.iter().map(digest))),
        None => hasher.hash_one(time_in(value).is_none().then(|| pack(value))),
    }
}

fn time_in(value: &Value) -> Option<i64> {
    value.as_i64().filter(|it| TIMESTAMPS.contains(it))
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
    fn neither_the_order_nor_a_change_in_each_item_covers_an_item_that_is_lost() {
        let [order, item, length] =
            ["[2, 1]", "[1, 3]", "[1]"].map(|it| between("[1, 2]", it).remove(0));
        assert!(
            order.is_covered_by(&order)
                && item.is_covered_by(&length)
                && length.is_covered_by(&length)
        );
        assert!(
            !item.is_covered_by(&order)
                && !length.is_covered_by(&order)
                && !length.is_covered_by(&item)
        );
    }

    #[test]
    fn a_change_in_each_of_many_items_is_one_difference() {
        let list = |more: u64| {
            Value::from_iter(
                (0..20_000)
                    .map(|it| Value::Map(vec![("a".into(), it.into()), ("b".into(), more.into())])),
            )
        };
        assert_eq!(differences(&list(1), &list(2)).len(), 1);
    }
}
