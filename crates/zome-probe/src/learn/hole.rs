//! A place within an input, and how to tell whether a value decodes there.
//!
//! Serde stops at its first complaint. So the input holds nothing but the way to the place, and
//! straight after the value comes a known fault: to hear of that one is to know that the value passed.

use rmpv::Value;

/// Gives the complaint about an input, or none if it decodes; and nothing once it answers no more.
pub(crate) type Oracle<'a> = &'a mut dyn FnMut(&[u8]) -> Option<Option<String>>;

pub(super) type Pairs = Vec<(Value, Value)>;

const MAX_QUESTIONS: usize = 20_000;
pub(super) const SPENT: &str = "the type is too large to learn";

/// One step inwards.
pub(super) enum Segment {
    /// A struct's field, by name or by number. The known fault is to give it twice.
    Field { before: Pairs, key: Value },
    /// A map's value, or a variant's content.
    Member { before: Pairs, key: Value },
    /// An item of a list or tuple. If more must follow, the known fault is that they do not.
    Item { before: Vec<Value>, is_last: bool },
    /// A map's key.
    Key,
    /// The fields of a variant that has its tag among them.
    Tagged { tag: Value, variant: Value },
}

pub(super) struct Hole<'a> {
    oracle: Oracle<'a>,
    questions: usize,
    pub path: Vec<Segment>,
}

impl Segment {
    fn wrap(&self, value: Value, adds_fault: bool) -> Value {
        match self {
            Self::Field { before, key } | Self::Member { before, key } => {
                let own = vec![(key.clone(), value); 1 + usize::from(adds_fault)];
                Value::Map([before.clone(), own].concat())
            }
            Self::Item { before, .. } => Value::Array([before.clone(), vec![value]].concat()),
            Self::Key => Value::Map(vec![(value, Value::Nil)]),
            Self::Tagged { tag, variant } => {
                let fields = value.as_map().cloned().unwrap_or_default();
                Value::Map([vec![(tag.clone(), variant.clone())], fields].concat())
            }
        }
    }

    /// How the complaint about its known fault begins, if it has one.
    fn fault(&self) -> Option<String> {
        match self {
            Self::Field { .. } => Some("duplicate field `".to_owned()),
            Self::Item { before, is_last } => {
                (!is_last).then(|| format!("invalid length {}, ", before.len() + 1))
            }
            Self::Member { .. } | Self::Key | Self::Tagged { .. } => None,
        }
    }
}

impl<'a> Hole<'a> {
    pub fn new(oracle: Oracle<'a>) -> Self {
        Self {
            oracle,
            questions: 0,
            path: Vec::new(),
        }
    }

    /// The complaint about `value`, if it does not decode here. Otherwise what is said of the known
    /// fault, which in a field begins with the field's name.
    pub fn offer(&mut self, value: Value) -> Result<String, String> {
        let mut faults = self.path.iter().map(Segment::fault).enumerate().rev();
        let nearest = faults.find_map(|(depth, fault)| Some((depth, fault?)));
        let Some(complaint) = self.ask(value, nearest.as_ref().map(|it| it.0)) else {
            return Ok(String::new());
        };
        let rest = nearest.and_then(|(_, fault)| complaint.strip_prefix(&fault));
        rest.map(str::to_owned).ok_or(complaint)
    }

    /// The complaint about the whole input, with `value` here and no fault added.
    pub fn complaint(&mut self, value: Value) -> Option<String> {
        self.ask(value, None)
    }

    pub fn is_spent(&self) -> bool {
        self.questions >= MAX_QUESTIONS
    }

    fn ask(&mut self, value: Value, faulty: Option<usize>) -> Option<String> {
        let outwards = self.path.iter().enumerate().rev();
        let input = outwards.fold(value, |it, (depth, segment)| {
            segment.wrap(it, Some(depth) == faulty)
        });
        let mut bytes = Vec::new();
        let is_askable = !self.is_spent() && rmpv::encode::write_value(&mut bytes, &input).is_ok();
        self.questions += 1;
        let answer = is_askable.then(|| (self.oracle)(&bytes)).flatten();
        answer.unwrap_or_else(|| {
            self.questions = MAX_QUESTIONS;
            Some(SPENT.to_owned())
        })
    }
}
