//! A file's cases: their settings, shared set-up and data rows.

use std::collections::HashSet;
use std::time::Duration;

use dance_source::yaml::{Fields, MAX_VALUES, Node, Reader, shown};
use dance_source::{Diagnostic, agent_list_faults};

use super::duplicates::Likeness;
use super::duplicates::Twins;
use super::rows::Row;
use super::setup_files::Setup;
use super::vocabulary::{Redundancy, WrittenStep};
use super::{Heading, Vocabulary, Written};

/// One case, or one row of one, and the seed that generated it, if any.
pub(super) type FileCase<V> = (V, Option<u64>);

/// The cases of a text that stands alone, as a generated one does.
pub fn read_cases<V: Vocabulary>(reader: &Reader<'_>, root: &Node) -> Option<Vec<FileCase<V>>> {
    let fields = [&["version", "setup", "cases"], V::SHARED_FIELDS].concat();
    let file = reader.versioned(root, &fields)?;
    read_listed(reader, &file, &[])
}

/// `shared` is played before the file's own set-up.
pub(super) fn read_listed<V: Vocabulary>(
    reader: &Reader<'_>,
    file: &Fields<'_>,
    shared: &[Setup<'_>],
) -> Option<Vec<FileCase<V>>> {
    let own = file.get("setup").map(|steps| Setup { reader, steps });
    let setups = [shared, own.as_slice()].concat();
    let listed = file.need("cases")?;
    if listed.items().is_empty() {
        return reader.refuse(listed, "the file has no cases");
    }
    let (mut cases, mut names, mut weight) = (Vec::new(), HashSet::new(), 0);
    let mut twins = Twins::default();
    for node in listed.items() {
        let Some(fields) = reader.fields(node, V::CASE_FIELDS) else {
            continue;
        };
        let (name, likeness) = (fields.need("name"), Likeness::of(&fields));
        let rows = Row::all::<V>(reader, &fields);
        let mut null_column = Row::null_in_all(&rows).map(Redundancy::NullColumn);
        for row in rows {
            let title = row.title(name.and_then(|it| reader.name(it)).unwrap_or_default());
            let twin = twins.meet(&title, &likeness, row.columns());
            let idle = null_column.take().or(twin.map(Redundancy::Twin));
            let Some(case) = read_case(reader, &setups, [file, &fields], &row, title.clone(), idle)
            else {
                return too_many_values(reader, node);
            };
            weight += row.weight();
            if weight > MAX_VALUES {
                return too_many_values(reader, node);
            }
            if let Some(name) = name.filter(|_| !names.insert(title.clone())) {
                let message = format!("another case is called {}", shown(&title));
                reader.error(name, message);
            }
            cases.push(case);
        }
    }
    Some(cases)
}

fn too_many_values<T>(reader: &Reader<'_>, case: &Node) -> Option<T> {
    let message =
        format!("past the limit of {MAX_VALUES} values, with set-up and rows written out");
    reader.give_up(case.place, Diagnostic::error(message))
}

/// Gives `None` only if the row makes the case too large to read.
fn read_case<V: Vocabulary>(
    reader: &Reader<'_>,
    setups: &[Setup<'_>],
    [file, case]: [&Fields<'_>; 2],
    row: &Row<'_>,
    name: String,
    redundancy: Option<Redundancy>,
) -> Option<FileCase<V>> {
    let field = |name: &str| {
        let own = case.get(name).map(|it| row.fill(it));
        let shared = || file.get(name).filter(|_| V::SHARED_FIELDS.contains(&name));
        own.filter(|it| !it.is_null()).or_else(|| shared().cloned())
    };
    let text = |name| Some(reader.name(&field(name)?)?.to_owned());
    let heading = Heading {
        name,
        description: text("description").unwrap_or_default(),
        origin: (case.entry("name").map(|it| reader.origin(&it.0))).unwrap_or_default(),
        skip_reason: field("skip").and_then(|it| skip_reason(reader, &it)),
        deadline: field("deadline").and_then(|it| duration(reader, &it)),
        agents: field("agents").map_or_else(Vec::new, |it| agents(reader, &it)),
        seed: field("seed").and_then(|it| reader.count(&it)),
    };
    let seed = heading.seed;
    let filled = |it: &Setup<'_>| row.fill_from(it.reader, it.steps);
    let setup = (setups.iter()).flat_map(|it| WrittenStep::all(it.reader, &filled(it)));
    let setup = Vec::from_iter(setup);
    let steps = case.need("steps").map(|it| row.fill(it));
    if row.weight() > MAX_VALUES {
        return None;
    }
    if let Some(steps) = steps.as_ref().filter(|it| it.items().is_empty()) {
        reader.error(steps, "the case has no steps, so it would check nothing");
    }
    let steps = steps.map_or_else(Vec::new, |it| WrittenStep::all(reader, &it));
    let case = V::from_words(
        reader,
        Written {
            heading,
            field: &field,
            setup: &setup,
            steps: &steps,
            columns: row.columns().map(|it| it.0).collect(),
            redundancy,
        },
    );
    row.report_unused();
    Some((case, seed))
}

fn agents(reader: &Reader<'_>, listed: &Node) -> Vec<String> {
    let mut names = Vec::new();
    for node in listed.items() {
        names.extend(reader.name(node).map(str::to_owned));
        let fault = agent_list_faults(&names).next();
        if let Some(fault) = fault.filter(|_| !names.is_empty()) {
            reader.error(node, fault.to_string());
            names.pop();
        }
    }
    names
}

fn duration(reader: &Reader<'_>, node: &Node) -> Option<Duration> {
    parse_duration(reader.text(node)?)
        .or_else(|| reader.expected(node, "a time with its unit, such as 500ms, 30s or 2m"))
}

/// A time above zero, as in `30s`.
pub fn parse_duration(text: &str) -> Option<Duration> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = match unit {
        "ms" => Some(0.001),
        "s" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        "d" => Some(86_400.0),
        "w" => Some(604_800.0),
        _ => None,
    };
    let seconds = unit.zip(number.trim().parse::<f64>().ok());
    let time = seconds.and_then(|(unit, number)| Duration::try_from_secs_f64(unit * number).ok());
    time.filter(|it| !it.is_zero())
}

fn skip_reason(reader: &Reader<'_>, node: &Node) -> Option<String> {
    match reader.name(node)? {
        word if word.eq_ignore_ascii_case("false") => None,
        word if ["true", "yes", "no"]
            .iter()
            .any(|it| word.eq_ignore_ascii_case(it)) =>
        {
            let help = "say why the case is skipped, or write `false` to play it";
            reader.advise(node, format!("`{word}` is no reason to skip"), help)
        }
        reason => Some(reason.to_owned()),
    }
}
