//! First cases for a hApp, from its types. Each is tried, and records what its call did.

mod in_rust;
mod sample;
mod trial;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use zome_probe::{HashKind, Shape};

use crate::app::{App, AppError, Zome};
use crate::editor_schema::schema_of;
use crate::run_context::RunContext;
use crate::script::Script;
use crate::starter::in_rust::in_rust;
use crate::starter::sample::{sample, word};
use crate::starter::trial::{Trial, TrialError, attempt};
use crate::value::{Value, cut};

/// How many functions that write are tried as the source of a hash that another one needs.
const MAKERS_TRIED: usize = 3;
/// A case has at most two calls before its own, and these name their results.
const RESULT_NAMES: [&str; 3] = ["made", "made_next", "made_last"];
/// Beside the case file, whose first line names it.
pub const SCHEMA_FILE: &str = ".case-file.schema.json";
const PREFACE: &str = "\
# First cases, made from the zomes' types. Each records what one call did when it was made.
# Add what should hold: `returns`, `rejected`, and a second agent with `agents` and `await_agreement`.
version: 1
cases:
";

/// The files that `dance new --happ` writes, and how their cases will go.
pub struct Starter {
    /// The text of `dance.yaml`.
    pub manifest: String,
    /// The text of the case file.
    pub cases: String,
    /// The text of the case file's JSON Schema.
    pub schema: String,
    /// In Rust, for an agent `alice`: a call that takes no input and passes, with what it did.
    pub rust_call: Option<String>,
    /// How many of its cases pass.
    pub passing: usize,
    /// For a fault, such as a panic.
    pub failing: usize,
    /// How many are skipped, for want of an input that works.
    pub skipped: usize,
}

/// A function that succeeded and wrote something.
struct Maker {
    function: String,
    step: String,
    /// The hashes in its result, by their names in a case.
    hashes: Vec<(HashKind, String)>,
}

/// `happ` and `folder` are real paths: where the hApp is, and where the files will go.
pub fn starter(
    app: App,
    happ: &Path,
    folder: &Path,
    progress: impl Fn(&str) + Send + Sync + 'static,
) -> Result<Starter, AppError> {
    let context = Arc::new(RunContext::new(app));
    *context.progress.lock() = Some(Arc::new(progress));
    let base = context.try_out(&Script::new(String::new(), Default::default()));
    base.map_err(sweet_stage::StageError::Invalid)?;
    let zomes = context
        .app
        .catalog
        .zomes
        .iter()
        .filter(|it| !it.code.is_integrity);
    let functions =
        Vec::from_iter(zomes.flat_map(|zome| zome.offered().map(move |it| (&**zome, it))));
    let mut trials: Vec<Option<Trial>> = functions.iter().map(|_| None).collect();
    let mut makers = Vec::new();
    for name in RESULT_NAMES {
        let mut next = Vec::new();
        for ((zome, function), trial) in functions.iter().zip(&mut trials) {
            if matches!(trial, Some((_, Ok(_) | Err(TrialError::Fault(_))))) {
                continue;
            }
            let better = match name == RESULT_NAMES[0] {
                true => step(&context.app, zome, function, &[]).map(|it| attempt(&context, it)),
                false => after_a_maker(&context, zome, function, &makers),
            };
            *trial = better
                .filter(|it| !matches!(it.1, Err(TrialError::Input(_))) || trial.is_none())
                .or(trial.take());
            next.extend(trial.as_ref().and_then(|it| Maker::of(function, it, name)));
        }
        makers = next;
    }
    let path = pathdiff::diff_paths(happ, folder)
        .filter(|it| *it != PathBuf::new())
        .unwrap_or(".".into());
    let mut starter = Starter {
        manifest: format!(
            "version: 1\nhapp: {}\n",
            serde_json::Value::from(path.to_string_lossy())
        ),
        cases: format!("# yaml-language-server: $schema={SCHEMA_FILE}\n{PREFACE}"),
        schema: schema_of(&context.app),
        rust_call: None,
        passing: 0,
        failing: 0,
        skipped: 0,
    };
    for ((zome, function), trial) in functions.into_iter().zip(trials) {
        starter.add(&context.app, zome, function, trial);
    }
    Ok(starter)
}

impl Maker {
    fn of(function: &str, (steps, ending): &Trial, name: &str) -> Option<Self> {
        let seen = ending.as_ref().ok().filter(|it| !it.writes.is_empty())?;
        Some(Self {
            function: function.to_owned(),
            step: format!("{steps}        as: {name}\n"),
            hashes: hashes_in(&format!("${name}"), seen.result.as_ref()?),
        })
    }
}

