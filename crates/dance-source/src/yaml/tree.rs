//! A document as a tree of values that know their places.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, ScanError, Span};

use super::bounded::{Allowance, Bounded};
use super::{Reader, shown};
use crate::Diagnostic;

const MAX_DEPTH: usize = 64;
/// Counts every repetition that an alias or a data row makes, so that no small file is a huge job.
pub const MAX_VALUES: usize = 2_000_000;
const BYTES_PER_VALUE: usize = 64;

/// From one line and column to another, all from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// The line and the column at which it starts.
    pub start: (u32, u32),
    pub(crate) end: (u32, u32),
}

/// A value. Clones share their contents.
#[derive(Clone, Debug)]
pub struct Node {
    /// What it holds.
    pub kind: Kind,
    /// Where it is written.
    pub place: Place,
    /// How many values it is, with aliases written out and long text counted by its length.
    pub weight: usize,
    height: usize,
    /// Where the name starts that it was written after, in a mapping.
    name_start: Option<(u32, u32)>,
}

/// What a [`Node`] holds.
#[derive(Clone, Debug)]
pub enum Kind {
    /// Unquoted, so it may be a number, a boolean or null.
    Plain(Rc<str>),
    /// Text, whatever it looks like.
    Quoted(Rc<str>),
    /// The items of a list.
    List(Rc<[Node]>),
    /// The names and values of a mapping, in the order written.
    Map(Rc<[(Node, Node)]>),
}

impl Place {
    /// The one character at this line and column.
    pub fn at(line: u32, column: u32) -> Self {
        Self {
            start: (line, column),
            end: (line, column + 1),
        }
    }

    fn of(span: Span) -> Self {
        let point = |mark: Marker| (mark.line() as u32, mark.col() as u32 + 1);
        Self {
            start: point(span.start),
            end: point(span.end),
        }
    }
}

impl Node {
    /// A value at this place.
    pub fn new(kind: Kind, place: Place) -> Self {
        let add = |(weight, height): (usize, usize), child: &Node| {
            (weight + child.weight, height.max(child.height + 1))
        };
        let (weight, height) = match &kind {
            Kind::Plain(text) | Kind::Quoted(text) => (1 + text.len() / BYTES_PER_VALUE, 0),
            Kind::List(items) => items.iter().fold((1, 1), add),
            Kind::Map(pairs) => pairs.iter().flat_map(|(k, v)| [k, v]).fold((1, 1), add),
        };
        Self {
            kind,
            place,
            weight,
            height,
            name_start: None,
        }
    }

    /// Nothing, at this place.
    pub fn blank(place: Place) -> Self {
        Self::new(Kind::Plain("".into()), place)
    }

    /// The text as written, unless this is a list or a mapping.
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Plain(text) | Kind::Quoted(text) => Some(text),
            Kind::List(_) | Kind::Map(_) => None,
        }
    }

    /// Whether nothing at all is written here.
    pub fn is_blank(&self) -> bool {
        matches!(&self.kind, Kind::Plain(text) if text.is_empty())
    }

    /// Whether it is an unquoted `null` or `~`.
    pub fn is_null(&self) -> bool {
        matches!(&self.kind, Kind::Plain(text) if matches!(&**text, "null" | "~"))
    }

    /// Whether it is null, `[]` or `{}`.
    pub fn is_empty(&self) -> bool {
        self.items().is_empty() || matches!(&self.kind, Kind::Map(pairs) if pairs.is_empty())
    }

    /// Whether it was written after this name, and not brought there from a row.
    pub fn is_written_at(&self, name: &Node) -> bool {
        self.name_start.is_none_or(|it| it == name.place.start)
    }

    /// The items of a list. Null is no item, and any other value stands for a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.kind {
            Kind::List(items) => items,
            _ if self.is_null() => &[],
            _ => std::slice::from_ref(self),
        }
    }
}

struct Builder<'r, 't> {
    reader: &'r Reader<'r>,
    text: &'t str,
    parser: Parser<'t, Bounded<'t>>,
    allowance: &'t Allowance,
    anchors: HashMap<usize, Node>,
    weight: usize,
}

pub(super) fn parse(reader: &Reader<'_>, text: &str) -> Option<Node> {
    // The parser would take a NUL for the end of the file.
    if let Some(at) = text.find('\0') {
        let error = Diagnostic::error("the file holds a NUL character")
            .with_help("save it with the encoding UTF-8");
        let error = error.at(&reader.source, at..at + 1);
        reader.errors.borrow_mut().push(error);
        return None;
    }
    let text = text.trim_start_matches('\u{feff}');
    let allowance = Allowance::for_values(MAX_VALUES);
    let mut builder = Builder {
        reader,
        text,
        parser: Parser::new(Bounded::new(text, &allowance)),
        allowance: &allowance,
        anchors: HashMap::new(),
        weight: 0,
    };
    let mut root = None;
    loop {
        match builder.next()? {
            (Event::StreamEnd, _) => break,
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, place) => match builder.node(event, place, 0)? {
                node if node.is_blank() => {}
                node if root.is_none() => root = Some(node),
                node => {
                    let help = "take the `---` away, or give each document a file of its own";
                    reader.advise::<()>(&node, "a second YAML document starts here", help);
                }
            },
        }
    }
    if root.is_none() {
        reader.report(Place::at(1, 1), Diagnostic::error("the file is empty"));
    }
    root
}

