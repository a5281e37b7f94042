//! The client runtime of MAP holons: commands, the trust channel and the JSON import parser.

mod import;

pub use import::{
    Diagnostic, DiagnosticLevel, ImportError, MAX_IMPORT_DEPTH, MAX_IMPORT_FILE_BYTES,
    MAX_IMPORT_HOLONS, SourceText, explain_load_errors, lint_descriptors, parse_content_set,
    read_import_files, suggest,
};
