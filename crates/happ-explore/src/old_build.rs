//! The build with which an exploration compares the hApp.

use std::path::{Path, PathBuf};

use dance_engine::paths::resolved;
use dance_source::Origin;
use happ_cases::app::{App, Zome};
use happ_cases::diff::obstacles_to_upgrade;
use happ_cases::run_context::RunContext;
use happ_cases::script::Script;

use crate::error::ExploreError;

pub(crate) struct OldBuild {
    pub(crate) path: PathBuf,
    pub(crate) app: App,
    /// Each role has the same DNA hash in both.
    pub(crate) can_upgrade: bool,
}

impl OldBuild {
    pub(crate) fn open(context: &RunContext, path: &Path) -> Result<Self, ExploreError> {
        let app = context
            .build_at(Some(path))
            .map_err(ExploreError::Settings)?;
        let obstacles = obstacles_to_upgrade(&app, &context.app)
            .map_err(|it| ExploreError::Settings(it.to_string()))?;
        Ok(Self {
            path: path.to_owned(),
            can_upgrade: obstacles.is_empty(),
            app,
        })
    }

    /// The case, starting on this build.
    pub(crate) fn starting(&self, script: Script) -> Script {
        Script {
            happ: Some((self.path.clone(), Origin::default())),
            ..script
        }
    }

    pub(crate) fn is_that_of(&self, script: &Script) -> bool {
        script
            .build()
            .is_some_and(|it| resolved(it) == resolved(&self.path))
    }

    /// As a case file in `folder` names it.
    pub(crate) fn path_from(&self, folder: &Path) -> String {
        let real = resolved(&self.path);
        let path = pathdiff::diff_paths(&real, resolved(&folder.join("."))).unwrap_or(real);
        if path.as_os_str().is_empty() {
            ".".into()
        } else {
            path.to_string_lossy().into_owned()
        }
    }
}

/// The zome of `app` that has this function of another build's zome.
pub(crate) fn counterpart<'a>(app: &'a App, zome: &Zome, function: &str) -> Option<&'a Zome> {
    Some(
        app.catalog
            .find(function, Some(&zome.code.name), Some(&zome.role))
            .ok()?,
    )
}
