//! A package that has loaded, with what it declares.

use dance_report::{CoreUsed, Lane};
use holon_cases::bootstrap::Bootstrap;
use holon_cases::space::BootstrapError;
use serde::Serialize;

use super::schema::{Schema, Source};
use crate::package::Package;

/// The version of the JSON of a description, and of a diff.
pub(crate) const FORMAT: u32 = 1;

/// A package to describe, or one side of a diff.
#[derive(Serialize)]
pub struct Inspected {
    pub(crate) name: String,
    pub(crate) path: String,
    pub(crate) core: Option<CoreUsed>,
    #[serde(skip)]
    pub(crate) bootstrap: Bootstrap,
    #[serde(skip)]
    pub(crate) schema: Schema,
    /// What it relies on that is not evaluated: the holon's key, and the warning.
    #[serde(skip)]
    pub(crate) unevaluated: Vec<(String, String)>,
}

impl Inspected {
    /// None if the package did not load.
    pub fn of(package: &Package) -> Result<Option<Self>, BootstrapError> {
        let Some(bootstrap) = package.bootstrap() else {
            return Ok(None);
        };
        let mut schema = Schema::read(bootstrap)?;
        // With no import files of its own, the last load is not the package's.
        if package.figures().is_some_and(|it| it.holons == 0) {
            let last = schema
                .entries
                .iter_mut()
                .filter(|it| it.source == Source::Own);
            let is_core = bootstrap.space_config.packages.is_empty();
            last.for_each(|it| {
                it.source = if is_core {
                    Source::Core
                } else {
                    Source::Dependency
                }
            });
        }
        let unevaluated = package.diagnostics().iter().filter(|it| it.is_unevaluated);
        let unevaluated =
            unevaluated.map(|it| (it.key.clone().unwrap_or_default(), it.message.clone()));
        Ok(Some(Self {
            unevaluated: unevaluated.collect(),
            name: package.name().to_owned(),
            path: package.path().to_string_lossy().into_owned(),
            core: package.core().cloned(),
            bootstrap: bootstrap.clone().on_lane(Lane::Memory),
            schema,
        }))
    }

    pub(crate) fn core_in_words(&self) -> String {
        super::words::or_none(self.core.as_ref())
    }
}
