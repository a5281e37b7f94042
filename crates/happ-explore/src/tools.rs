//! What `dance explore` needs beyond an exploration's public surface.

use std::sync::Arc;

use dance_report::stored::Run;
use happ_cases::app::App;

use crate::{Exploration, ExplorationReport};

/// Tells `listener` of each slow step before the first case.
pub fn on_set_up(
    mut exploration: Exploration,
    listener: impl Fn(&str) + Send + Sync + 'static,
) -> Exploration {
    exploration.on_set_up = Some(Arc::new(listener));
    exploration
}

pub fn as_run(report: &ExplorationReport) -> Run {
    report.as_run()
}

/// A name for the hApp that any file system takes.
pub fn folder_name(app: &App) -> String {
    let is_odd = |it: char| !it.is_alphanumeric() && !"_-+".contains(it);
    app.happ.roles().join("+").replace(is_odd, "_")
}
