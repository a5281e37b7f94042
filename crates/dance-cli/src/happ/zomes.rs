//! Builds a hApp's zomes, with the build's own output on stderr.

use std::path::Path;

use dance_engine::interrupt;
use happ_cases::App;
use happ_cases::project::{self, Runner, ZomeSources};

use crate::child::run;
use crate::exit::Error;
use crate::launcher;

/// Gives whether the project has a means of building them.
pub fn build(happ: Option<&Path>, manifest: Option<&Path>) -> Result<bool, Error> {
    let was_built = ZomeSources::find(happ, manifest)?.build(&run)?;
    if was_built {
        // Their hdk may be another than before.
        launcher::choose_again()?;
    }
    Ok(was_built)
}

/// The hApp, built first if `builds`. It is an error if it is older than its sources.
pub fn open_fresh(
    happ: Option<&Path>,
    manifest: Option<&Path>,
    builds: bool,
) -> Result<App, Error> {
    let was_built = builds && build(happ, manifest)?;
    let app = project::open(happ, manifest)?;
    project::require_fresh(&app, was_built)?;
    Ok(app)
}

/// An old build, with no settings. It is built only if it must be, since another compiler would give it another hash.
pub fn open_old(path: &Path, builds: bool) -> Result<App, Error> {
    let opened = project::open_build(path);
    if opened.is_err() && builds && build(Some(path), None)? {
        return Ok(project::open_build(path)?);
    }
    Ok(opened?)
}

/// The hApp, with its lines counted where they can be. With `are_needed` it is an error if they cannot.
/// `sources` are given if it may be built for that.
pub fn with_lines(
    app: App,
    sources: Option<&ZomeSources>,
    are_needed: bool,
    is_explored: bool,
) -> Result<App, Error> {
    let probed = project::with_probes(
        app.clone(),
        sources.map(|it| (it, &run as Runner<'_>)),
        is_explored,
    );
    // No case will be played, and the run is still to list them.
    if interrupt::is_requested() {
        return Ok(app);
    }
    let app = probed?;
    match app
        .probes
        .as_ref()
        .filter(|it| are_needed && !it.has_lines())
    {
        Some(probes) => {
            let why = probes.without_lines.as_deref().unwrap_or_default();
            Err(Error::Usage(format!(
                "--lcov and --fail-under need lines, and {why}"
            )))
        }
        None => Ok(app),
    }
}
