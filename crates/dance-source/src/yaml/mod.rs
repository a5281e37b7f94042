//! Reads YAML with its lines and columns, and says everything that is wrong with it at once.

mod bounded;
mod fields;
mod scalar;
mod tree;
mod write;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::hash::BuildHasher;
use std::path::Path;

pub use fields::Fields;
pub use scalar::Scalar;
pub use tree::{Kind, MAX_VALUES, Node, Place};
pub use write::{list, mapping, quote};

use crate::{Diagnostic, Origin, SourceText, suggest};

const COMMENT_HELP: &str = "a `#` starts a comment, unless it is in quotes";
/// Further errors are only counted.
const MAX_ERRORS: usize = 1000;
/// Each suggestion reads every name, so past this many comparisons errors come without one.
const MAX_COMPARISONS: usize = 100_000;

/// One file, and the errors found in it so far. A method that gives `None` has reported why.
pub struct Reader<'a> {
    name: &'a str,
    text: &'a str,
    source: SourceText<'a>,
    errors: RefCell<Vec<Diagnostic>>,
    /// Shared set-up and the steps of a table are read many times, and reported once. This holds
    /// a hash of each error's place and message.
    reported: RefCell<HashSet<u64>>,
    faults: Cell<usize>,
    comparisons: Cell<usize>,
}

/// Reads the one document of a file through `read`. Any error reported on the way fails it.
pub fn read_file<T>(
    path: &Path,
    read: impl FnOnce(&Reader<'_>, &Node) -> Option<T>,
) -> Result<T, Vec<Diagnostic>> {
    let name = path.to_string_lossy();
    if path.is_dir() {
        let error = Diagnostic::error("this is a folder, where a YAML file is expected");
        return Err(vec![error.in_file(&name)]);
    }
    let text = crate::read_text_file(path).map_err(|error| vec![error.diagnostic()])?;
    read_text(&name, &text, read)
}

/// As [`read_file`], for the `text` of a file called `name`.
pub fn read_text<T>(
    name: &str,
    text: &str,
    read: impl FnOnce(&Reader<'_>, &Node) -> Option<T>,
) -> Result<T, Vec<Diagnostic>> {
    let reader = Reader {
        name,
        text,
        source: SourceText::new(name, text),
        errors: RefCell::default(),
        reported: RefCell::default(),
        faults: Cell::default(),
        comparisons: Cell::default(),
    };
    let result = tree::parse(&reader, text).and_then(|root| read(&reader, &root));
    let mut errors = reader.errors.into_inner();
    errors.sort_by_key(|error| (error.line, error.column));
    let unlisted = reader
        .reported
        .into_inner()
        .len()
        .saturating_sub(MAX_ERRORS);
    errors.extend((unlisted > 0).then(|| Diagnostic::for_unlisted(unlisted).in_file(name)));
    match result {
        Some(result) if errors.is_empty() => Ok(result),
        _ => Err(errors),
    }
}

impl Reader<'_> {
    /// Where the node starts.
    pub fn origin(&self, node: &Node) -> Origin {
        Origin::new(self.name, node.place.start.0, node.place.start.1)
    }

    /// A path that the file names, which starts at the file's folder. `\` separates as `/` does.
    pub fn path(&self, node: &Node) -> Option<std::path::PathBuf> {
        let folder = Path::new(self.name).parent().unwrap_or(Path::new(""));
        Some(folder.join(self.name(node)?.replace('\\', "/")))
    }

    /// The diagnostic at this place, not yet reported.
    pub fn placed(&self, place: Place, diagnostic: Diagnostic) -> Diagnostic {
        let byte = |(line, column): (u32, u32)| self.source.offset(line as usize, column as usize);
        diagnostic.at(&self.source, byte(place.start)..byte(place.end))
    }

    /// Reports an error at this place, unless it has been reported there before.
    pub fn report(&self, place: Place, diagnostic: Diagnostic) {
        self.report_with(place, diagnostic, |it| it);
    }

    /// Reports an error whose advice is costly: `advise` runs only if the error is listed.
    pub fn report_with(
        &self,
        place: Place,
        diagnostic: Diagnostic,
        advise: impl FnOnce(Diagnostic) -> Diagnostic,
    ) {
        self.faults.set(self.faults() + 1);
        let mut reported = self.reported.borrow_mut();
        let hash = reported.hasher().hash_one((place, &diagnostic.message));
        if reported.insert(hash) && reported.len() <= MAX_ERRORS {
            let diagnostic = self.placed(place, advise(diagnostic));
            self.errors.borrow_mut().push(diagnostic);
        }
    }

    /// Reports why the rest of the file is not read, however many errors came before.
    pub fn give_up<T>(&self, place: Place, mut diagnostic: Diagnostic) -> Option<T> {
        if self.reported.borrow().len() < MAX_ERRORS {
            self.report(place, diagnostic);
        } else {
            diagnostic.unlisted = Some(0);
            self.errors
                .borrow_mut()
                .push(self.placed(place, diagnostic));
        }
        None
    }

    /// What `word` probably meant, for as long as the file's share of comparisons lasts.
    pub fn suggest<'n>(
        &self,
        word: &str,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Option<&'n str> {
        let count = |_: &&str| self.comparisons.update(|count| count + 1);
        let is_affordable = self.comparisons.get() < MAX_COMPARISONS;
        is_affordable.then(|| suggest(word, names.into_iter().inspect(count)))?
    }

    /// Reports an error at the node.
    pub fn error(&self, node: &Node, message: impl Into<String>) {
        self.report(node.place, Diagnostic::error(message));
    }

    /// Reports an error at the node, and gives `None`.
    pub fn refuse<T>(&self, node: &Node, message: impl Into<String>) -> Option<T> {
        self.error(node, message);
        None
    }

    /// As [`refuse`](Self::refuse), with advice.
    pub fn advise<T>(
        &self,
        node: &Node,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.report(node.place, Diagnostic::error(message).with_help(help));
        None
    }

    /// How often something has been found wrong, repeats included.
    pub fn faults(&self) -> usize {
        self.faults.get()
    }
}

/// A user's text, cut to a length that suits a message.
pub fn shown(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
