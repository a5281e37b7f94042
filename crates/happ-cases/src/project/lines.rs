//! Readies a hApp to have its lines counted.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sweet_stage::{ProbePlace, ProbedZome};

use super::build::{BuildError, Runner, ZomeSources, run_to_success};
use super::cargo::Workspace;
use crate::app::sources::{crate_of, resolved, workspace_of};
use crate::app::{App, Guided, OwnNames, Probes, WithLines, Zome};

/// A zome's build with lines, and the folders of its author's crates.
type BuiltForLines = (PathBuf, Arc<[PathBuf]>);

/// The hApp, with probes in each zome whose lines can be had. With `build`, those whose sources are at
/// hand are built again for that, in a folder of their own. The others need debug information.
/// If it `is_explored`, every zome gets probes at its branches too.
pub fn with_probes(
    mut app: App,
    build: Option<(&ZomeSources, Runner<'_>)>,
    is_explored: bool,
) -> Result<App, BuildError> {
    let mut probes = Probes::default();
    let built = match build {
        Some((_, run)) => build_for_lines(&app, run, &mut probes)?,
        None => HashMap::new(),
    };
    probes.is_unlike |= !built.is_empty() && build.is_some_and(|it| !it.0.is_built_plainly());
    let (mut seen, mut bare): (Vec<&Zome>, Vec<&str>) = Default::default();
    let names = is_explored.then(|| OwnNames::of(&app.catalog));
    for zome in app.catalog.zomes.iter().map(|it| &**it) {
        if seen.iter().any(|it| it.code.wasm == zome.code.wasm) {
            continue;
        }
        seen.push(zome);
        let unreadable = |reason: &dyn ToString| BuildError::Lines {
            zome: zome.code.name.clone(),
            reason: reason.to_string(),
        };
        let mut guide = |wasm: Arc<[u8]>, places: Vec<ProbePlace>| {
            let guided = Guided::of(zome, wasm, places, names.as_ref()?)?;
            Some(probes.guided.push_mut(guided).probed.clone())
        };
        let probed = |wasm: Arc<[u8]>, places: Vec<ProbePlace>| {
            guide(wasm.clone(), places.clone())
                .unwrap_or_else(|| ProbedZome::new(&zome.code, wasm, places))
        };
        let found = match app.file_of(zome).and_then(|it| built.get(it)) {
            Some((file, crates)) => {
                let wasm = std::fs::read(file)
                    .map_err(|why| unreadable(&format!("{}: {why}", file.display())))?;
                let is_own = |path: &Path| {
                    is_an_authors(path) && crates.iter().any(|it| resolved(path).starts_with(it))
                };
                WithLines::of(zome, wasm.into(), &is_own, probed)
            }
            None => WithLines::of(zome, zome.code.wasm.clone(), &is_an_authors, probed),
        };
        match found.map_err(|why| unreadable(&why))? {
            Some(with_lines) => probes.zomes.push(with_lines),
            None => {
                guide(zome.code.wasm.clone(), Vec::new());
                bare.push(&zome.code.name);
            }
        }
    }
    probes.without_lines = (!bare.is_empty()).then(|| {
        format!(
            "only functions are counted in {}, for want of debug information; for lines, test the \
             zomes in their Cargo workspace without --no-build, or build them with `debug = true` \
             and keep their sources in place",
            bare.join(", ")
        )
    });
    app.probes = Some(Arc::new(probes));
    Ok(app)
}

/// By the file of the zome itself.
fn build_for_lines(
    app: &App,
    run: Runner<'_>,
    probes: &mut Probes,
) -> Result<HashMap<PathBuf, BuiltForLines>, BuildError> {
    let mut by_workspace: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    for wasm in app.catalog.zomes.iter().filter_map(|it| app.file_of(it)) {
        let folder = crate_of(wasm).and(workspace_of(wasm));
        if let Some(folder) = folder.filter(|it| it.join("Cargo.toml").is_file()) {
            by_workspace.entry(folder).or_default().push(wasm.clone());
        }
    }
    let mut built = HashMap::new();
    for (folder, mut wasms) in by_workspace {
        let workspace = Workspace::read(&folder)?;
        wasms.retain(|it| workspace.has(it));
        if wasms.is_empty() {
            continue;
        }
        let (mut build, crates) = (
            workspace.coverage_build(&wasms),
            Arc::<[_]>::from(workspace.crates()),
        );
        run_to_success(run, &mut build.command)?;
        probes.is_unlike |= !build.is_alike;
        for wasm in wasms {
            let file = build.folder.join(wasm.file_name().unwrap_or_default());
            built.insert(wasm, (file, crates.clone()));
        }
    }
    Ok(built)
}

/// Not of a dependency that Cargo fetched, of Rust's own library, or of a build script's output.
fn is_an_authors(path: &Path) -> bool {
    let text = path.to_string_lossy();
    let foreign = [
        "/registry/src/",
        "/git/checkouts/",
        "/rustlib/",
        "/wasm32-unknown-unknown/",
    ];
    !text.starts_with("/rustc/") && !foreign.iter().any(|it| text.contains(it))
}
