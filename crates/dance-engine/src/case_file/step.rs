//! A step as it is written: one word, what follows it, and the fields beside it.

use dance_source::yaml::{Fields, Kind, Node, Reader};

/// Each word of a subject, with the fields that may stand beside it.
pub type Words = &'static [Word];
/// One word, with its fields.
pub type Word = (&'static str, &'static [&'static str]);

/// One step of a case file, before a subject gives it a meaning.
pub struct Step<'a> {
    /// Which step it is, as in `call`.
    pub word: &'a str,
    /// Where that word stands.
    pub key: &'a Node,
    /// What follows the word. It is blank if the word stands alone.
    pub subject: Node,
    /// The fields beside the word.
    pub fields: Fields<'a>,
}

type Member<'a> = (&'a Node, Option<&'a Node>);

impl<'a> Step<'a> {
    /// Finds the one word among a step's members, wherever it stands.
    pub fn recognise(reader: &'a Reader<'a>, node: &'a Node, words: &[Word]) -> Option<Self> {
        let members: Vec<Member<'_>> = match &node.kind {
            Kind::Map(pairs) if !pairs.is_empty() => pairs
                .iter()
                .map(|(key, value)| (key, Some(value)))
                .collect(),
            Kind::Plain(_) | Kind::Quoted(_) if !node.is_blank() => vec![(node, None)],
            Kind::Map(_) | Kind::Plain(_) | Kind::Quoted(_) | Kind::List(_) => {
                return reader.expected(node, "a step");
            }
        };
        let mut known = members.iter().filter_map(|(key, value)| {
            let entry = words.iter().find(|it| Some(it.0) == key.text())?;
            Some((entry, *key, *value))
        });
        let Some(((word, names), key, subject)) = known.next() else {
            report_unknown(reader, &members, words);
            return None;
        };
        if let Some(((second, _), key, _)) = known.next() {
            let message = format!("`{word}` and `{second}` are two steps");
            return reader.advise(key, message, "begin each step with `- `");
        }
        Some(Self {
            word,
            key,
            fields: match subject {
                Some(_) => reader.fields(node, &[&[*word], *names].concat())?,
                None => Fields::none(reader, node),
            },
            subject: subject.cloned().unwrap_or_else(|| Node::blank(key.place)),
        })
    }

    /// Gives `step` if the word stands alone, as it must.
    pub fn without_value<T>(&self, reader: &Reader<'_>, step: T) -> Option<T> {
        match self.subject.is_blank() || self.subject.is_null() {
            true => Some(step),
            false => reader.refuse(&self.subject, format!("`{}` takes no value", self.word)),
        }
    }

    /// The values of a step that cannot be read. Any of them may be a name that it gives.
    pub fn texts(node: &Node) -> Vec<&str> {
        match &node.kind {
            Kind::Map(pairs) => pairs.iter().filter_map(|it| it.1.text()).collect(),
            Kind::Plain(_) | Kind::Quoted(_) | Kind::List(_) => Vec::new(),
        }
    }
}

fn report_unknown(reader: &Reader<'_>, members: &[Member<'_>], words: &[Word]) {
    let is_field = |text| words.iter().any(|it| it.1.contains(&text));
    let words: Vec<_> = words.iter().map(|it| it.0).collect();
    let nearest = |text| reader.suggest(text, words.iter().copied());
    let is_near = |text| members.len() > 1 && !is_field(text) && nearest(text).is_some();
    let near = members.iter().find(|it| it.0.text().is_some_and(is_near));
    let (key, _) = near.unwrap_or(&members[0]);
    match key.text() {
        Some(text) if is_field(text) => {
            let message = format!("`{text}` is a field of a step, and there is no step here");
            let help = "if it belongs to the step above, take its `-` away";
            reader.advise::<()>(key, message, help);
        }
        _ => reader.unknown(key, "step", &words),
    }
}
