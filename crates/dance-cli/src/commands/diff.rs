//! `dance diff`: what changed between two versions of a package, and whether data can break.

use std::path::{Path, PathBuf};

use holon_schema::diff::Diff;
use holon_schema::inspect::Inspected;
use holon_schema::package::Package;

use super::inspecting::{JsonArg, check, inspect, is_happ};
use crate::args::{CoreArg, require_paths};
use crate::exit::{Error, Exit};
use crate::terminal::{BAD, GOOD};

#[derive(clap::Args, Clone, Debug)]
pub struct Args {
    /// The version that data was saved under: a package's folder or import file
    #[arg(value_name = "OLD")]
    old: PathBuf,
    /// The version that is to replace it
    #[arg(value_name = "NEW")]
    new: PathBuf,
    #[command(flatten)]
    core: CoreArg,
    #[command(flatten)]
    json: JsonArg,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    require_paths([&args.old, &args.new].into_iter().chain(&args.core.core))?;
    let (old, new) = (args.side(&args.old)?, args.side(&args.new)?);
    let diff = Diff::between(&old, &new);
    let (style, word) = match diff.is_breaking() {
        true => (BAD, "BREAKING"),
        false => (GOOD, "ok"),
    };
    let text = || format!("{diff}\n{style}{word}{style:#}: {}", diff.summary());
    args.json.give(&diff, text)?;
    Ok(Exit::of(!diff.is_breaking()))
}

impl Args {
    fn side(&self, path: &Path) -> Result<Inspected, Error> {
        if is_happ(path) {
            let why = "`dance diff` compares schema packages, and this is a hApp";
            return Err(Error::Usage(format!("{}: {why}", path.display())));
        }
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
