//! Turns one element of `holons` into a record.

use std::collections::{BTreeMap, HashMap};

use dance_source::{Diagnostic, quoted};
use holons_model::{
    BaseValue, LoadRecord, LoadRelationship, PropertyName, RelationshipName, ToBaseValue,
    ToPropertyName,
};

use super::fields::{Stray, known_fields};
use super::json::{Member, Node, Value};
use super::problem::{Problems, Span};

pub(super) const DESCRIBED_BY: &str = "DescribedBy";

/// A record, and where its parts are written.
#[derive(Default)]
pub(super) struct ParsedHolon {
    pub record: LoadRecord,
    pub key_span: Span,
    pub property_spans: BTreeMap<PropertyName, PropertySpans>,
    /// Where each relationship's name is written.
    pub name_spans: Vec<(String, Span)>,
    /// The unknown fields of the holon, its relationships and their targets.
    pub strays: Vec<Stray>,
    /// One for each target of each of the record's relationships, in their order.
    target_spans: Vec<Span>,
}

pub(super) struct PropertySpans {
    pub name: Span,
    pub value: Span,
}

/// Each spelling's normal form. Normalising is slow, and a load repeats few names many times.
pub(super) type NameCache = HashMap<String, PropertyName>;

impl ParsedHolon {
    /// Reads what it can of `node`, and reports the rest.
    pub fn read(node: &Node<'_>, names: &mut NameCache, problems: &mut Problems) -> Option<Self> {
        let members = node.object("a holon", problems)?;
        let mut holon = Self::default();
        let fields = &["key", "type", "properties", "relationships"];
        let [key, descriptor, properties, relationships] =
            known_fields(members, fields, &mut holon.strays, problems);

        holon.record.offset = Some(node.span.start as u64);
        if let Some(key) = key.required(node, "this holon has no `key`", problems) {
            holon.record.key = key.text("`key`", problems).unwrap_or_default().to_owned();
            holon.key_span = key.span.clone();
        }
        let properties = properties
            .optional()
            .and_then(|it| it.object("`properties`", problems));
        for member in properties.unwrap_or_default() {
            holon.add_property(member, names, problems);
        }
        holon.drop_key_property(problems);
        let entries = relationships
            .optional()
            .and_then(|it| it.list("`relationships`", problems));
        for entry in entries.unwrap_or_default() {
            holon.add_relationship(entry, problems);
        }
        if let Some(descriptor) = descriptor.optional() {
            holon.add_type(descriptor, problems);
        }
        if !holon.record.key.is_empty() {
            problems.blame(node.span.start, &holon.record.key);
        }
        Some(holon)
    }

    /// The keys that the relationship `name` points at.
    pub fn targets<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s str> {
        let entries = self.record.relationships.iter();
        let named = entries.filter(move |entry| entry.name.as_str() == name);
        named.flat_map(|entry| &entry.targets).map(String::as_str)
    }

    /// Every key that the holon refers to, with its place.
    pub fn references(&self) -> impl Iterator<Item = (&str, &Span)> {
        self.links().map(|(_, key, span)| (key, span))
    }

    /// The relationship, the key and the place of every target.
    pub fn links(&self) -> impl Iterator<Item = (&str, &str, &Span)> {
        let entries = self.record.relationships.iter();
        let links = entries.flat_map(|entry| entry.targets.iter().map(|key| (&entry.name, key)));
        (links.zip(&self.target_spans))
            .map(|((name, key), span)| (name.as_str(), key.as_str(), span))
    }

    fn add_property(
        &mut self,
        member: &Member<'_>,
        names: &mut NameCache,
        problems: &mut Problems,
    ) {
        let written = &*member.name;
        let name = names.get(written).cloned().unwrap_or_else(|| {
            let name = written.to_property_name();
            names.insert(written.to_owned(), name.clone());
            name
        });
        if name.as_str().trim().is_empty() {
            return problems.error(&member.name_span, "this property has no name");
        }
        let spans = PropertySpans {
            name: member.name_span.clone(),
            value: member.node.span.clone(),
        };
        if self.property_spans.insert(name.clone(), spans).is_some() {
            let (written, name) = (quoted(written), quoted(name.as_str()));
            let message = format!("{written} is a second spelling of the property {name}");
            return problems.error(&member.name_span, message);
        }
        if let Some(value) = property_value(member, problems) {
            self.record.properties.insert(name, value);
        }
    }

    /// The key travels apart from the properties, which may only repeat it.
    fn drop_key_property(&mut self, problems: &mut Problems) {
        if let Some(value) = self.record.properties.remove("Key")
            && value.as_str() != Some(&self.record.key)
            && !self.record.key.is_empty()
            && let Some(spans) = self.property_spans.get("Key")
        {
            problems.error(
                &spans.value,
                "the property `Key` differs from the holon's `key`",
            );
        }
    }

