//! The Rust files of a zome, taken together.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use crate::outline::{Function, Outline, Phrase, Words};
use crate::refusal::Refusal;

/// The Rust files of a zome. A function is known by its name alone, whatever its module.
#[derive(Debug, Default)]
pub struct Source {
    /// In the order given.
    pub files: Vec<SourceFile>,
}

/// One Rust file.
#[derive(Debug)]
pub struct SourceFile {
    /// Where it is.
    pub path: PathBuf,
    /// What it says.
    pub text: String,
    outline: Outline,
}

impl SourceFile {
    /// A text that is not Rust has no functions.
    pub fn new(path: PathBuf, text: String) -> Self {
        let outline = Outline::of(&text);
        Self {
            path,
            text,
            outline,
        }
    }

    /// The lines that a test can reach: those of functions, but for the ones that only close them.
    pub fn lines_of_code(&self) -> BTreeSet<u32> {
        let says_something =
            |text: &str| text.contains(|it: char| it.is_alphanumeric() || it == '?');
        let lines = Vec::from_iter(self.text.lines());
        let numbers = self
            .outline
            .functions
            .iter()
            .flat_map(|it| it.lines.clone());
        numbers
            .filter(|it| {
                lines
                    .get(*it as usize - 1)
                    .is_some_and(|it| says_something(it))
            })
            .collect()
    }
}

impl Source {
    /// Of those files that can be read.
    pub fn read(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let read = |path: PathBuf| {
            std::fs::read_to_string(&path)
                .ok()
                .map(|it| SourceFile::new(path, it))
        };
        Self {
            files: paths.into_iter().filter_map(read).collect(),
        }
    }

    /// The variants of its one `#[hdk_link_types]` enum that has `count`.
    pub fn link_types(&self, count: usize) -> Option<&[String]> {
        let all = self.files.iter().flat_map(|it| &it.outline.link_types);
        let mut found = BTreeSet::from_iter(all.filter(|it| it.len() == count));
        found
            .pop_first()
            .filter(|_| found.is_empty())
            .map(Vec::as_slice)
    }

