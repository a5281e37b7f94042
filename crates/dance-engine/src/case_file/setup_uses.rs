//! What the case files of a folder made of the set-up files that they share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use dance_source::Diagnostic;

use super::CaseFileError;
use super::setup_files::SetupFile;

/// By each set-up file's identity.
#[derive(Default)]
pub(super) struct SetupUses(BTreeMap<PathBuf, Used>);

struct Used {
    path: PathBuf,
    /// By line, column and message.
    faults: BTreeMap<(usize, Option<usize>, String), Fault>,
}

struct Fault {
    error: Diagnostic,
    /// The case files that met it. A step may be right for one and wrong for another.
    users: Vec<PathBuf>,
}

impl SetupUses {
    pub(super) fn note(&mut self, user: &Path, file: SetupFile) {
        let used = self.0.entry(file.identity).or_insert_with(|| Used {
            path: file.path,
            faults: BTreeMap::new(),
        });
        for error in file.errors {
            let line = error.line.unwrap_or(usize::MAX);
            let key = (line, error.column, error.message.clone());
            let users = Vec::new();
            let fault = used.faults.entry(key).or_insert(Fault { error, users });
            fault.users.push(user.to_owned());
        }
    }

    pub(super) fn is_used(&self, file: &Path) -> bool {
        self.get(file).is_some()
    }

    pub(super) fn has_errors_of(&self, file: &Path) -> bool {
        self.get(file).is_some_and(|it| !it.faults.is_empty())
    }

    fn get(&self, file: &Path) -> Option<&Used> {
        self.0.get(&file.canonicalize().ok()?)
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.values().map(|it| &it.path)
    }

    /// Each set-up file that has errors, with each of them once.
    pub(super) fn into_errors(self) -> impl Iterator<Item = (PathBuf, CaseFileError)> {
        let broken = self.0.into_values().filter(|it| !it.faults.is_empty());
        broken.map(|used| {
            let errors = used.faults.into_values().map(Fault::told);
            (used.path, CaseFileError(errors.collect()))
        })
    }
}

impl Fault {
    fn told(self) -> Diagnostic {
        let users = match self.users.as_slice() {
            [] => return self.error,
            [one] => one.display().to_string(),
            [one, other] => format!("{} and {}", one.display(), other.display()),
            [one, others @ ..] => format!("{} and {} more files", one.display(), others.len()),
        };
        let effect = format!("this stops the cases of {users}");
        let help = match &self.error.help {
            Some(help) => format!("{help}; {effect}"),
            None => effect,
        };
        self.error.with_help(help)
    }
}
