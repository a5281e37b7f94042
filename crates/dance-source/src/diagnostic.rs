//! An error or warning about a place in a user's file.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use crate::{SourceText, with_symbols};

const ERRORS_SHOWN: usize = 100;
const MAX_QUOTED_CHARS: usize = 256;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DiagnosticLevel {
    /// The file cannot be used.
    Error,
    /// The file can be used, but probably does not say what its author meant.
    Warning,
    /// Nothing is wrong that we know of, but the author should be told. It fails no run.
    Note,
}

/// An error or warning about a place in a user's file. It prints as a compiler's would.
///
/// The fields hold the user's text as it is; printing shows control characters as symbols.
///
/// ```
/// use dance_source::{Diagnostic, SourceText};
///
/// let source = SourceText::new("case.yaml", "steps:\n  - comit\n");
/// let diagnostic = Diagnostic::error("unknown step")
///     .at(&source, 11..16)
///     .with_suggestion(Some("commit"));
/// assert!(diagnostic.to_string().contains("case.yaml:2:5"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// How much it matters.
    pub level: DiagnosticLevel,
    /// What is wrong.
    pub message: String,
    /// The file.
    pub file: Option<String>,
    /// The line, from 1.
    pub line: Option<usize>,
    /// The column in characters, from 1.
    pub column: Option<usize>,
    /// The key of the holon at fault.
    pub key: Option<String>,
    /// The line's text, cut around the place if it is long.
    pub excerpt: Option<String>,
    /// The characters of the excerpt to underline.
    pub highlight: Range<usize>,
    /// What the author probably meant to write at the place.
    pub suggestion: Option<String>,
    /// Advice in words.
    pub help: Option<String>,
    /// Set on the error that closes a list which was cut short: how many errors it stands for, or
    /// zero if the rest was not read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unlisted: Option<usize>,
    /// Whether it names something that the package relies on and that is not evaluated.
    #[serde(skip)]
    pub is_unevaluated: bool,
}

impl Diagnostic {
    /// An error that has no place yet.
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            level: DiagnosticLevel::Error,
            message: message.into(),
            file: None,
            line: None,
            column: None,
            key: None,
            excerpt: None,
            highlight: 0..0,
            suggestion: None,
            help: None,
            unlisted: None,
            is_unevaluated: false,
        }
    }

    /// The error that closes a list, and stands for `count` more that are left out of it.
    pub fn for_unlisted(count: usize) -> Self {
        let verb = if count == 1 { "error is" } else { "errors are" };
        Self {
            unlisted: Some(count),
            ..Self::error(format!(
                "{count} more {verb} not listed; mend the others first"
            ))
        }
    }

    /// A warning that has no place yet.
    pub fn warning(message: impl Into<String>) -> Self {
        Self {
            level: DiagnosticLevel::Warning,
            ..Self::error(message)
        }
    }

    /// A note that has no place yet.
    pub fn note(message: impl Into<String>) -> Self {
        Self {
            level: DiagnosticLevel::Note,
            ..Self::error(message)
        }
    }

    /// Places it at a range of bytes in `source`. A range past the end stands for the end.
    #[must_use]
    pub fn at(self, source: &SourceText<'_>, bytes: Range<usize>) -> Self {
        let position = source.position(bytes.start);
        let (excerpt, highlight) = source.excerpt(bytes);
        Self {
            line: Some(position.line),
            column: Some(position.column),
            excerpt: Some(excerpt),
            highlight,
            ..self.in_file(source.name())
        }
    }

    /// Names the file, for a fault that has no one place in it.
    #[must_use]
    pub fn in_file(mut self, file: &str) -> Self {
        self.file = Some(file.to_owned());
        self
    }

    /// Names the holon at fault. A very long key is cut.
    #[must_use]
    pub fn with_key(mut self, key: &str) -> Self {
        self.key = Some(shortened(key));
        self
    }

    /// Sets what the author probably meant, as [`suggest`](crate::suggest()) returns it.
    #[must_use]
    pub fn with_suggestion(mut self, suggestion: Option<&str>) -> Self {
        self.suggestion = suggestion.map(shortened);
        self
    }

    /// Sets the advice.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// The text that `Display` gives, in colour for a terminal.
    pub fn to_styled_string(&self) -> String {
        self.render(Renderer::styled())
    }

    fn render(&self, renderer: Renderer) -> String {
        let level = match self.level {
            DiagnosticLevel::Error => Level::ERROR,
            DiagnosticLevel::Warning => Level::WARNING,
            DiagnosticLevel::Note => Level::NOTE,
        };
        let note = self.key.iter().map(|key| {
            let text = format!("in the holon {}", quoted(key));
            Level::NOTE.message(text)
        });
        let suggestion = self.suggestion.iter();
        let help = suggestion
            .map(|meant| format!("did you mean {}?", quoted(meant)))
            .chain(self.help.as_deref().map(with_symbols))
            .map(|text| Level::HELP.message(text));
        let title = Group::with_title(level.clone().primary_title(with_symbols(&self.message)));
        let notes = note.chain(help);
        // The excerpt is cut already, and the renderer is not to cut it again.
        let renderer = renderer.term_width(1000);
        match self.snippet() {
            None => renderer.render(&[title.elements(self.origin()).elements(notes)]),
            Some(snippet) if self.column == Some(self.highlight.start + 1) => {
                let path = self.file.as_deref().map(with_symbols);
                renderer.render(&[title.element(snippet.path(path)).elements(notes)])
            }
            // A snippet that had the path would count the column within the cut excerpt.
            Some(snippet) => {
                let body = Group::with_level(level).element(snippet).elements(notes);
                let groups = [title.elements(self.origin()), body];
                // Only together do they share a margin, and only apart are they spaced as one.
                let together = renderer.render(&groups);
                let [head, body] = groups.map(|it| renderer.render(&[it]));
                let head = together.split_inclusive('\n').take(head.lines().count());
                String::from_iter(head) + &body
            }
        }
    }

    fn origin(&self) -> Option<Origin<'static>> {
        let origin = Origin::path(with_symbols(self.file.as_deref()?));
        Some(match (self.line, self.column) {
            (Some(line), Some(column)) => origin.line(line).char_column(column),
            (Some(line), None) => origin.line(line),
            _ => origin,
        })
    }

    fn snippet(&self) -> Option<Snippet<'static, Annotation<'static>>> {
        let text = with_symbols(self.excerpt.as_deref()?);
        let byte = |chars| text.char_indices().nth(chars).map_or(text.len(), |it| it.0);
        let start = byte(self.highlight.start);
        let underline = AnnotationKind::Primary.span(start..byte(self.highlight.end).max(start));
        let snippet = Snippet::source(text).line_start(self.line?);
        Some(snippet.annotation(underline))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Renderer::plain()))
    }
}

/// The first hundred diagnostics as text, and a count of the rest.
pub fn render_all(diagnostics: &[Diagnostic]) -> String {
    let (shown, rest) = diagnostics.split_at(diagnostics.len().min(ERRORS_SHOWN));
    let mut blocks: Vec<_> = shown.iter().map(Diagnostic::to_string).collect();
    let more: usize = rest.iter().map(|it| it.unlisted.unwrap_or(1)).sum();
    let is_exact = rest.iter().all(|it| it.unlisted != Some(0));
    let bound = if is_exact { "" } else { "at least " };
    blocks.extend((more > 0).then(|| format!("and {bound}{more} more")));
    blocks.join("\n\n")
}

/// A user's text, fit to stand in a message.
pub fn quoted(text: &str) -> String {
    format!("`{}`", with_symbols(&shortened(text)))
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
