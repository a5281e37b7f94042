//! `dance test`: `dance check` for chosen cases, once or after every change.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use dance_engine::interrupt;
use holon_schema::package::PackageSet;
use walkdir::WalkDir;

use super::check;
use crate::args::Selection;
use crate::exit::{Error, Exit};
use crate::happ::Jobs;
use crate::launcher::Need;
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
    /// Run again whenever a file that the run reads changes, or a source of a zome
    #[arg(long, short)]
    watch: bool,
    /// Say what the cases reach of a package's schema or a hApp's lines and functions, and what they never do
    #[arg(long)]
    coverage: bool,
    #[command(flatten)]
    check: check::Args,
}

/// The size and time of each file that a run may read.
type Snapshot = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

impl Args {
    pub fn need(&self) -> Result<Need, Error> {
        match &self.check.paths[..] {
            [] => self.check.need_for(&[".".into()]),
            paths => self.check.need_for(paths),
        }
    }
}

pub fn run(mut args: Args) -> Result<Exit, Error> {
    if args.check.paths.is_empty() && args.check.happ.is_none() {
        args.check.paths.push(".".into());
    }
    let mut happs = args.check.take_happs()?;
    args.check.wants_coverage = args.coverage;
    if args.watch {
        return watch(&args, &mut happs);
    }
    args.check.build(&mut happs)?;
    args.check.run_once(Some(&args.selection), &mut happs)
}

fn watch(args: &Args, happs: &mut Jobs) -> Result<Exit, Error> {
    let (check, reports) = (&args.check, args.check.reports.files());
    // The sources as they were before the last build, if its run went well.
    let (mut has_run, mut built_from) = (false, None);
    loop {
        // Each snapshot is taken before its files are read, so that an edit made meanwhile is not missed.
        let sources = happs.sources();
        let mut before = snapshot(&sources, &reports);
        let built = match built_from.replace(before.clone()) {
            Some(last) if last == before => Ok(()),
            _ => check.build(happs),
        };
        let roots = [
            check.inputs(PackageSet::read(&check.paths).watched_paths()),
            happs.inputs(),
        ]
        .concat();
        snapshot(&roots, &reports)
            .into_iter()
            .for_each(|(file, stamp)| _ = before.entry(file).or_insert(stamp));
        if built.is_ok() && happs.has_outgrown_the_process() {
            start_again();
        }
        let exit = match built.and_then(|()| check.run_once(Some(&args.selection), happs)) {
            // A zome is missing or half written while it is being built.
            Err(error) if (has_run && !happs.is_empty()) || error.is_of_a_build() => {
                terminal::error(&error.to_string());
                remove_stale_reports();
                built_from = None;
                error.exit()
            }
            outcome => outcome?,
        };
        has_run = true;
        if terminal::has_lost_its_reader() || interrupt::is_requested() {
            return Ok(exit);
        }
        terminal::note("watching for changes; Ctrl-C stops");
        let watched = [roots, sources].concat();
        if !wait_for_change(&before, || snapshot(&watched, &reports)) {
            return Ok(exit);
        }
        terminal::note("\n");
    }
}

/// Has the same command take this process's place, which frees the conductors. If that cannot be
/// done, the watch goes on as it is.
fn start_again() {
    let _ = terminal::with_stdout(|| {
        let mut command = Command::new(std::env::current_exe()?);
        Err::<(), _>(command.args(std::env::args_os().skip(1)).exec())
    });
}

/// Gives true once the files differ from `before` and have come to rest, since editors save in
/// steps. Gives false if the watch is interrupted.
fn wait_for_change(before: &Snapshot, look: impl Fn() -> Snapshot) -> bool {
    let mut last = before.clone();
    while !interrupt::is_requested() {
        sleep(POLL_INTERVAL);
        let now = look();
        if now == last && now != *before {
            return true;
        }
        last = now;
    }
    false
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