impl Starter {
    fn add(&mut self, app: &App, zome: &Zome, function: &str, trial: Option<Trial>) {
        let is_unique = app.catalog.find(function, None, None).is_ok();
        let title = if is_unique {
            function.to_owned()
        } else {
            format!("{function} of {} in {}", zome.code.name, zome.role)
        };
        let lacking = || {
            format!(
                "write an input: {}",
                cut(&zome.input(function).to_string(), 200)
            )
        };
        let (steps, ending) =
            trial.unwrap_or_else(|| (head(app, zome, function), Err(TrialError::Input(lacking()))));
        self.cases += &format!("\n  - name: {}\n", word(&title));
        match ending {
            Ok(seen) => {
                self.passing += 1;
                if self.rust_call.is_none()
                    && *zome.input(function) == Shape::Unit
                    && steps == head(app, zome, function)
                {
                    self.rust_call = Some(in_rust(zome, function, is_unique, &seen));
                }
                self.cases += &format!(
                    "    steps:\n{steps}        writes: [{}]\n",
                    seen.writes.join(", ")
                );
                self.cases += &seen
                    .result
                    .as_ref()
                    .and_then(lasting)
                    .map(|it| format!("        returns: {it}\n"))
                    .unwrap_or_default();
            }
            Err(TrialError::Fault(why)) => {
                self.failing += 1;
                self.cases += &format!(
                    "    description: {}\n    steps:\n{steps}",
                    word(&cut(&why, 200))
                );
            }
            Err(TrialError::Input(why)) => {
                self.skipped += 1;
                self.cases += &format!("    skip: {}\n    steps:\n{steps}", word(&cut(&why, 200)));
            }
        }
    }
}

/// A pattern for a result, if there is one that holds in every run.
fn lasting(result: &Value) -> Option<String> {
    match result {
        Value::Nil => Some("null".to_owned()),
        Value::Array(items) if items.is_empty() => Some("[]".to_owned()),
        Value::Array(items) => Some(format!("{{$length: {}}}", items.len())),
        Value::Map(_) => Some("{$not: null}".to_owned()),
        _ => None,
    }
}

/// The makers whose names share most with the function's are tried first.
fn after_a_maker(
    context: &Arc<RunContext>,
    zome: &Zome,
    function: &str,
    makers: &[Maker],
) -> Option<Trial> {
    let shared = |maker: &Maker| {
        maker
            .function
            .split('_')
            .skip(1)
            .filter(|it| function.contains(it))
            .count()
    };
    let mut makers = Vec::from_iter(makers.iter().filter(|it| !it.hashes.is_empty()));
    makers.sort_by_key(|it| std::cmp::Reverse(shared(it)));
    let steps = makers.iter().filter_map(|it| {
        Some(format!(
            "{}{}",
            it.step,
            step(&context.app, zome, function, &it.hashes)?
        ))
    });
    let mut trials: Vec<Trial> = Vec::new();
    for steps in steps.take(MAKERS_TRIED) {
        trials.push(attempt(context, steps));
        if trials.last().is_some_and(|it| matches!(&it.1, Ok(seen) if seen.result != Some(Value::Nil) || !seen.writes.is_empty())) {
            return trials.pop();
        }
    }
    trials.into_iter().min_by_key(|it| match it.1 {
        Err(TrialError::Fault(_)) => 0,
        Ok(_) => 1,
        Err(TrialError::Input(_)) => 2,
    })
}

fn head(app: &App, zome: &Zome, function: &str) -> String {
    let mut text = format!("      - call: {}\n", word(function));
    if app.catalog.find(function, None, None).is_err() {
        text += &format!(
            "        role: {}\n        zome: {}\n",
            word(&zome.role),
            word(&zome.code.name)
        );
    }
    text
}

fn step(app: &App, zome: &Zome, function: &str, hashes: &[(HashKind, String)]) -> Option<String> {
    let name = |wanted: HashKind| match wanted {
        HashKind::AgentPubKey => Some("$alice".to_owned()),
        _ => hashes
            .iter()
            .find(|it| wanted.takes(it.0))
            .map(|it| it.1.clone()),
    };
    Some(match &*zome.input(function) {
        Shape::Unit => head(app, zome, function),
        shape => format!(
            "{}        input: {}\n",
            head(app, zome, function),
            sample(shape, &name)?
        ),
    })
}

fn hashes_in(name: &str, result: &Value) -> Vec<(HashKind, String)> {
    let is_plain = |path: &str| {
        path.chars()
            .all(|it| it.is_alphanumeric() || "$._".contains(it))
    };
    let all = crate::value::hashes_in(name, result)
        .into_iter()
        .filter(|it| is_plain(&it.1));
    all.filter_map(|(hash, path)| Some((HashKind::of(&hash)?, path)))
        .collect()
}
