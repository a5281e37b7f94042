//! Property values, names and other single values of a step.

use std::collections::HashSet;

use dance_source::yaml::{Kind, Node, Reader, Scalar, shown};
use holons_model::{
    BaseValue, HolonErrorKind, MapBytes, MapEnumValue, PropertyName, RelationshipName, ToBaseValue,
    ToPropertyName,
};

use super::vocabulary::VERBATIM;

/// Reads the values and names of holons.
pub(super) trait ReadHolons {
    /// A property's value, or its absence.
    fn value(&self, node: &Node) -> Option<Option<BaseValue>>;
    fn tagged_value(&self, node: &Node) -> Option<BaseValue>;
    fn bytes(&self, node: &Node) -> Option<Vec<u8>>;
    fn property(&self, node: &Node) -> Option<PropertyName>;
    fn relationship(&self, node: &Node) -> Option<RelationshipName>;
    /// The members of a mapping by property name, each with the node of its name.
    fn by_property<'n>(&self, pairs: &'n [(Node, Node)])
    -> Vec<(PropertyName, &'n Node, &'n Node)>;
    fn by_relationship<'n>(
        &self,
        pairs: &'n [(Node, Node)],
    ) -> impl Iterator<Item = (RelationshipName, &'n Node, &'n Node)>;
    fn error_kind(&self, node: &Node) -> Option<HolonErrorKind>;
    fn texts(&self, nodes: &[Node]) -> Vec<String>;
}

impl ReadHolons for Reader<'_> {
    fn value(&self, node: &Node) -> Option<Option<BaseValue>> {
        if let Kind::Map(_) = node.kind {
            return self.tagged_value(node).map(Some);
        }
        let as_text = "if it is text, put it in quotes";
        let value = match self.scalar(node)? {
            Scalar::Null => return Some(None),
            Scalar::Text(text) => text.to_base_value(),
            Scalar::Boolean(truth) => truth.to_base_value(),
            Scalar::Integer(number) => match i64::try_from(number) {
                Ok(number) => number.to_base_value(),
                Err(_) => return self.advise(node, "this does not fit in 64 bits", as_text),
            },
            Scalar::Float(_) => {
                let text = shown(node.text().unwrap_or_default());
                let message = format!("{text} is a float, and a property holds only whole numbers");
                return self.advise(node, message, as_text);
            }
        };
        Some(Some(value))
    }

    fn tagged_value(&self, node: &Node) -> Option<BaseValue> {
        match self.pairs(node) {
            [(tag, variant)] if tag.text() == Some("enum") => {
                Some(MapEnumValue(self.text(variant)?.into()).to_base_value())
            }
            [(tag, digits)] if tag.text() == Some("bytes") => {
                Some(MapBytes(self.bytes(digits)?).to_base_value())
            }
            _ => self.expected(node, "a value, `{enum: Variant}` or `{bytes: 00ff}`"),
        }
    }

    fn bytes(&self, node: &Node) -> Option<Vec<u8>> {
        let digits: Vec<_> = (self.text(node)?.chars())
            .filter(|it| !it.is_whitespace())
            .map(|it| it.to_digit(16))
            .collect();
        let bytes = digits.chunks(2).map(|pair| match *pair {
            [Some(high), Some(low)] => Some((high * 16 + low) as u8),
            _ => None,
        });
        let bytes: Option<_> = bytes.collect();
        bytes.or_else(|| self.expected(node, "two hexadecimal digits for each byte"))
    }

    fn property(&self, node: &Node) -> Option<PropertyName> {
        let text = self.name(node)?;
        if let Some(exact) = text.strip_prefix(VERBATIM) {
            return Some(PropertyName(exact.into()));
        }
        // `{Title:Emma}` is one name with no value.
        let name = text.to_property_name();
        if name.as_str().is_empty() || text.contains(':') {
            let message = format!("{} is not a name", shown(text));
            return self.advise(node, message, "a space must follow the `:` after a name");
        }
        Some(name)
    }

    fn relationship(&self, node: &Node) -> Option<RelationshipName> {
        self.property(node).map(|name| RelationshipName(name.0))
    }

    fn by_property<'n>(
        &self,
        pairs: &'n [(Node, Node)],
    ) -> Vec<(PropertyName, &'n Node, &'n Node)> {
        let mut seen = HashSet::new();
        let member = |(key, value): &'n (Node, Node)| {
            let name = self.property(key)?;
            if !seen.insert(name.clone()) {
                let message = format!("this is a second spelling of {}", shown(name.as_str()));
                return self.refuse(key, message);
            }
            Some((name, key, value))
        };
        pairs.iter().filter_map(member).collect()
    }

    fn by_relationship<'n>(
        &self,
        pairs: &'n [(Node, Node)],
    ) -> impl Iterator<Item = (RelationshipName, &'n Node, &'n Node)> {
        let members = self.by_property(pairs).into_iter();
        members.map(|(name, key, value)| (RelationshipName(name.0), key, value))
    }

    fn error_kind(&self, node: &Node) -> Option<HolonErrorKind> {
        let kinds = HolonErrorKind::ALL.iter().map(|it| (it.as_str(), *it));
        self.choice(node, "kind of error", kinds)
    }

    fn texts(&self, nodes: &[Node]) -> Vec<String> {
        let texts = nodes.iter().filter_map(|it| self.text(it));
        texts.map(str::to_owned).collect()
    }
}
