//! Mappings, and their fields by name.

use super::{Kind, Node, Reader};
use crate::suggest;

/// A mapping whose unknown fields have been reported.
pub struct Fields<'a> {
    reader: &'a Reader<'a>,
    node: &'a Node,
    pairs: &'a [(Node, Node)],
}

impl Reader<'_> {
    /// The members of a mapping whose names are the author's. Null has none.
    pub fn pairs<'n>(&self, node: &'n Node) -> &'n [(Node, Node)] {
        match &node.kind {
            Kind::Map(pairs) => pairs,
            _ if node.is_null() => &[],
            _ => (self.expected(node, "a mapping, such as `{name: value}`")).unwrap_or_default(),
        }
    }

    /// A mapping that may have only these fields.
    pub fn fields<'a>(&'a self, node: &'a Node, names: &[&str]) -> Option<Fields<'a>> {
        let Kind::Map(pairs) = &node.kind else {
            return self.expected(node, &format!("a mapping of {}", names.join(", ")));
        };
        for (key, _) in pairs.iter() {
            if !key.text().is_some_and(|it| names.contains(&it)) {
                self.unknown(key, "field", names);
            }
        }
        Some(Fields {
            reader: self,
            node,
            pairs,
        })
    }

    /// The top of a file in format version 1. Another version is not read any further.
    pub fn versioned<'a>(&'a self, root: &'a Node, names: &[&str]) -> Option<Fields<'a>> {
        if let Kind::Map(pairs) = &root.kind
            && let Some((_, version)) = pairs.iter().find(|it| it.0.text() == Some("version"))
            && let version_number @ (0 | 2..) = self.count::<u64>(version).unwrap_or(1)
        {
            let message = format!("format version {version_number} is not known");
            return self.advise(version, message, "this release reads version 1");
        }
        let fields = self.fields(root, names)?;
        if fields.entry("version").is_none() && !fields.has_misspelt("version") {
            self.advise::<()>(root, "`version` is missing", "begin with `version: 1`");
        }
        Some(fields)
    }
}

impl<'a> Fields<'a> {
    /// No fields, as of a step that is one word.
    pub fn none(reader: &'a Reader<'a>, node: &'a Node) -> Self {
        Self {
            reader,
            node,
            pairs: &[],
        }
    }

    /// Every field's name and value.
    pub fn all(&self) -> &'a [(Node, Node)] {
        self.pairs
    }

    /// The field's name and value, even if that is null.
    pub fn entry(&self, name: &str) -> Option<&'a (Node, Node)> {
        self.pairs.iter().find(|it| it.0.text() == Some(name))
    }

    /// An optional field. Null is the same as leaving it out.
    pub fn get(&self, name: &str) -> Option<&'a Node> {
        self.entry(name).map(|it| &it.1).filter(|it| !it.is_null())
    }

    /// A field that must be written, though it may be null.
    pub fn need(&self, name: &str) -> Option<&'a Node> {
        let value = self.entry(name).map(|it| &it.1);
        if value.is_none() && !self.has_misspelt(name) {
            self.reader.error(self.node, format!("`{name}` is missing"));
        }
        value
    }

    /// An optional field that is text.
    pub fn text(&self, name: &str) -> Option<String> {
        self.reader.text(self.get(name)?).map(str::to_owned)
    }

    /// The items of an optional list.
    pub fn items(&self, name: &str) -> &'a [Node] {
        self.get(name).map_or(&[], Node::items)
    }

    /// The members of an optional mapping.
    pub fn pairs(&self, name: &str) -> &'a [(Node, Node)] {
        self.get(name).map_or(&[], |it| self.reader.pairs(it))
    }

    /// Whether no field but this one is written.
    pub fn is_empty_but(&self, name: &str) -> bool {
        self.pairs.iter().all(|it| it.0.text() == Some(name))
    }

    /// A misspelt field is reported as such, and not again as missing.
    fn has_misspelt(&self, name: &str) -> bool {
        let mut written = self.pairs.iter().filter_map(|it| it.0.text());
        written.any(|word| suggest(word, [name]).is_some())
    }
}
