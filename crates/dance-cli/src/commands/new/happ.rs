//! `dance new --happ`: a manifest and first cases, in a new folder or in the project's own.

use std::path::{Path, PathBuf};

use dance_report::words::counted;
use happ_cases::project;
use happ_cases::starter::{SCHEMA_FILE, starter};
use happ_paths::manifest_for;
use happ_release::Release;

use super::files::{create, require_free};
use super::rust;
use crate::exit::{Error, Exit};
use crate::launcher::{Source, own_release};
use crate::report::resolved;
use crate::terminal::{self, plain, shell_path};

const MANIFEST: &str = "dance.yaml";
const CASES: &str = "tests/first.yaml";

/// With a `source` to take the libraries from, it writes a crate too.
pub fn run(happ: &Path, folder: &Path, source: Option<&Source>) -> Result<Exit, Error> {
    let schema = format!("tests/{SCHEMA_FILE}");
    require_free(folder, [MANIFEST, "dance.yml", CASES, &schema])?;
    let kept = source.and_then(|_| settings_at(happ));
    let (app, happ) = match &kept {
        Some(settings) => (project::open(None, Some(settings))?, happ.to_owned()),
        // The new manifest has no settings, so the cases are tried with none.
        None => project::open_bare(happ)?,
    };
    let (warnings, spinner) = (app.warnings(), terminal::spinner("trying each function"));
    let made = starter(
        app,
        &resolved(&happ),
        &resolved(folder),
        terminal::progress(&spinner),
    )?;
    spinner.finish_and_clear();
    terminal::warnings(&warnings);
    let mut files = vec![(CASES.to_owned(), made.cases), (schema, made.schema)];
    files.extend(kept.is_none().then(|| (MANIFEST.to_owned(), made.manifest)));
    let (mut written, mut next) = (
        format!("{MANIFEST} and {CASES}"),
        format!("dance test {}", shell_path(folder)),
    );
    if let Some(source) = source {
        let release = own_release().unwrap_or(Release::MAIN);
        let settings = kept.and_then(|it| pathdiff::diff_paths(resolved(&it), resolved(folder)));
        let settings = settings.unwrap_or(MANIFEST.into());
        let call = made.rust_call.as_deref();
        files.extend(rust::for_a_happ(
            source,
            release,
            &settings.to_string_lossy(),
            call,
        ));
        written = format!("a crate with {CASES} and tests/first.rs");
        next = format!("cd {} && cargo test", shell_path(folder));
    }
    create(folder, &files)?;
    let skipped = (made.skipped > 0)
        .then(|| format!(", and {} skipped for want of a better input", made.skipped));
    let failing =
        (made.failing > 0).then(|| format!(", {} failing for a fault in a zome", made.failing));
    terminal::print(&format!(
        "Created {written} in {}: {} passing{}{}. Next: {next}",
        plain(&folder.to_string_lossy()),
        counted(made.passing, "case"),
        failing.unwrap_or_default(),
        skipped.unwrap_or_default(),
    ))?;
    Ok(Exit::Success)
}

/// The `dance.yaml` that `happ` is or has, if that names a hApp. A crate uses it, with all its settings.
fn settings_at(happ: &Path) -> Option<PathBuf> {
    let (manifest, names_a_happ) = manifest_for(happ)?;
    let is_own = resolved(&manifest)
        .ancestors()
        .take(2)
        .any(|it| it == resolved(happ));
    (names_a_happ && is_own).then_some(manifest)
}
