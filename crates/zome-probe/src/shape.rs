//! The type of an input, as serde sees it. Serialised, it is part of `dance describe --json`.

use std::fmt;

use serde::Serialize;

/// What an input may be.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs, reason = "docs/happ-cases.md describes each")]
pub enum Shape {
    Unit,
    Boolean,
    Integer {
        name: String,
    },
    Float,
    Text,
    Bytes {
        length: Option<usize>,
    },
    Hash {
        name: HashKind,
    },
    Optional {
        of: Box<Shape>,
    },
    List {
        of: Box<Shape>,
        length: Option<usize>,
    },
    Tuple {
        items: Vec<Shape>,
    },
    Map {
        key: Box<Shape>,
        value: Box<Shape>,
    },
    /// An open one may have more fields than these.
    Struct {
        name: String,
        fields: Vec<Field>,
        open: bool,
    },
    Enum {
        name: String,
        tagging: Tagging,
        variants: Vec<Variant>,
    },
    /// The nearest struct or enum of this name that it lies within.
    Recursive {
        name: String,
    },
    /// Every value decodes.
    Any,
    /// With what the zome says of it.
    Unknown {
        says: String,
    },
}

/// A field of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Field {
    /// As it is on the wire.
    pub name: String,
    /// Whether an input without it does not decode.
    pub required: bool,
    /// Its type.
    pub shape: Shape,
}

/// A variant of an enum.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Variant {
    /// As it is on the wire.
    pub name: String,
    /// What it holds, if anything.
    pub holds: Option<Shape>,
}

/// Where an enum has the name of its variant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "style", rename_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are serde's attributes")]
pub enum Tagging {
    /// As the one key of a map, or alone.
    External,
    /// In a field among the variant's own.
    Internal { tag: String },
    /// In a field beside the one that has the variant's content, if any variant has one.
    Adjacent {
        tag: String,
        content: Option<String>,
    },
}

/// Which hashes a hash type takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[allow(missing_docs, reason = "these are Holochain's own types")]
pub enum HashKind {
    AgentPubKey,
    ActionHash,
    EntryHash,
    DnaHash,
    ExternalHash,
    DhtOpHash,
    WasmHash,
    WarrantHash,
    AnyDhtHash,
    AnyLinkableHash,
}

impl HashKind {
    /// The kinds that take one prefix come first.
    const PREFIXES: [(Self, &[u8]); 10] = [
        (Self::AgentPubKey, &[0x20]),
        (Self::ActionHash, &[0x29]),
        (Self::EntryHash, &[0x21]),
        (Self::DnaHash, &[0x2d]),
        (Self::ExternalHash, &[0x2f]),
        (Self::DhtOpHash, &[0x24]),
        (Self::WasmHash, &[0x2a]),
        (Self::WarrantHash, &[0x2c]),
        (Self::AnyDhtHash, &[0x29, 0x21]),
        (Self::AnyLinkableHash, &[0x29, 0x21, 0x2f]),
    ];

    /// The kind of these bytes, if they are a hash.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let ([0x84, prefix, 0x24, ..], 39) = (bytes, bytes.len()) else {
            return None;
        };
        let found = Self::PREFIXES.iter().find(|it| it.1 == [*prefix]);
        found.map(|it| it.0)
    }

    /// The kind that `holo_hash` calls this in a complaint.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let mut kinds = Self::PREFIXES.iter().map(|it| it.0);
        kinds.find(|kind| [name, &format!("{name}Hash")].contains(&&*kind.to_string()))
    }

    /// Whether a hash of the kind `other` decodes as this.
    pub fn takes(self, other: Self) -> bool {
        other
            .prefixes()
            .iter()
            .all(|it| self.prefixes().contains(it))
    }

    /// A hash of this kind, with these 36 bytes after its prefix.
    pub fn frame(self, body: &[u8]) -> Vec<u8> {
        [&[0x84], &self.prefixes()[..1], &[0x24], body].concat()
    }

    fn prefixes(self) -> &'static [u8] {
        Self::PREFIXES[self as usize].1
    }
}

