//! A package as it is reported, and the files that the reports of a run go to.

mod files;
mod verdicts;

use std::time::Duration;

#[cfg(feature = "happ")]
pub use dance_engine::paths::resolved;
pub use dance_report::stored::{Case, Package, Policy, Run};
use dance_report::stored::{Figures, seconds};
pub use dance_report::text;
#[cfg(feature = "happ")]
pub use files::write_schema;
pub use files::{ReportArgs, check_json, remove_stale_reports, write_json};
pub use verdicts::Verdicts;

/// A package whose cases have yet to run.
pub fn checked(
    package: &holon_schema::package::Package,
    strict: bool,
    elapsed: Duration,
) -> Package {
    let has_complaints = !package.diagnostics().is_empty();
    let fails = package.has_errors() || (strict && has_complaints);
    Package {
        name: package.name().to_owned(),
        path: package.path().to_string_lossy().into_owned(),
        sound: package.figures().is_some() && !fails,
        loaded: package.figures().map(|it| Figures {
            holons: it.holons,
            links: it.links,
        }),
        load_seconds: seconds(elapsed),
        diagnostics: package.diagnostics().iter().map(Into::into).collect(),
        notes: package.notes().iter().map(Into::into).collect(),
        core: package.core().cloned(),
        ..Package::default()
    }
}
