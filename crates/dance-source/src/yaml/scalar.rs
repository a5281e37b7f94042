//! What unquoted text means. Whatever YAML's versions disagree on is refused.

use super::{COMMENT_HELP, Kind, Node, Reader, shown};
use crate::Diagnostic;

/// A value that is neither a list nor a mapping.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar<'a> {
    /// No value.
    Null,
    /// `true` or `false`.
    Boolean(bool),
    /// A whole number.
    Integer(i128),
    /// A floating-point number.
    Float(f64),
    /// Any other text.
    Text(&'a str),
}

impl<'a> Scalar<'a> {
    /// The meaning of unquoted `text`, or else what it might mean besides text.
    pub fn of_plain(text: &'a str) -> Result<Self, &'static str> {
        match text {
            "null" | "~" => return Ok(Self::Null),
            "true" | "True" | "TRUE" => return Ok(Self::Boolean(true)),
            "false" | "False" | "FALSE" => return Ok(Self::Boolean(false)),
            _ => {}
        }
        let is_any = |words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(text));
        if is_any(&["yes", "no", "on", "off", "true", "false"]) {
            return Err("a boolean, which is written `true` or `false`");
        }
        if is_any(&["null"]) {
            return Err("no value, which is written `null`");
        }
        let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
        let is_number = digits.starts_with(|c: char| c.is_ascii_digit() || c == '.')
            && digits.replace('_', "").parse::<f64>().is_ok();
        let in_base = |prefix, base| {
            let rest = digits.strip_prefix(prefix);
            rest.is_some_and(|it: &str| !it.is_empty() && it.chars().all(|c| c.is_digit(base)))
        };
        let is_odd = in_base("0x", 16) || in_base("0o", 8) || in_base("0b", 2);
        if !is_number && !is_odd && !is_any(&[".inf", "-.inf", "+.inf", ".nan"]) {
            return Ok(Self::Text(text));
        }
        match (text.parse::<i128>(), text.parse::<f64>()) {
            (Ok(number), _) if number.to_string() == text => Ok(Self::Integer(number)),
            (_, Ok(number)) if number.is_finite() && text.contains(['.', 'e', 'E']) => {
                Ok(Self::Float(number))
            }
            _ => Err("a number, which is written in plain decimal digits, such as `7`"),
        }
    }
}

impl Reader<'_> {
    /// A value whose kind the author chooses.
    pub fn scalar<'n>(&self, node: &'n Node) -> Option<Scalar<'n>> {
        match &node.kind {
            Kind::Quoted(text) => Some(Scalar::Text(text)),
            Kind::Plain(text) if !text.is_empty() => match Scalar::of_plain(text) {
                Ok(scalar) => Some(scalar),
                Err(other) => self.advise(
                    node,
                    format!("{} could be text or {other}", shown(text)),
                    "if it is text, put it in quotes",
                ),
            },
            _ => self.expected(node, "a single value"),
        }
    }

    /// Text as written. Only text makes sense here, so `007` and `no` need no quotes.
    pub fn text<'n>(&self, node: &'n Node) -> Option<&'n str> {
        let text = node.text().filter(|_| !node.is_blank() && !node.is_null());
        text.or_else(|| self.expected(node, "text"))
    }

    /// Text that is more than spaces.
    pub fn name<'n>(&self, node: &'n Node) -> Option<&'n str> {
        let text = Some(self.text(node)?).filter(|it| !it.trim().is_empty());
        text.or_else(|| self.refuse(node, "this may not be blank"))
    }

    /// `true` or `false`.
    pub fn boolean(&self, node: &Node) -> Option<bool> {
        match node.text().map(Scalar::of_plain) {
            Some(Ok(Scalar::Boolean(truth))) => Some(truth),
            _ => self.expected(node, "`true` or `false`"),
        }
    }

    /// A whole number, from 0.
    pub fn count<T: TryFrom<i128>>(&self, node: &Node) -> Option<T> {
        let number = match node.text().map(Scalar::of_plain) {
            Some(Ok(Scalar::Integer(number @ 0..))) => T::try_from(number).ok(),
            _ => None,
        };
        number.or_else(|| self.expected(node, "a whole number, from 0"))
    }

    /// The one of `choices` that the node names.
    pub fn choice<'c, T>(
        &self,
        node: &Node,
        what: &str,
        choices: impl IntoIterator<Item = (&'c str, T)> + Clone,
    ) -> Option<T> {
        let word = self.text(node)?;
        let found = choices.clone().into_iter().find(|it| it.0 == word);
        if found.is_none() {
            let names: Vec<_> = choices.into_iter().map(|it| it.0).collect();
            self.unknown(node, what, &names);
        }
        found.map(|it| it.1)
    }

    /// Reports a word that is none of `names`, with the nearest of them, or else all.
    pub fn unknown(&self, node: &Node, what: &str, names: &[&str]) {
        let word = node.text().unwrap_or_default();
        let error = Diagnostic::error(format!("unknown {what} {}", shown(word)));
        self.report_with(node.place, error, |error| {
            match self.suggest(word, names.iter().copied()) {
                None => error.with_help(format!("use one of: {}", names.join(", "))),
                nearest => error.with_suggestion(nearest),
            }
        });
    }

    fn why_blank(&self, node: &Node) -> Option<&'static str> {
        let start = self.source.offset(node.place.start.0 as usize, 1);
        let line = self.text.get(start..)?.lines().next()?;
        if line.contains('#') {
            return Some(COMMENT_HELP);
        }
        (line.contains('{') && line.contains(','))
            .then_some("put text that holds a comma in quotes")
    }

    /// Reports that the node is not `what` was expected, and gives `None`.
    pub fn expected<T>(&self, node: &Node, what: &str) -> Option<T> {
        let (found, help) = match &node.kind {
            _ if node.is_blank() => ("nothing".to_owned(), self.why_blank(node)),
            _ if node.is_null() => ("null".to_owned(), Some("if it is text, put it in quotes")),
            Kind::Plain(text) | Kind::Quoted(text) => (shown(text), None),
            Kind::List(_) => ("a list".to_owned(), None),
            Kind::Map(_) => (
                "a mapping".to_owned(),
                Some("check the indentation, and put text that holds `: ` in quotes"),
            ),
        };
        let mut error = Diagnostic::error(format!("expected {what}, found {found}"));
        error.help = help.map(str::to_owned);
        self.report(node.place, error);
        None
    }
}
