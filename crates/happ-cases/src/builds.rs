//! The builds that the cases of one run name, beside the one under test.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::app::sources::resolved;
use crate::app::{App, AppError};

/// Reads a build with no settings.
type Open = fn(&Path) -> Result<App, AppError>;

pub(crate) struct Builds {
    pub tested: App,
    open: Open,
    /// Failures too, so that each is read once.
    others: Mutex<HashMap<PathBuf, Result<App, String>>>,
}

impl Builds {
    pub fn new(tested: App, open: Open) -> Self {
        Self {
            tested,
            open,
            others: Mutex::default(),
        }
    }

    /// The build at `path`, with the settings of the run. With no path, it is the one under test.
    pub fn get(&self, path: Option<&Path>) -> Result<App, String> {
        let Some(path) = path else {
            return Ok(self.tested.clone());
        };
        if !path.exists() {
            return Err(format!("{}: no such file or folder", path.display()));
        }
        let open = || self.tested.around((self.open)(path)?);
        let mut others = self.others.lock();
        let known = others.entry(resolved(path));
        known
            .or_insert_with(|| open().map_err(|it: AppError| it.to_string()))
            .clone()
    }
}
