//! Users' files and the places in them: reading text and YAML, and diagnostics that point at a line.
//!
//! It also has what every reader of users' input needs: escapes for unsafe characters, suggestions
//! for mistyped names, and the check of a list of agents.

mod agents;
mod diagnostic;
mod escape;
mod excerpt;
mod file;
mod origin;
mod source_text;
mod suggest;
pub mod yaml;

pub use agents::{AgentListFault, agent_list_faults};
pub use diagnostic::{Diagnostic, DiagnosticLevel, quoted, render_all};
pub use escape::{plain, plain_lines, with_symbols};
pub use excerpt::excerpt_at;
pub use file::{FileError, MAX_FILE_BYTES, read_text_file};
pub use origin::Origin;
pub use source_text::{SourceText, content_start};
pub use suggest::suggest;