    fn add_relationship(&mut self, entry: &Node<'_>, problems: &mut Problems) {
        let Some(members) = entry.object("a relationship", problems) else {
            return;
        };
        let [name, target] = known_fields(members, &["name", "target"], &mut self.strays, problems);
        let name = name
            .required(entry, "this relationship has no `name`", problems)
            .and_then(|node| Some((relationship_name(node, problems)?, &node.span)));
        let Some(target) = target.required(entry, "this relationship has no `target`", problems)
        else {
            return;
        };
        let nodes = match &target.value {
            Value::List(nodes) => nodes,
            _ => std::slice::from_ref(target),
        };
        if nodes.is_empty() {
            let diagnostic = Diagnostic::error("`target` is an empty array");
            problems.push(
                &target.span,
                diagnostic.with_help("leave out a relationship that has no targets"),
            );
        }
        let targets = nodes
            .iter()
            .filter_map(|node| reference(node, "a target", &mut self.strays, problems))
            .collect();
        if let Some((name, span)) = name {
            self.name_spans.push((name.to_owned(), span.clone()));
            self.push_edges(name, targets);
        }
    }

    fn add_type(&mut self, node: &Node<'_>, problems: &mut Problems) {
        if matches!(&node.value, Value::String(text) if text.trim().is_empty()) {
            return;
        }
        if let Some(descriptor) = reference(node, "`type`", &mut self.strays, problems)
            && !self.targets(DESCRIBED_BY).any(|key| key == descriptor.0)
        {
            self.record.relationships.insert(
                0,
                LoadRelationship {
                    name: RelationshipName(DESCRIBED_BY.into()),
                    targets: vec![descriptor.0],
                },
            );
            self.target_spans.insert(0, descriptor.1);
        }
    }

    fn push_edges(&mut self, name: &str, targets: Vec<(String, Span)>) {
        let (targets, spans): (_, Vec<_>) = targets.into_iter().unzip();
        let name = RelationshipName(name.into());
        self.record
            .relationships
            .push(LoadRelationship { name, targets });
        self.target_spans.extend(spans);
    }
}

fn property_value(member: &Member<'_>, problems: &mut Problems) -> Option<BaseValue> {
    let found = match &member.node.value {
        Value::Null => return None,
        Value::Bool(truth) => return Some(truth.to_base_value()),
        Value::String(text) => return Some((&**text).to_base_value()),
        Value::Number(digits) => match digits.parse::<i64>() {
            Ok(number) => return Some(number.to_base_value()),
            Err(_) if digits.contains(['.', 'e', 'E']) => "a float",
            Err(_) => "an integer too large for 64 bits",
        },
        other => other.kind(),
    };
    let diagnostic = Diagnostic::error(format!("the property {} is {found}", quoted(&member.name)));
    let help = "a property holds a string, a boolean or a 64-bit integer in plain digits";
    let diagnostic = diagnostic.with_suggestion(whole_part(&member.node.value));
    problems.push(&member.node.span, diagnostic.with_help(help));
    None
}

/// `12` for `12.0`, as spreadsheets export it.
fn whole_part<'a>(value: &Value<'a>) -> Option<&'a str> {
    let Value::Number(digits) = value else {
        return None;
    };
    let (whole, fraction) = digits.split_once('.')?;
    fraction.bytes().all(|digit| digit == b'0').then_some(whole)
}

fn relationship_name<'n>(node: &'n Node<'_>, problems: &mut Problems) -> Option<&'n str> {
    let name = node.text("`name`", problems)?;
    if name == "InverseOf" {
        let diagnostic = Diagnostic::error("`InverseOf` cannot be imported: the commit writes it");
        problems.push(
            &node.span,
            diagnostic.with_help("give the declared relationship a `HasInverse`"),
        );
    }
    Some(name)
}

/// The key in `"key"`, `"#key"` or `{"$ref": "key"}`.
fn reference(
    node: &Node<'_>,
    what: &str,
    strays: &mut Vec<Stray>,
    problems: &mut Problems,
) -> Option<(String, Span)> {
    let node = match &node.value {
        Value::Object(members) => {
            let [key] = known_fields(members, &["$ref"], strays, problems);
            let complaint = "this object has no `$ref`; a holon is named by its key, not embedded";
            key.required(node, complaint, problems)?
        }
        _ => node,
    };
    let written = node.text(what, problems)?;
    let key = written.strip_prefix('#').unwrap_or(written);
    if key.trim().is_empty() {
        problems.error(&node.span, format!("{what} is blank"));
    } else if written.starts_with("id:") {
        problems.error(
            &node.span,
            format!("{what} names a holon by `id:`; use its key"),
        );
    }
    Some((key.to_owned(), node.span.clone()))
}
