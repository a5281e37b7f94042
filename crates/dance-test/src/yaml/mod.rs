//! Reads YAML with its lines and columns, and says everything that is wrong with it at once.

mod fields;
mod scalar;
mod tree;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::path::Path;

use holons_client::{Diagnostic, SourceText, read_import_files};

pub(crate) use fields::Fields;
pub(crate) use scalar::Scalar;
pub(crate) use tree::{Kind, MAX_VALUES, Node, Place};

use crate::language::Origin;

const COMMENT_HELP: &str = "a `#` starts a comment, unless it is in quotes";
const MAX_ERRORS: usize = 1000;

/// One file, and the errors found in it so far. A method that gives `None` has reported why.
pub(crate) struct Reader<'a> {
    name: &'a str,
    text: &'a str,
    source: SourceText<'a>,
    errors: RefCell<Vec<Diagnostic>>,
    /// Shared set-up and the steps of a table are read many times, and reported once.
    reported: RefCell<HashSet<(Place, String)>>,
    faults: Cell<usize>,
}

/// Reads the one document of a file through `read`. Any error reported on the way fails it.
pub(crate) fn read_file<T>(
    path: &Path,
    read: impl FnOnce(&Reader<'_>, &Node) -> Option<T>,
) -> Result<T, Vec<Diagnostic>> {
    let name = path.to_string_lossy();
    if path.is_dir() {
        let error = Diagnostic::error("this is a folder, where a YAML file is expected");
        return Err(vec![error.in_file(&name)]);
    }
    let files = read_import_files(path).map_err(|error| error.diagnostics())?;
    let text = files.files_to_load.first().map(|it| &*it.raw_contents);
    read_text(&name, text.unwrap_or_default(), read)
}

pub(crate) fn read_text<T>(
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
    };
    let result = tree::parse(&reader, text).and_then(|root| read(&reader, &root));
    let mut errors = reader.errors.into_inner();
    errors.sort_by_key(|error| (error.line, error.column));
    if errors.len() >= MAX_ERRORS {
        let message = format!("reading stopped at the limit of {MAX_ERRORS} errors");
        errors.push(Diagnostic::error(message).in_file(name));
    }
    match result {
        Some(result) if errors.is_empty() => Ok(result),
        _ => Err(errors),
    }
}

impl Reader<'_> {
    pub(crate) fn origin(&self, node: &Node) -> Origin {
        Origin::new(self.name, node.place.start.0, node.place.start.1)
    }

    /// A path that the file names, which starts at the file's folder. `\` separates as `/` does.
    pub(crate) fn path(&self, node: &Node) -> Option<std::path::PathBuf> {
        let folder = Path::new(self.name).parent().unwrap_or(Path::new(""));
        Some(folder.join(self.name(node)?.replace('\\', "/")))
    }

    /// The diagnostic at this place, not yet reported.
    pub(crate) fn placed(&self, place: Place, diagnostic: Diagnostic) -> Diagnostic {
        let byte = |(line, column): (u32, u32)| self.source.offset(line as usize, column as usize);
        diagnostic.at(&self.source, byte(place.start)..byte(place.end))
    }

    pub(crate) fn report(&self, place: Place, diagnostic: Diagnostic) {
        self.faults.set(self.faults() + 1);
        let key = (place, diagnostic.message.clone());
        if !self.has_given_up() && self.reported.borrow_mut().insert(key) {
            let diagnostic = self.placed(place, diagnostic);
            self.errors.borrow_mut().push(diagnostic);
        }
    }

    pub(crate) fn error(&self, node: &Node, message: impl Into<String>) {
        self.report(node.place, Diagnostic::error(message));
    }

    pub(crate) fn refuse<T>(&self, node: &Node, message: impl Into<String>) -> Option<T> {
        self.error(node, message);
        None
    }

    pub(crate) fn advise<T>(
        &self,
        node: &Node,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.report(node.place, Diagnostic::error(message).with_help(help));
        None
    }

    /// How often something has been found wrong, repeats included.
    pub(crate) fn faults(&self) -> usize {
        self.faults.get()
    }

    pub(crate) fn has_given_up(&self) -> bool {
        self.errors.borrow().len() >= MAX_ERRORS
    }
}

/// A user's text, cut to a length that suits a message.
pub(crate) fn shown(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
