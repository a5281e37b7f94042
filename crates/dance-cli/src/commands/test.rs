//! `dance test`: `dance check` for chosen cases, once or after every change.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use holon_schema::package::PackageSet;
use walkdir::WalkDir;

use super::check;
use crate::args::Selection;
use crate::exit::{Error, Exit};
use crate::report::remove_stale_reports;
use crate::terminal;

/// Polling also works on shared and container folders, which send no events.
const POLL_INTERVAL: Duration = Duration::from_millis(150);
const READ_EXTENSIONS: [&str; 4] = ["json", "yaml", "yml", "wasm"];

#[derive(clap::Args, Clone, Debug)]
#[group(id = "test")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Run again whenever a file that the run reads changes
    #[arg(long, short)]
    watch: bool,
    /// Say what the cases reach of a package's schema or a hApp's functions, and what they never do
    #[arg(long)]
    coverage: bool,
    #[command(flatten)]
    check: check::Args,
}

/// The size and time of each file that a run may read.
type Snapshot = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

pub fn run(mut args: Args) -> Result<Exit, Error> {
    if args.check.paths.is_empty() && args.check.happ.is_none() {
        args.check.paths.push(".".into());
    }
    let mut happs = args.check.take_happs()?;
    args.check.wants_coverage = args.coverage;
    if !args.watch {
        return args.check.run_once(Some(&args.selection), &mut happs);
    }
    let mut has_run = false;
    let reports = args.check.reports.files();
    loop {
        let roots = [
            args.check
                .inputs(PackageSet::read(&args.check.paths).watched_paths()),
            happs.inputs(),
        ]
        .concat();
        // Taken before the run, so that an edit made during it is not missed.
        let before = snapshot(&roots, &reports);
        let exit = match args.check.run_once(Some(&args.selection), &mut happs) {
            // A zome is missing or half written while it is being built.
            Err(error) if has_run && !happs.is_empty() => {
                terminal::error(&error.to_string());
                remove_stale_reports();
                error.exit()
            }
            outcome => outcome?,
        };
        has_run = true;
        if terminal::has_lost_its_reader() {
            return Ok(exit);
        }
        terminal::note("watching for changes; Ctrl-C stops");
        wait_for_change(&before, || snapshot(&roots, &reports));
        terminal::note("\n");
    }
}

/// Returns once the files differ from `before` and have come to rest, since editors save in steps.
fn wait_for_change(before: &Snapshot, look: impl Fn() -> Snapshot) {
    let mut last = before.clone();
    loop {
        sleep(POLL_INTERVAL);
        let now = look();
        if now == last && now != *before {
            return;
        }
        last = now;
    }
}

fn snapshot(roots: &[PathBuf], reports: &[PathBuf]) -> Snapshot {
    let is_ignored = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0 && (name.starts_with(['.', '#', '~']) || name == "node_modules")
    };
    let is_read = |entry: &walkdir::DirEntry| {
        let extension = entry.path().extension().unwrap_or_default();
        entry.depth() == 0
            || READ_EXTENSIONS
                .iter()
                .any(|it| extension.eq_ignore_ascii_case(it))
    };
    let real_roots = roots.iter().filter_map(|root| fs::canonicalize(root).ok());
    let entries = real_roots.flat_map(|root| {
        let walk = WalkDir::new(root).follow_links(true).into_iter();
        walk.filter_entry(|entry| !is_ignored(entry)).flatten()
    });
    entries
        .filter(|it| it.file_type().is_file() && is_read(it))
        .filter(|it| !reports.iter().any(|report| report == it.path()))
        .filter_map(|it| {
            let metadata = it.metadata().ok()?;
            Some((it.into_path(), (metadata.len(), metadata.modified().ok())))
        })
        .collect()
}
