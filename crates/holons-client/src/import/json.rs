//! JSON values that know their place in the file.
//!
//! `serde_json` checks the syntax. It gives no positions, but a raw token is a slice of the text,
//! and only white space and punctuation lie between one token and the next.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use dance_source::{Diagnostic, content_start, quoted};
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::limits::MAX_IMPORT_DEPTH;
use super::problem::{Problems, Span};
use super::syntax::syntax_error;

pub(super) struct Node<'a> {
    pub span: Span,
    pub value: Value<'a>,
}

pub(super) enum Value<'a> {
    Null,
    Bool(bool),
    /// As written, so that no digit is lost to a float.
    Number(&'a str),
    String(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Object(Vec<Member<'a>>),
}

pub(super) struct Member<'a> {
    pub name: Cow<'a, str>,
    pub name_span: Span,
    pub node: Node<'a>,
}

impl Value<'_> {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::String(_) => "a string",
            Self::List(_) => "an array",
            Self::Object(_) => "an object",
        }
    }
}

/// Takes each element of the file's `holons` as it is read, and says whether to read on.
pub(super) type OnHolon<'a, 'r> = &'r mut dyn FnMut(Node<'a>, &mut Problems) -> bool;

/// Reads a whole file, or gives `None` if a problem stopped it. The holons go to `on_holon` one
/// at a time, and the root's members come back hollow, so that no file is held as a tree.
pub(super) fn read_document<'a>(
    text: &'a str,
    problems: &mut Problems,
    on_holon: OnHolon<'a, '_>,
) -> Option<Node<'a>> {
    let start = content_start(text);
    let mut reader = Reader {
        text,
        at: start,
        depth: 0,
        stopped: false,
        open_key: None,
        problems,
        on_holon,
    };
    let mut json = serde_json::Deserializer::from_str(&text[start..]);
    let root = reader.next(Role::Root).deserialize(&mut json);
    match root.and_then(|root| json.end().map(|()| root)) {
        Ok(root) => Some(root),
        Err(error) => {
            reader.report_syntax(&error);
            None
        }
    }
}

struct Reader<'a, 'r> {
    text: &'a str,
    /// The end of the last token read.
    at: usize,
    depth: usize,
    /// Whether we stopped `serde_json`, and have said why.
    stopped: bool,
    /// The first byte and the key of the holon being read, once the key has gone by.
    open_key: Option<(usize, Cow<'a, str>)>,
    problems: &'r mut Problems,
    on_holon: OnHolon<'a, 'r>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Root,
    Holons,
    Holon,
    InHolon,
    Unused,
}

/// Reads the value that begins at `start`.
struct Next<'s, 'a, 'r> {
    reader: &'s mut Reader<'a, 'r>,
    role: Role,
    start: usize,
}

impl<'a, 'r> Reader<'a, 'r> {
    fn next(&mut self, role: Role) -> Next<'_, 'a, 'r> {
        Next {
            start: self.next_token(),
            reader: self,
            role,
        }
    }

    fn next_token(&self) -> usize {
        let mut at = self.at;
        let bytes = self.text.as_bytes();
        while at < bytes.len() && matches!(bytes[at], b' ' | b'\t' | b'\r' | b'\n' | b',' | b':') {
            at += 1;
        }
        at
    }

    fn consume(&mut self, token: &str) -> Span {
        let start = token.as_ptr().addr() - self.text.as_ptr().addr();
        self.at = start + token.len();
        start..self.at
    }

    fn string(&mut self, token: &'a str, span: &Span) -> Cow<'a, str> {
        let inner = &token[1..token.len() - 1];
        if !inner.contains('\\') {
            return Cow::Borrowed(inner);
        }
        serde_json::from_str(token).map_or_else(
            |_| {
                let message = "this string has a `\\u` escape that is half of a character";
                self.problems.error(span, message);
                Cow::Borrowed(inner)
            },
            Cow::Owned,
        )
    }

    fn stop<E: de::Error>(&mut self) -> E {
        self.stopped = true;
        E::custom("stopped")
    }

    fn report_syntax(&mut self, error: &serde_json::Error) {
        if !self.stopped {
            let (at, diagnostic) = syntax_error(self.text, error);
            self.problems.push(&(at..at + 1), diagnostic);
        }
        if let Some((start, key)) = &self.open_key {
            self.problems.blame(*start, key);
        }
    }
}

impl<'a> DeserializeSeed<'a> for Next<'_, 'a, '_> {
    type Value = Node<'a>;

    fn deserialize<D: Deserializer<'a>>(self, json: D) -> Result<Node<'a>, D::Error> {
        let Self {
            reader,
            role,
            start,
        } = self;
        if reader.problems.is_full() {
            return Err(reader.stop());
        }
        if !matches!(reader.text.as_bytes().get(start), Some(b'{' | b'[')) {
            let token = <&RawValue>::deserialize(json)?.get();
            let span = reader.consume(token);
            let value = match token.as_bytes().first() {
                Some(b'"') => Value::String(reader.string(token, &span)),
                Some(b'n') => Value::Null,
                Some(b't') => Value::Bool(true),
                Some(b'f') => Value::Bool(false),
                _ => Value::Number(token),
            };
            return Ok(Node { span, value });
        }
        if reader.depth == MAX_IMPORT_DEPTH {
            let message =
                format!("this is nested deeper than the limit of {MAX_IMPORT_DEPTH} levels");
            reader.problems.error(&(start..start + 1), message);
            return Err(reader.stop());
        }
        reader.at = start + 1;
        reader.depth += 1;
        let value = json.deserialize_any(Next {
            reader,
            role,
            start,
        })?;
        reader.depth -= 1;
        reader.at = reader.next_token() + 1;
        Ok(Node {
            span: start..reader.at,
            value,
        })
    }
}

impl<'a> Visitor<'a> for Next<'_, 'a, '_> {
    type Value = Value<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Value<'a>, A::Error> {
        let reader = self.reader;
        let role = match self.role {
            Role::Holons => Role::Holon,
            Role::Holon | Role::InHolon => Role::InHolon,
            Role::Root | Role::Unused => Role::Unused,
        };
        let mut nodes = Vec::new();
        while let Some(node) = list.next_element_seed(reader.next(role))? {
            if role == Role::InHolon {
                nodes.push(node);
            } else if role == Role::Holon {
                reader.open_key = None;
                if !(reader.on_holon)(node, reader.problems) {
                    return Err(reader.stop());
                }
            }
        }
        Ok(Value::List(nodes))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Value<'a>, A::Error> {
        let reader = self.reader;
        let mut members = Vec::new();
        let mut names = BTreeSet::new();
        while let Some(token) = object.next_key::<&RawValue>()? {
            let name_span = reader.consume(token.get());
            let name = reader.string(token.get(), &name_span);
            let is_new = names.insert(name.clone());
            if !is_new {
                let message = format!("the member {} is repeated", quoted(&name));
                let help = "keep one of the two, or merge them";
                reader
                    .problems
                    .push(&name_span, Diagnostic::error(message).with_help(help));
            }
            let role = match self.role {
                Role::Root if name == "holons" => Role::Holons,
                Role::Holon | Role::InHolon => Role::InHolon,
                _ => Role::Unused,
            };
            let node = object.next_value_seed(reader.next(role))?;
            if let (Role::Holon, "key", Value::String(key), true) =
                (self.role, &*name, &node.value, is_new)
            {
                reader.open_key = Some((self.start, key.clone()));
            }
            if is_new && self.role != Role::Unused {
                members.push(Member {
                    name,
                    name_span,
                    node,
                });
            }
        }
        Ok(Value::Object(members))
    }
}
