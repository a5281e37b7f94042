//! The `load` step.

use dance_source::yaml::{Kind, Node};
use holons_client::{parse_content_set, read_import_files};
use holons_model::{ContentSet, FileData, LoadStatus};

use super::{Planner, Step};
use crate::case_file::values::ReadHolons;
use crate::script::Action;
use crate::steps::{ExpectedLoad, ExpectedLoadError};

impl Planner<'_> {
    pub(super) fn load(&mut self, step: &Step<'_>) -> Option<Action> {
        let (reader, fields) = (self.reader, &step.fields);
        let files = step.subject.items().iter().filter_map(|it| self.files(it));
        let files = ContentSet {
            files_to_load: files.flatten().collect(),
        };
        let statuses = LoadStatus::ALL.iter().map(|it| (it.as_str(), *it));
        let errors = fields.items("errors").iter();
        let expected = ExpectedLoad {
            status: (fields.get("status")).and_then(|it| reader.choice(it, "status", statuses)),
            figures: fields.get("saves").and_then(|it| self.figures(it)),
            errors: errors.filter_map(|it| self.load_error(it)).collect(),
        };
        match parse_content_set(&files) {
            Ok(set) => {
                let records = set.bundles.into_iter().flat_map(|it| it.records);
                self.loaded.extend(records.map(|it| it.key));
            }
            // Whether the files parse is for the step to find, when it is played.
            Err(_) => self.has_unknown_keys |= fields.get("fails_with").is_none(),
        }
        Some(Action::Load(files, expected))
    }

    fn files(&self, node: &Node) -> Option<Vec<FileData>> {
        let reader = self.reader;
        if let Kind::Map(_) = node.kind {
            let fields = reader.fields(node, &["file", "json"])?;
            let text = |name| Some(reader.text(fields.need(name)?)?.to_owned());
            let (filename, raw_contents) = (text("file"), text("json"));
            return Some(vec![FileData {
                filename: filename?,
                raw_contents: raw_contents?,
            }]);
        }
        match read_import_files(reader.path(node)?) {
            Ok(files) => Some(files.files_to_load),
            Err(error) => {
                let cause = error.diagnostics().into_iter().next()?;
                let file = cause.file.map(|it| format!("{it}: ")).unwrap_or_default();
                let help = "a path starts at the folder of the file that it is written in";
                reader.advise(node, format!("{file}{}", cause.message), help)
            }
        }
    }

    fn figures(&self, node: &Node) -> Option<(i64, i64)> {
        let fields = self.reader.fields(node, &["holons", "links"])?;
        let count = |name| self.reader.count(fields.need(name)?);
        count("holons").zip(count("links"))
    }

    fn load_error(&self, node: &Node) -> Option<ExpectedLoadError> {
        let reader = self.reader;
        if node.text().is_some() {
            return reader.error_kind(node).map(ExpectedLoadError::new);
        }
        let fields = reader.fields(node, &["kind", "key", "file", "mentions"])?;
        Some(ExpectedLoadError {
            key: fields.text("key"),
            file: fields.text("file"),
            mentions: reader.texts(fields.items("mentions")),
            kind: reader.error_kind(fields.need("kind")?)?,
        })
    }
}
