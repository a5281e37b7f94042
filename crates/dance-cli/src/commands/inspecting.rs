//! What `dance describe` and `dance diff` share: loading a package, and `--json`.

use std::path::{Path, PathBuf};

use dance_report::words::DIAGNOSTICS_SHOWN;
use holon_cases::prelude::Bootstrap;
use holon_schema::inspect::Inspected;
use holon_schema::package::{Package, PackageSet};

use crate::args::CoreArg;
use crate::exit::Error;
use crate::{report, terminal};

const BUNDLE_EXTENSIONS: [&str; 3] = ["happ", "dna", "webhapp"];
const HAPP_MANIFESTS: [&str; 3] = ["happ.yaml", "dna.yaml", "web-happ.yaml"];

/// Whether `path` is a bundle, a hApp's manifest, or a project with one.
pub fn is_happ(path: &Path) -> bool {
    let has_extension = |name: &str| {
        path.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case(name))
    };
    let is_there = |name: &str| {
        path.ends_with(name)
            || path.join(name).is_file()
            || path.join("workdir").join(name).is_file()
    };
    if !has_extension("json")
        && let Some((_, true)) = happ_paths::manifest_for(path)
    {
        return true;
    }
    (!path.is_dir() && BUNDLE_EXTENSIONS.into_iter().any(has_extension))
        || HAPP_MANIFESTS.into_iter().any(is_there)
}

/// Loads the package at `path` as `dance check` does.
pub fn check(path: &Path, core: &CoreArg, json: &JsonArg) -> Result<Package, Error> {
    let _spinner = terminal::spinner(&format!("loading {}", path.display()));
    let set = PackageSet::read([path]);
    json.check(&[set.package_paths(), Vec::from_iter(core.core.clone())].concat())?;
    Ok(set.check(0, &core.apply(Bootstrap::in_memory())))
}

/// What the package declares, or else its diagnostics.
pub fn inspect(package: &Package) -> Result<Result<Inspected, String>, Error> {
    Ok(Inspected::of(package)?.ok_or_else(|| {
        let all = package.diagnostics();
        let mut texts = Vec::from_iter(all.iter().take(DIAGNOSTICS_SHOWN).map(ToString::to_string));
        texts.extend(
            (all.len() > texts.len()).then(|| "and more; `dance check` counts them".into()),
        );
        texts.join("\n\n")
    }))
}

/// `--json`.
#[derive(clap::Args, Clone, Debug)]
pub struct JsonArg {
    /// Write JSON to this file, or with `-` to stdout in place of the text
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

impl JsonArg {
    /// Refuses a file that cannot be written, or that is one of the `inputs`.
    pub fn check(&self, inputs: &[PathBuf]) -> Result<(), Error> {
        (self.json.iter()).try_for_each(|file| report::check_json(file, inputs))
    }

    /// Writes `data` if it was asked for, and prints `text` unless the JSON takes its place.
    pub fn give(
        &self,
        data: &impl serde::Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<(), Error> {
        (self.json.iter()).try_for_each(|path| report::write_json(path, data))?;
        match self.json.as_deref() == Some(Path::new("-")) {
            true => Ok(()),
            false => terminal::print(&text()),
        }
    }
}
