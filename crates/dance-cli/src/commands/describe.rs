//! `dance describe`: what a hApp's WASM tells of its types and functions.

use std::path::PathBuf;

use crate::exit::{Error, Exit};

#[derive(clap::Args, Clone, Debug)]
pub struct Args {
    /// A .happ, .dna or .webhapp; a happ.yaml, dna.yaml or dance.yaml; or a project's folder
    #[arg(long, value_name = "PATH")]
    happ: PathBuf,
    /// Write JSON to this file, or with `-` to stdout in place of the text
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

#[cfg(feature = "happ")]
pub fn run(args: Args) -> Result<Exit, Error> {
    use dance_test::__private::happ::Description;

    use crate::{report, terminal};

    crate::args::require_paths([&args.happ])?;
    let app = dance_test::happ::App::open(&args.happ)?;
    app.warnings()
        .iter()
        .for_each(|it| terminal::note(&it.to_string()));
    let description = Description::of(&app);
    if let Some(path) = &args.json {
        report::write_json(path, &description)?;
    }
    if args.json.is_none_or(|it| it.as_os_str() != "-") {
        terminal::print(&description.to_string())?;
    }
    Ok(Exit::Success)
}

#[cfg(not(feature = "happ"))]
pub fn run(_: Args) -> Result<Exit, Error> {
    Err(crate::args::no_conductor("`dance describe --happ`"))
}
