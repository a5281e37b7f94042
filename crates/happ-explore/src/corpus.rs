//! The cases that have reached something new, as a folder of case files.
//!
//! A file is named by its text. So the folders of several runs can be copied into one.

use std::path::{Path, PathBuf};
use std::{fs, io};

use dance_engine::case_file::save_case_file;
use dance_source::Diagnostic;
use happ_cases::suite::find_scripts;
use sha2::{Digest, Sha256};

use crate::error::ExploreError;
use crate::examples::plan_of;
use crate::explored_app::ExploredApp;
use crate::planned_step::PlannedStep;
use crate::write::case_file;

const NAME_DIGITS: usize = 16;

/// Where they are kept, if they are.
pub(super) struct Corpus(pub(super) Option<PathBuf>);

impl Corpus {
    /// Shortest first. Each file that cannot be read gets a warning.
    pub(super) fn plans(
        &self,
        explored: &ExploredApp,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<Vec<PlannedStep>>, ExploreError> {
        let Some(folder) = self.0.as_ref().filter(|it| it.exists()) else {
            return Ok(Vec::new());
        };
        if !folder.is_dir() {
            let why = format!(
                "{} is a file, where the folder of a corpus is expected",
                folder.display()
            );
            return Err(ExploreError::Settings(why));
        }
        let found = find_scripts(folder);
        warnings.extend(found.broken.iter().map(|(file, _)| {
            let message = format!(
                "the file `{file}` of the corpus in {} cannot be read",
                folder.display()
            );
            Diagnostic::warning(message)
                .with_help("delete it; `dance test` says what is wrong with it")
        }));
        let mut plans = Vec::from_iter(found.cases.iter().map(|it| plan_of(it, explored)));
        plans.sort_by_key(Vec::len);
        Ok(plans)
    }

    /// The error says why it is not kept.
    pub(super) fn keep(&self, explored: &ExploredApp, plan: &[PlannedStep]) -> Result<(), String> {
        let Some(folder) = &self.0 else {
            return Ok(());
        };
        let text = case_file(explored, plan, "reaches new code", "trap", None, None);
        save(folder, &text).map_err(|why| format!("{}: {why}", folder.display()))
    }
}

fn save(folder: &Path, text: &str) -> io::Result<()> {
    let name = format!("{:.NAME_DIGITS$}", format!("{:x}", Sha256::digest(text)));
    match fs::exists(folder.join(format!("{name}.yaml")))? {
        true => Ok(()),
        false => save_case_file(folder, &name, text).map(drop),
    }
}
