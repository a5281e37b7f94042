//! Loads, and what must come of them.

use std::path::Path;

use holons_client::read_import_files;
use holons_core::TransientReference;
use holons_model::{ContentSet, FileData, HolonErrorKind};

use super::{Dance, PlannedStep};
use crate::script::Action;
use crate::steps::{ExpectedLoad, ExpectedLoadError, ExpectedLoadStatus};

/// A load of import files. Unless told otherwise, it must save every record.
pub struct PlannedLoad(PlannedStep);

impl Dance {
    /// Loads an import file, or a folder of them. Under `cargo test`, a relative path starts at
    /// the package.
    #[track_caller]
    pub fn load(&self, path: impl AsRef<Path>) -> PlannedLoad {
        let files = match read_import_files(path.as_ref()) {
            Ok(files) => files,
            Err(error) => {
                self.note_mistake(error);
                ContentSet::default()
            }
        };
        PlannedLoad(self.add(Action::Load(files, ExpectedLoad::default())))
    }

    /// Loads `json` as an import file called `filename`.
    #[track_caller]
    pub fn load_json(&self, filename: &str, json: impl ToString) -> PlannedLoad {
        PlannedLoad(self.add(Action::Load(ContentSet::default(), ExpectedLoad::default())))
            .and_json(filename, json)
    }

    /// Verifies Core on a provisioned space, and loads the bundled one on a bare space.
    #[track_caller]
    pub fn load_core(&self) {
        self.add(Action::LoadCore);
    }

    /// Loads a set built in the [`fixture_context`](Self::fixture_context). The `figures` are
    /// holons staged, holons committed, links, errors, bundles and records.
    #[track_caller]
    pub fn load_set(&self, set: TransientReference, figures: [i64; 6], status: ExpectedLoadStatus) {
        self.add(Action::LoadSet(set, figures, status));
    }
}

impl PlannedLoad {
    /// Adds another file to the same load.
    pub fn and_json(self, filename: &str, json: impl ToString) -> Self {
        let file = FileData {
            filename: filename.to_owned(),
            raw_contents: json.to_string(),
        };
        self.edit(|files, _| files.files_to_load.push(file))
    }

    /// It saves this many holons, with this many forward links.
    pub fn saves(self, holons: i64, links: i64) -> Self {
        self.expect(|it| it.saves(holons, links))
    }

    /// It writes nothing, for this error in this record of this file. Every error must be stated.
    pub fn refuses(self, kind: HolonErrorKind, key: &str, file: &str) -> Self {
        self.reports(ExpectedLoadError::new(kind).key(key).file(file))
    }

    /// As [`refuses`](Self::refuses), for any error.
    pub fn reports(self, error: ExpectedLoadError) -> Self {
        self.expect(|it| it.error(error))
    }

    /// It ends with this status.
    pub fn ends(self, status: ExpectedLoadStatus) -> Self {
        self.expect(|it| it.status(status))
    }

    /// The runtime must refuse to load, with this kind of error; `LoaderParsingError`, say.
    pub fn fails_with(self, kind: HolonErrorKind) {
        self.0.fails_with(kind);
    }

    fn expect(self, state: impl FnOnce(ExpectedLoad) -> ExpectedLoad) -> Self {
        self.edit(|_, expected| *expected = state(std::mem::take(expected)))
    }

    fn edit(self, edit: impl FnOnce(&mut ContentSet, &mut ExpectedLoad)) -> Self {
        self.0.edit(|statement| {
            if let Action::Load(files, expected) = &mut statement.action {
                edit(files, expected);
            }
        });
        self
    }
}
