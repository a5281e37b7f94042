//! JSON import files: reading, parsing, and saying where they are wrong.

mod advice;
mod bootstrap_folder;
mod error;
mod explain;
mod fields;
mod files;
mod holon;
mod json;
mod limits;
mod lint;
mod older;
mod parse;
mod problem;
mod syntax;

pub use error::ImportError;
pub use explain::explain_load_errors;
pub use files::read_import_files;
pub use limits::{MAX_IMPORT_DEPTH, MAX_IMPORT_HOLONS};
pub use lint::lint_descriptors;
pub use parse::parse_content_set;
