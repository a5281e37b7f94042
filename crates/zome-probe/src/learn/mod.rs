//! Puts a type together from serde's complaints about values that are offered to it.

mod enums;
mod hole;
mod structs;
#[cfg(test)]
mod tests;

use hole::{Hole, Oracle, SPENT, Segment};
use rmpv::Value;

use crate::shape::{HashKind, Shape};

const MAX_DEPTH: usize = 32;
const MAX_LENGTH: usize = 1024;
const INTEGERS: [&str; 10] = [
    "u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize",
];

struct Learner<'a> {
    hole: Hole<'a>,
    /// The structs and enums that the hole lies within.
    within: Vec<Ancestor>,
}

struct Ancestor {
    /// What tells it from another type of the same name.
    marks: Vec<String>,
    sample: Option<Value>,
}

struct Learnt {
    shape: Shape,
    /// A value that decodes, without which nothing behind it can be reached.
    sample: Option<Value>,
}

pub(crate) fn learn(oracle: Oracle<'_>) -> Shape {
    let (hole, within) = (Hole::new(oracle), Vec::new());
    Learner { hole, within }.learn().shape
}

impl Learnt {
    fn new(shape: Shape, sample: impl Into<Value>) -> Self {
        let sample = Some(sample.into());
        Self { shape, sample }
    }

    fn unknown(says: &str) -> Self {
        let (says, sample) = (says.to_owned(), None);
        let shape = Shape::Unknown { says };
        Self { shape, sample }
    }
}