    /// Every text that is written in it.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.files
            .iter()
            .flat_map(|it| &it.outline.texts)
            .map(String::as_str)
    }

    /// The file and the line of each expression that has `name`, in `function` or in what that calls.
    /// The nearest come first.
    pub fn mentions(&self, function: &str, name: &str) -> Vec<(&SourceFile, u32)> {
        let reached = self.reached_from(&[function]).into_iter();
        let each = reached.flat_map(|(file, it)| it.mentions.iter().map(move |it| (file, it)));
        let each = each.filter(|it| it.1.0 == name);
        let mut found = Vec::from_iter(each.map(|(file, it)| (file, it.1)));
        found.dedup();
        found
            .into_iter()
            .map(|(file, line)| (&self.files[file], line))
            .collect()
    }

    /// Those of `validate`, of `genesis_self_check`, and of all that they call, by file and line.
    ///
    /// A text counts if it stands in `Invalid(..)`, or else if it has several words: a helper such as
    /// `require(holds, "a title is never empty")` is how many zomes refuse.
    pub fn refusals(&self) -> Vec<Refusal> {
        let constants = self.files.iter().flat_map(|it| &it.outline.constants);
        let constants = HashMap::<_, _>::from_iter(constants.map(|(name, text)| (name, text)));
        let words_of = |phrase: &Phrase| {
            let text = match &phrase.words {
                Words::Text(text) => text,
                Words::Constant(name) => constants.get(name)?,
                Words::Computed { .. } => return None,
            };
            (phrase.is_direct || text.trim().contains(' ')).then(|| text.clone())
        };
        let reached = self
            .reached_from(&["validate", "genesis_self_check"])
            .into_iter();
        let phrases = Vec::from_iter(
            reached.flat_map(|(file, it)| it.phrases.iter().map(move |it| (file, it))),
        );
        let has_helpers = phrases
            .iter()
            .any(|it| !it.1.is_direct && words_of(it.1).is_some());
        let mut refusals = Vec::from_iter(phrases.into_iter().filter_map(|(file, phrase)| {
            let words = match phrase.words {
                Words::Computed { is_passed_on } if is_passed_on && has_helpers => return None,
                Words::Computed { .. } => None,
                Words::Text(_) | Words::Constant(_) => Some(words_of(phrase)?),
            };
            Some(Refusal {
                file,
                line: phrase.line,
                words,
                extent: phrase.extent.clone(),
            })
        }));
        refusals.sort_by_key(|it| (it.file, it.line));
        refusals
    }

    /// The functions of these names, then those that they mention, and so on, each with its file.
    fn reached_from(&self, names: &[&str]) -> Vec<(usize, &Function)> {
        let mut unreached: HashMap<&str, Vec<_>> = HashMap::new();
        for (number, file) in self.files.iter().enumerate() {
            for function in &file.outline.functions {
                unreached
                    .entry(&function.name)
                    .or_default()
                    .push((number, function));
            }
        }
        let mut take = |name: &str| unreached.remove(name).unwrap_or_default();
        let (mut reached, mut next) = (Vec::from_iter(names.iter().flat_map(|it| take(it))), 0);
        while let Some((_, function)) = reached.get(next).copied() {
            reached.extend(function.mentions.iter().flat_map(|it| take(&it.0)));
            next += 1;
        }
        reached
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ZOME: &str = r#"const TOO_LONG: &str = "a title is too long";
#[hdk_link_types]
enum LinkTypes { AllPosts, Likes }
/// A comment is no reason.
fn validate(op: Op) -> Result {
    debug!("now validating {op:?}");
    if op.kind == "not this" { return Ok(ValidateCallbackResult::Invalid("no".into())); }
    let entry = op.entry().expect("nor this one").ok_or(wasm_error!("it has no entry"))?;
    match check(entry) {
        Some(rule) => Invalid(rule.into()),
        None if op.is_old() => Invalid(format!("{} is {age} days old", "not this either")),
        None => Invalid(describe(op)),
    }
}
fn check(entry: Entry) -> Option<&'static str> {
    unless(entry.fits(), TOO_LONG)
}
fn list() { helper(); Err("only a coordinator says this") }
fn helper() { get_links(LinkTypes::Likes) }
#[cfg(test)]
mod tests { fn check() { "only a test says this"; } }
"#;

    fn source() -> Source {
        Source {
            files: vec![SourceFile::new("lib.rs".into(), ZOME.into())],
        }
    }

    #[test]
    fn refusals_are_the_reasons_that_validation_can_reach() {
        let refusals = source().refusals();
        let found = Vec::from_iter(refusals.iter().map(|it| (it.line, it.words.as_deref())));
        let expected = [
            (7, Some("no")),
            (8, Some("it has no entry")),
            (11, Some("{} is {age} days old")),
            (12, None),
            (16, Some("a title is too long")),
        ];
        assert_eq!(found, expected);
        assert!(refusals[0].has_position(7, 50) && !refusals[0].has_position(7, 8));
        assert!(refusals[2].can_say("a post is 3 days old"));
        assert!(!refusals[2].can_say("a post is 3 weeks old"));
    }

    #[test]
    fn names_are_found_through_calls_and_lines_within_functions() {
        let source = source();
        assert_eq!(source.mentions("list", "Likes")[0].1, 19);
        assert!(source.mentions("validate", "Likes").is_empty());
        assert_eq!(source.link_types(2).unwrap(), ["AllPosts", "Likes"]);
        assert_eq!(source.link_types(3), None);
        let lines = Vec::from_iter(source.files[0].lines_of_code());
        assert_eq!(lines, [5, 6, 7, 8, 9, 10, 11, 12, 15, 16, 18, 19]);
        assert!(
            SourceFile::new("a.rs".into(), "fn (".into())
                .lines_of_code()
                .is_empty()
        );
    }
}
