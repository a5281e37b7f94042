//! Generated cases on a user's own hApp.

use std::path::{Path, PathBuf};

use happ_cases::project::ZomeSources;
use happ_cases::{App, project};
use happ_explore::{Exploration, ExplorationReport};
use happ_paths::{happ_around, manifest_for};

use super::{Args, FAILURES_FOLDER};
use crate::exit::{Error, Exit};
use crate::happ::zomes;
use crate::terminal::{self, BAD, GOOD, plain_lines, shell_path};

const CORPUS_FOLDER: &str = "dance-corpus";

pub fn run(mut args: Args) -> Result<Exit, Error> {
    if args.space.core.core.is_some() || args.differential {
        let why = "--core and --differential are for schema packages, and this is a hApp";
        return Err(Error::Usage(why.into()));
    }
    args.reports.check(&[])?;
    let around = happ_around(args.paths.first().map_or(Path::new("."), |it| it));
    if let Some((happ, cases)) = around.filter(|_| args.happ.is_none()) {
        args.happ = Some(happ);
        args.paths.splice(..args.paths.len().min(1), [cases]);
    }
    crate::interrupt::listen()?;
    let (exploration, failures) = exploration(&args)?;
    let spinner = terminal::spinner("starting");
    let progress = spinner.clone();
    let report = exploration
        .on_set_up(terminal::progress(&spinner))
        .on_progress(move |cases, findings| {
            progress.set_message(format!("cases: {cases}, findings: {findings}"))
        })
        .run();
    spinner.finish_and_clear();
    let report = report?;
    let mut run = report.as_run();
    let shortfall = args.reports.shortfall(&run);
    if !args.reports.takes_stdout() {
        terminal::print(&text(&args, &report, &failures, shortfall.as_deref()))?;
    }
    let has_passed = report.has_passed() && shortfall.is_none();
    shortfall.into_iter().for_each(|it| run.fail_for(it));
    args.reports.write(&run)?;
    Ok(Exit::of(has_passed))
}

/// Also gives the folder of its failures.
fn exploration(args: &Args) -> Result<(Exploration, PathBuf), Error> {
    let usual = args
        .happ
        .as_deref()
        .map_or(".".into(), project::default_cases);
    let paths = if args.paths.is_empty() {
        &[usual][..]
    } else {
        &args.paths
    };
    let manifest = manifest_for(&paths[0]).map(|it| it.0);
    let unused = (args.happ.as_deref()).filter(|it| manifest.is_none() && it.is_file());
    if let Some((beside, true)) = unused.and_then(manifest_for)
        && args.happ.as_ref() != Some(&beside)
    {
        terminal::note(&format!(
            "{} is not used; to use it, name it with --happ",
            beside.display()
        ));
    }
    let builds = !args.build.no_build;
    if let Some(old) = &args.against {
        zomes::open_old(old, builds)?;
    }
    let app = zomes::open_fresh(args.happ.as_deref(), manifest.as_deref(), builds)?;
    let sources = ZomeSources::find(args.happ.as_deref(), manifest.as_deref())?;
    let app = with_lines(app, builds.then_some(&sources), args.reports.needs_lines())?;
    let failures = (args.failures.clone()).unwrap_or_else(|| {
        let kind = if args.against.is_some() {
            "-against-old"
        } else {
            ""
        };
        Path::new(FAILURES_FOLDER).join(project::folder_name(&app) + kind)
    });
    let corpus = (args.corpus.clone())
        .unwrap_or_else(|| Path::new(CORPUS_FOLDER).join(project::folder_name(&app)));
    let mut exploration = Exploration::new(app)
        .corpus_in(corpus)
        .seed(args.seed)
        .only(args.only.iter().map(|it| it.trim()))
        .skip(args.skip.iter().map(|it| it.trim()))
        .failures_in(&failures);
    // A project with no `tests` has manifests where case files are looked for.
    let examples = paths.iter().map(|it| project::cases_at(it));
    let examples = examples.filter(|it| it.exists() && !it.join("dance.yaml").exists());
    exploration = examples.fold(exploration, Exploration::learn_from);
    exploration = args.against.iter().fold(exploration, Exploration::against);
    exploration = args.cases.into_iter().fold(exploration, Exploration::cases);
    exploration = args
        .threads
        .into_iter()
        .fold(exploration, Exploration::threads);
    exploration = args.time.into_iter().fold(exploration, Exploration::time);
    exploration = args.steps.into_iter().fold(exploration, Exploration::steps);
    exploration = args
        .agents
        .into_iter()
        .fold(exploration, Exploration::agents);
    Ok((exploration, failures))
}

/// Unless lines are needed, an exploration goes without them if they cannot be built.
fn with_lines(app: App, sources: Option<&ZomeSources>, are_needed: bool) -> Result<App, Error> {
    match zomes::with_lines(app.clone(), sources, are_needed, true) {
        Err(error) if !are_needed => {
            terminal::note(&format!("lines are not counted: {error}"));
            Ok(app)
        }
        outcome => outcome,
    }
}

fn text(
    args: &Args,
    report: &ExplorationReport,
    failures: &Path,
    shortfall: Option<&str>,
) -> String {
    let text = if args.coverage {
        report.with_coverage()
    } else {
        report.to_string()
    };
    let text = plain_lines(&text);
    let (details, summary) = text.rsplit_once('\n').unwrap_or(("", &text));
    let styled = details
        .lines()
        .map(|line| match line.starts_with("finding: ") {
            true => format!("{BAD}{line}{BAD:#}\n"),
            false => format!("{line}\n"),
        });
    let mut text = String::from_iter(styled).trim_end().to_owned() + "\n\n";
    if report.findings().iter().any(|it| it.file().is_some()) {
        let manifest = args.paths.first().and_then(|it| manifest_for(it));
        let happ = args.happ.as_deref().or(manifest.as_ref().map(|it| &*it.0));
        let happ = happ.map(|it| format!(" --happ {}", shell_path(it)));
        let (happ, folder) = (happ.unwrap_or_default(), shell_path(failures));
        text += &format!("to play the saved cases: dance test{happ} {folder}\n");
    }
    text.extend(shortfall.map(|it| format!("{BAD}error{BAD:#}: {it}\n")));
    match report.has_passed() && shortfall.is_none() {
        true => format!("{text}{GOOD}ok{GOOD:#}: {summary}"),
        false => format!("{text}{BAD}FAILED{BAD:#}: {summary}"),
    }
}
