//! What `dance serve` starts for a hApp.

use std::path::{Path, PathBuf};

use dance_engine::case_file::manifest_in;
use happ_paths::manifest_for;
use sweet_stage::Stage;

use crate::app::App;
use crate::script::FIRST_AGENT;

/// The nearest `dance.yaml` at or above the hApp, or else the one in the current folder.
pub fn settings_to_serve(happ: &Path) -> Option<PathBuf> {
    let here = || manifest_in(Path::new("")).ok().flatten();
    manifest_for(happ).map(|it| it.0).or_else(here)
}

/// Always a live network, since only there does a client's `call_remote` reach anybody, even itself.
pub fn served_stage(app: &App, agents: &[String]) -> Stage {
    let alone = [FIRST_AGENT.to_owned()];
    let agents = if agents.is_empty() { &alone } else { agents };
    app.stage(agents).networked()
}