impl Learner<'_> {
    fn learn(&mut self) -> Learnt {
        let Learnt { shape, sample } = self.classify();
        if !matches!(shape, Shape::Unit | Shape::Any) && self.takes(Value::Nil) {
            let of = Box::new(shape);
            return Learnt::new(Shape::Optional { of }, Value::Nil);
        }
        let guesses = [
            0.into(),
            "a".into(),
            "1".into(),
            true.into(),
            Value::Array(vec![]),
            Value::Map(vec![]),
        ];
        let sample = (sample.into_iter().chain(guesses)).find(|it| self.takes(it.clone()));
        Learnt { shape, sample }
    }

    fn takes(&mut self, value: Value) -> bool {
        self.hole.offer(value).is_ok()
    }

    /// The complaint about `value`; empty if there is none.
    fn objection(&mut self, value: impl Into<Value>) -> String {
        self.hole.offer(value.into()).err().unwrap_or_default()
    }

    fn inside<T>(&mut self, segment: Segment, work: impl FnOnce(&mut Self) -> T) -> T {
        self.hole.path.push(segment);
        let result = work(self);
        self.hole.path.pop();
        result
    }

    /// Learns a struct or an enum with `work`, unless the hole lies within one with the same marks.
    fn once(
        &mut self,
        name: &str,
        marks: Vec<String>,
        work: impl FnOnce(&mut Self) -> Learnt,
    ) -> Learnt {
        if let Some(ancestor) = self.within.iter().find(|it| it.marks == marks) {
            let (name, sample) = (name.to_owned(), ancestor.sample.clone());
            let shape = Shape::Recursive { name };
            return Learnt { shape, sample };
        }
        self.within.push(Ancestor {
            marks,
            sample: None,
        });
        let learnt = work(self);
        self.within.pop();
        learnt
    }

    /// Almost every type refuses `true`, and says what it expected instead.
    fn classify(&mut self) -> Learnt {
        if self.hole.path.len() > MAX_DEPTH {
            return Learnt::unknown(SPENT);
        }
        let Err(complaint) = self.hole.offer(true.into()) else {
            let others = [0.5.into(), "a".into(), Value::Array(vec![])];
            return match others.map(|it| self.takes(it)) {
                [true, true, true] => Learnt::new(Shape::Any, true),
                [false, false, false] => Learnt::new(Shape::Boolean, true),
                _ => Learnt::unknown("it takes several kinds of value"),
            };
        };
        let Some(expected) = complaint.strip_prefix("invalid type: boolean `true`, expected ")
        else {
            return Learnt::unknown(&complaint);
        };
        let unknown = || Learnt::unknown(&format!("it expects {expected}"));
        let is_key = matches!(self.hole.path.last(), Some(Segment::Key));
        match expected {
            "variant identifier" | "string or map" | "`Ok` or `Err`" => self.external_enum(is_key),
            "a HoloHash of primitive hash_type" => self.hash(),
            _ => leaf(expected).or_else(|| (!is_key).then(|| self.composite(expected))?),
        }
        .unwrap_or_else(unknown)
    }

    fn composite(&mut self, expected: &str) -> Option<Learnt> {
        let after = |start: &str| expected.strip_prefix(start);
        let number = |start| after(start)?.parse().ok().filter(|it| *it <= MAX_LENGTH);
        if let Some(name) = after("struct variant ").or(after("struct ")) {
            Some(self.named_struct(name))
        } else if let Some(name) = after("internally tagged enum ") {
            self.internal_enum(name)
        } else if let Some(name) = after("adjacently tagged enum ") {
            self.adjacent_enum(name)
        } else if let Some(length) = number("a tuple of size ") {
            Some(self.tuple(length))
        } else if after("tuple struct ").or(after("tuple variant ")).is_some() {
            let complaint = self.objection(Value::Array(vec![]));
            let length = complaint.rsplit_once(" with ")?.1.split(' ').next()?;
            Some(self.tuple(length.parse().ok().filter(|it| *it <= MAX_LENGTH)?))
        } else if let Some(length) = number("an array of length ") {
            Some(self.list(Some(length)))
        } else {
            match expected {
                "a sequence" => Some(self.list(None)),
                "a map" => Some(self.map()),
                _ => None,
            }
        }
    }

    fn hash(&mut self) -> Option<Learnt> {
        let complaint = self.objection(vec![0_u8; 39]);
        let name = HashKind::named(between(&complaint, "BadPrefix(\"", "\"")?)?;
        Some(Learnt::new(Shape::Hash { name }, name.frame(&[0; 36])))
    }

    fn list(&mut self, length: Option<usize>) -> Learnt {
        let (before, is_last) = (Vec::new(), length.is_none_or(|it| it == 1));
        let item = self.inside(Segment::Item { before, is_last }, Self::learn);
        let sample = match length {
            None => Some(Vec::new()),
            Some(length) => item.sample.map(|it| vec![it; length]),
        };
        let (of, sample) = (Box::new(item.shape), sample.map(Value::Array));
        let shape = Shape::List { of, length };
        Learnt { shape, sample }
    }

    fn tuple(&mut self, length: usize) -> Learnt {
        let (mut items, mut samples) = (Vec::new(), Some(Vec::new()));
        for place in 1..=length {
            let is_last = place == length;
            let item = match samples.clone() {
                Some(before) => self.inside(Segment::Item { before, is_last }, Self::learn),
                None => Learnt::unknown("no value was found for the item before it"),
            };
            samples = samples
                .zip(item.sample)
                .map(|(all, it)| [all, vec![it]].concat());
            items.push(item.shape);
        }
        let (shape, sample) = (Shape::Tuple { items }, samples.map(Value::Array));
        Learnt { shape, sample }
    }

    fn map(&mut self) -> Learnt {
        let keys = self.inside(Segment::Key, Self::classify);
        let values = match keys.sample {
            Some(key) => self.inside(
                Segment::Member {
                    before: Vec::new(),
                    key,
                },
                Self::learn,
            ),
            None => Learnt::unknown("no key was found for it"),
        };
        let (key, value) = (Box::new(keys.shape), Box::new(values.shape));
        Learnt::new(Shape::Map { key, value }, Value::Map(Vec::new()))
    }
}

fn leaf(expected: &str) -> Option<Learnt> {
    let integer = expected.strip_prefix("a nonzero ").unwrap_or(expected);
    if INTEGERS.contains(&integer) {
        let name = integer.to_owned();
        return Some(Learnt::new(Shape::Integer { name }, 1));
    }
    if let Some(length) = expected.strip_prefix("a byte array of length ") {
        let length = length.parse().ok().filter(|it| *it <= MAX_LENGTH * 64)?;
        let shape = Shape::Bytes {
            length: Some(length),
        };
        return Some(Learnt::new(shape, vec![0_u8; length]));
    }
    Some(match expected {
        "a string" | "a borrowed string" | "a character" | "path string" => {
            Learnt::new(Shape::Text, "a")
        }
        "f32" | "f64" => Learnt::new(Shape::Float, 0.5),
        "byte array" | "bytes" => Learnt::new(Shape::Bytes { length: None }, vec![0xc0_u8]),
        _ if expected == "unit" || expected.starts_with("unit struct ") => {
            Learnt::new(Shape::Unit, Value::Nil)
        }
        _ => return None,
    })
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

fn missing_field(complaint: &str) -> Option<&str> {
    complaint.strip_prefix("missing field `")?.strip_suffix('`')
}
