//! `dance new --happ`: a manifest and first cases, in a new folder or in the project's own.

use std::path::Path;
use std::{fs, io};

use dance_report::words::counted;
use happ_cases::project::open_bare;
use happ_cases::starter::{Starter, starter};

use crate::args::require_paths;
use crate::exit::{Error, Exit};
use crate::report::resolved;
use crate::terminal::{self, plain};

const MANIFEST: &str = "dance.yaml";
const CASES: &str = "tests/first.yaml";

pub fn run(happ: &Path, folder: &Path) -> Result<Exit, Error> {
    require_paths([&happ.to_owned()])?;
    let files = [MANIFEST, "dance.yml", CASES].map(|it| folder.join(it));
    if let Some(taken) = files.iter().find(|it| it.symlink_metadata().is_ok()) {
        return Err(Error::Usage(format!(
            "{} already exists; nothing was written",
            taken.display()
        )));
    }
    // The new manifest has no settings, so the cases are tried with none.
    let (app, happ) = open_bare(happ)?;
    let (warnings, spinner) = (app.warnings(), terminal::spinner("trying each function"));
    let made = starter(
        app,
        &resolved(&happ),
        &resolved(folder),
        terminal::progress(&spinner),
    )?;
    spinner.finish_and_clear();
    warnings
        .iter()
        .for_each(|it| terminal::note(&it.to_string()));
    create(folder, &made).map_err(|source| Error::Write {
        path: folder.to_owned(),
        source,
    })?;
    let skipped = (made.skipped > 0)
        .then(|| format!(", and {} skipped for want of a better input", made.skipped));
    let failing =
        (made.failing > 0).then(|| format!(", {} failing for a fault in a zome", made.failing));
    terminal::print(&format!(
        "Created {MANIFEST} and {CASES} in {}: {} passing{}{}. Next: dance test {}",
        plain(&folder.to_string_lossy()),
        counted(made.passing, "case"),
        failing.unwrap_or_default(),
        skipped.unwrap_or_default(),
        terminal::shell_path(folder),
    ))?;
    Ok(Exit::Success)
}

/// Writes the files under a hidden name and then moves them, so that a full disk leaves none.
fn create(folder: &Path, made: &Starter) -> io::Result<()> {
    fs::create_dir_all(folder.join("tests"))?;
    let draft = tempfile::tempdir_in(folder)?;
    let files = [(CASES, &made.cases), (MANIFEST, &made.manifest)];
    let draft_of = |name: &str| draft.path().join(name.replace('/', "-"));
    files
        .iter()
        .try_for_each(|(name, text)| fs::write(draft_of(name), text))?;
    files
        .iter()
        .try_for_each(|(name, _)| fs::rename(draft_of(name), folder.join(name)))
}
