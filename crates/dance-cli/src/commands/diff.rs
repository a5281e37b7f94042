//! `dance diff`: what changed between two builds of a hApp or two versions of a package, and whether that breaks anything.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use holon_schema::diff::Diff;
use holon_schema::inspect::Inspected;
use holon_schema::package::Package;

use super::inspecting::{JsonArg, check, inspect, is_happ};
use crate::args::{BuildArg, CoreArg, require_paths};
use crate::exit::{Error, Exit};
use crate::launcher::Need;
use crate::terminal::{BAD, GOOD};

#[derive(clap::Args, Clone, Debug)]
pub struct Args {
    /// What users have now: a hApp's bundle, manifest or project, or a package's folder or import file
    #[arg(value_name = "OLD")]
    old: PathBuf,
    /// What is to replace it
    #[arg(value_name = "NEW")]
    new: PathBuf,
    #[command(flatten)]
    core: CoreArg,
    #[command(flatten)]
    build: BuildArg,
    #[command(flatten)]
    json: JsonArg,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    if args.is_of_happs()? {
        return diff_happs(&args);
    }
    let (old, new) = (args.side(&args.old)?, args.side(&args.new)?);
    let diff = Diff::between(&old, &new);
    args.tell(&diff, diff.is_breaking(), &diff.summary())
}

#[cfg(feature = "happ")]
fn diff_happs(args: &Args) -> Result<Exit, Error> {
    use happ_cases::project;

    use crate::happ::zomes;

    let builds = !args.build.no_build;
    let old = zomes::open_old(&args.old, builds)?;
    let was_built = builds && zomes::build(Some(&args.new), None)?;
    let (new, _) = project::open_bare(&args.new)?;
    project::require_fresh(&new, was_built)?;
    args.json
        .check(&[project::read_files(&old), project::read_files(&new)].concat())?;
    let diff = happ_cases::diff::Diff::between(&old, &new)?;
    args.tell(&diff, diff.is_breaking(), &diff.summary())
}

#[cfg(not(feature = "happ"))]
fn diff_happs(_: &Args) -> Result<Exit, Error> {
    Err(crate::args::no_conductor("`dance diff` of a hApp"))
}

impl Args {
    pub fn need(&self) -> Result<Need, Error> {
        require_paths([&self.old, &self.new].into_iter().chain(&self.core.core))?;
        Ok(match self.is_of_happs()? {
            true => Need::Happs(vec![self.new.clone(), self.old.clone()]),
            false => Need::Nothing,
        })
    }

    fn is_of_happs(&self) -> Result<bool, Error> {
        let (happ, other) = match (is_happ(&self.old), is_happ(&self.new)) {
            (true, true) if self.core.core.is_some() => {
                return Err(Error::Usage(
                    "--core is for schema packages, and these are hApps".into(),
                ));
            }
            (true, true) => return Ok(true),
            (false, false) => return Ok(false),
            (true, false) => (&self.old, &self.new),
            (false, true) => (&self.new, &self.old),
        };
        Err(Error::Usage(format!(
            "{} is a hApp and {} is not; name two bundles, manifests or projects, or else two schema packages",
            happ.display(),
            other.display()
        )))
    }

    fn tell(
        &self,
        diff: &(impl Display + serde::Serialize),
        is_breaking: bool,
        summary: &str,
    ) -> Result<Exit, Error> {
        let (style, word) = if is_breaking {
            (BAD, "BREAKING")
        } else {
            (GOOD, "ok")
        };
        self.json.give(diff, || {
            format!("{diff}\n{style}{word}{style:#}: {summary}")
        })?;
        Ok(Exit::of(!is_breaking))
    }

    fn side(&self, path: &Path) -> Result<Inspected, Error> {
        let mut package = check(path, &self.core, &self.json)?;
        // One flag cannot name two releases of Core, so a side that is written for another finds its own.
        if let (None, Some(core)) = (package.figures(), &self.core.core) {
            let unaided = |path| check(path, &CoreArg { core: None }, &self.json);
            let (given, own) = (unaided(core)?, unaided(path)?);
            let loaded_on = |it: &Package| it.figures().and(it.core().cloned());
            let both = loaded_on(&given).zip(loaded_on(&own));
            if both.is_some_and(|(given, own)| given.path.is_some() && given.name != own.name) {
                package = own;
            }
        }
        inspect(&package)?.map_err(|errors| Error::NothingToCompare {
            path: path.to_owned(),
            errors,
        })
    }
}