impl<'t> Builder<'_, 't> {
    fn next(&mut self) -> Option<(Event<'t>, Place)> {
        let (event, place) = match self.parser.next_event() {
            Some(Ok((event, span))) => (event, Place::of(span)),
            Some(Err(error)) if self.allowance.is_spent() => {
                (Event::Nothing, Place::of(Span::empty(*error.marker())))
            }
            Some(Err(error)) => return self.syntax_error(&error),
            None => (Event::StreamEnd, Place::at(1, 1)),
        };
        if self.allowance.is_spent() {
            return self.too_many_values(place);
        }
        Some((event, place))
    }

    fn too_many_values<T>(&self, place: Place) -> Option<T> {
        let message = format!("past the limit of {MAX_VALUES} values, aliases written out");
        self.reader.give_up(place, Diagnostic::error(message))
    }

    fn syntax_error<T>(&self, error: &ScanError) -> Option<T> {
        let (line, column) = (error.marker().line(), error.marker().col() + 1);
        let mut diagnostic = Diagnostic::error(format!("this is not YAML: {}", error.info()));
        let nearby = || self.text.lines().skip(line.saturating_sub(2)).take(3);
        let is_cut_short = |line: &str| {
            let (before, after) = line.split_once(" #").unwrap_or_default();
            before.contains(['{', '[']) && after.contains(['}', ']'])
        };
        if nearby().any(|line| line.trim_start_matches(' ').starts_with('\t')) {
            diagnostic = diagnostic.with_help("indent with spaces; YAML allows no tabs there");
        } else if nearby().any(|line| line.contains('\u{a0}')) {
            let help = "there is a no-break space (U+00A0) near here; type a plain space";
            diagnostic = diagnostic.with_help(help);
        } else if nearby().any(is_cut_short) {
            diagnostic = diagnostic.with_help(super::COMMENT_HELP);
        } else if error.info().contains("mapping values") {
            let help = "check the indentation, and put text that holds `: ` in quotes";
            diagnostic = diagnostic.with_help(help);
        }
        self.reader
            .give_up(Place::at(line as u32, column as u32), diagnostic)
    }

    fn node(&mut self, event: Event<'t>, place: Place, depth: usize) -> Option<Node> {
        let too_deep = || Diagnostic::error(format!("nested past the limit of {MAX_DEPTH} levels"));
        let (kind, anchor, tag) = match event {
            Event::Alias(anchor) => {
                let Some(node) = self.anchors.get(&anchor).cloned() else {
                    return self
                        .reader
                        .give_up(place, Diagnostic::error("this alias is inside its anchor"));
                };
                if depth + node.height > MAX_DEPTH {
                    return self.reader.give_up(place, too_deep());
                }
                return self.count(node.weight, place).map(|()| node);
            }
            Event::Scalar(text, ScalarStyle::Plain, anchor, tag) => {
                (Kind::Plain(text.into()), anchor, tag)
            }
            Event::Scalar(text, _, anchor, tag) => (Kind::Quoted(text.into()), anchor, tag),
            _ if depth == MAX_DEPTH => return self.reader.give_up(place, too_deep()),
            Event::SequenceStart(anchor, tag) => {
                (Kind::List(self.rest(depth)?.into()), anchor, tag)
            }
            Event::MappingStart(anchor, tag) => {
                let children = self.rest(depth)?;
                (self.mapping(children), anchor, tag)
            }
            _ => {
                return self
                    .reader
                    .give_up(place, Diagnostic::error("a value is expected here"));
            }
        };
        let node = Node::new(kind, place);
        if tag.is_some() {
            let help = "to make a value text, put it in quotes";
            (self.reader).advise::<()>(&node, "YAML tags, such as `!!str`, are not read", help);
        }
        self.count(node.text().map_or(1, |_| node.weight), place)?;
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Some(node)
    }

    fn count(&mut self, weight: usize, place: Place) -> Option<()> {
        self.weight += weight;
        if self.weight > MAX_VALUES {
            return self.too_many_values(place);
        }
        Some(())
    }

    /// The values up to the end of the list or mapping that has begun.
    fn rest(&mut self, depth: usize) -> Option<Vec<Node>> {
        let mut children = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd | Event::MappingEnd, _) => return Some(children),
                (event, place) => children.push(self.node(event, place, depth + 1)?),
            }
        }
    }

    fn mapping(&self, children: Vec<Node>) -> Kind {
        let mut names = HashSet::new();
        let mut pairs = Vec::new();
        for [key, value] in children.as_chunks().0 {
            match key.text() {
                None => self.reader.error(key, "a member's name must be text"),
                Some("<<") if matches!(key.kind, Kind::Plain(_)) => {
                    let message = "merging with `<<` is not read; write the members out";
                    self.reader.error(key, message);
                }
                Some(name) if !names.insert(name) => {
                    let message = format!("{} appears twice in one mapping", shown(name));
                    self.reader.error(key, message);
                }
                Some(_) if value.is_blank() => {
                    pairs.push((key.clone(), Node::new(value.kind.clone(), key.place)));
                }
                Some(_) => {
                    let mut value = value.clone();
                    value.name_start = Some(key.place.start);
                    pairs.push((key.clone(), value));
                }
            }
        }
        Kind::Map(pairs.into())
    }
}
