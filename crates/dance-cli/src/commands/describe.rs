//! `dance describe`: a package's types as a case sees them, or what a hApp's WASM tells of its own.

use std::path::{Path, PathBuf};

use holon_schema::describe::Description;

use super::inspecting::{JsonArg, check, inspect, is_happ};
use crate::args::{CoreArg, require_paths};
use crate::exit::{Error, Exit};
use crate::launcher::Need;

#[derive(clap::Args, Clone, Debug)]
pub struct Args {
    /// A package's folder or import file, or a hApp
    #[arg(
        value_name = "PATH",
        required_unless_present = "happ",
        conflicts_with = "happ"
    )]
    path: Option<PathBuf>,
    /// Show only this type, by key or TypeName; it may be Core's or a dependency's
    #[arg(value_name = "TYPE")]
    name: Option<String>,
    /// A .happ, .dna or .webhapp; a happ.yaml, dna.yaml or dance.yaml; or a project's folder
    #[arg(long, value_name = "PATH")]
    happ: Option<PathBuf>,
    /// Write a JSON Schema of a hApp's case files to this file, for editors
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    #[command(flatten)]
    core: CoreArg,
    #[command(flatten)]
    json: JsonArg,
}

impl Args {
    pub fn need(&self) -> Result<Need, Error> {
        require_paths(self.path.iter().chain(&self.happ).chain(&self.core.core))?;
        let path = self.path.clone().filter(|it| is_happ(it));
        Ok(Need::of_happs(self.happ.clone().or(path)))
    }
}

pub fn run(args: Args) -> Result<Exit, Error> {
    match (&args.happ, &args.path) {
        (None, Some(path)) if !is_happ(path) => describe_package(path, &args),
        _ if args.name.is_some() || args.core.core.is_some() => Err(Error::Usage(
            "TYPE and --core are for schema packages, and this is a hApp".into(),
        )),
        (Some(path), _) | (None, Some(path)) => describe_happ(path, &args),
        (None, None) => Err(Error::Usage("name a package or a hApp".into())),
    }
}

fn describe_package(path: &Path, args: &Args) -> Result<Exit, Error> {
    if args.schema.is_some() {
        return Err(Error::Usage(
            "--schema is for a hApp, and this is a schema package".into(),
        ));
    }
    let package = inspect(&check(path, &args.core, &args.json)?)?.map_err(Error::Packages)?;
    let description = match &args.name {
        Some(name) => {
            Description::of_named(&package, name).map_err(|it| Error::Usage(it.to_string()))?
        }
        None => Description::of_all(&package),
    };
    args.json.give(&description, || description.to_string())?;
    Ok(Exit::Success)
}

#[cfg(feature = "happ")]
fn describe_happ(path: &Path, args: &Args) -> Result<Exit, Error> {
    let app = happ_cases::project::open(Some(path), None)?;
    crate::terminal::warnings(&app.warnings());
    if let Some(file) = &args.schema {
        crate::report::write_schema(file, &happ_cases::editor_schema::schema_of(&app))?;
    }
    let description = happ_cases::describe::Description::of(&app);
    args.json.give(&description, || description.to_string())?;
    Ok(Exit::Success)
}

#[cfg(not(feature = "happ"))]
fn describe_happ(_: &Path, _: &Args) -> Result<Exit, Error> {
    Err(crate::args::no_conductor("`dance describe` of a hApp"))
}