impl fmt::Display for HashKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl Shape {
    /// Whether no part of it is unknown.
    pub fn is_complete(&self) -> bool {
        match self {
            Self::Unknown { .. } => false,
            Self::Optional { of } | Self::List { of, .. } => of.is_complete(),
            Self::Tuple { items } => items.iter().all(Self::is_complete),
            Self::Map { key, value } => key.is_complete() && value.is_complete(),
            Self::Struct { fields, open, .. } => {
                !open && fields.iter().all(|it| it.shape.is_complete())
            }
            Self::Enum { variants, .. } => variants
                .iter()
                .flat_map(|it| &it.holds)
                .all(Self::is_complete),
            Self::Unit
            | Self::Boolean
            | Self::Integer { .. }
            | Self::Float
            | Self::Text
            | Self::Bytes { .. }
            | Self::Hash { .. }
            | Self::Recursive { .. }
            | Self::Any => true,
        }
    }
}

/// On one line, much as a case file would have it.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit => f.write_str("nothing"),
            Self::Boolean => f.write_str("bool"),
            Self::Integer { name } | Self::Recursive { name } => f.write_str(name),
            Self::Float => f.write_str("float"),
            Self::Text => f.write_str("text"),
            Self::Bytes { length: None } => f.write_str("bytes"),
            Self::Bytes { length: Some(it) } => write!(f, "{it} bytes"),
            Self::Hash { name } => name.fmt(f),
            Self::Optional { of } => write!(f, "{of} | null"),
            Self::List { of, length: None } => write!(f, "[{of}, ..]"),
            Self::List {
                of,
                length: Some(it),
            } => write!(f, "[{of}; {it}]"),
            Self::Tuple { items } => write!(f, "[{}]", joined(items, ", ")),
            Self::Map { key, value } => write!(f, "map of {key} to {value}"),
            Self::Struct { fields, open, .. } => write!(f, "{{{}}}", members(None, fields, *open)),
            Self::Enum {
                tagging, variants, ..
            } => f.write_str(&joined(
                variants.iter().map(|it| it.written(tagging)),
                " | ",
            )),
            Self::Any => f.write_str("anything"),
            Self::Unknown { says } => write!(f, "unknown ({says})"),
        }
    }
}

impl Variant {
    fn written(&self, tagging: &Tagging) -> String {
        let name = &self.name;
        match (tagging, &self.holds) {
            (Tagging::External, None) => name.clone(),
            (Tagging::External, Some(holds)) => format!("{{{name}: {holds}}}"),
            (Tagging::Internal { tag }, Some(Shape::Struct { fields, open, .. })) => {
                format!(
                    "{{{}}}",
                    members(Some(format!("{tag}: {name}")), fields, *open)
                )
            }
            (
                Tagging::Adjacent {
                    tag,
                    content: Some(content),
                },
                Some(holds),
            ) => {
                format!("{{{tag}: {name}, {content}: {holds}}}")
            }
            (Tagging::Internal { tag } | Tagging::Adjacent { tag, .. }, _) => {
                format!("{{{tag}: {name}}}")
            }
        }
    }
}

/// A field that may be left out has a `?`, which also says that an `Option` takes null.
fn members(first: Option<String>, fields: &[Field], is_open: bool) -> String {
    let fields = fields.iter().map(|it| match (it.required, &it.shape) {
        (true, shape) => format!("{}: {shape}", it.name),
        (false, Shape::Optional { of }) => format!("{}?: {of}", it.name),
        (false, shape) => format!("{}?: {shape}", it.name),
    });
    let rest = is_open.then(|| "unknown others".to_owned());
    joined(first.into_iter().chain(fields).chain(rest), ", ")
}

fn joined(items: impl IntoIterator<Item = impl ToString>, between: &str) -> String {
    Vec::from_iter(items.into_iter().map(|it| it.to_string())).join(between)
}
