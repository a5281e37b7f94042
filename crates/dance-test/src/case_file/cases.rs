//! A file's cases: their settings, shared set-up and data rows.

use std::collections::HashSet;
use std::time::Duration;

use holons_client::Diagnostic;

use super::rows::Row;
use super::steps::Planner;
use super::vocabulary::{CASE_FIELDS, FILE_FIELDS};
use crate::script::Script;
use crate::yaml::{Fields, MAX_VALUES, Node, Reader, shown};

/// One case, or one row of one, and the seed that generated it, if any.
type FileCase = (Script, Option<u64>);

pub(super) fn read(reader: &Reader<'_>, root: &Node) -> Option<Vec<FileCase>> {
    let file = reader.versioned(root, FILE_FIELDS)?;
    let listed = file.need("cases")?;
    if listed.items().is_empty() {
        return reader.refuse(listed, "the file has no cases");
    }
    let (mut cases, mut names, mut weight) = (Vec::new(), HashSet::new(), 0);
    for node in listed.items() {
        let Some(fields) = reader.fields(node, CASE_FIELDS) else {
            continue;
        };
        let name = fields.need("name");
        for row in Row::all(reader, &fields) {
            let Some(case) = read_case(reader, &file, &fields, &row) else {
                return too_many_values(reader, node);
            };
            weight += row.weight();
            if weight > MAX_VALUES {
                return too_many_values(reader, node);
            }
            if let Some(name) = name.filter(|_| !names.insert(case.0.name.clone())) {
                let message = format!("another case is called {}", shown(&case.0.name));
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
fn read_case(
    reader: &Reader<'_>,
    file: &Fields<'_>,
    case: &Fields<'_>,
    row: &Row<'_>,
) -> Option<FileCase> {
    let field = |name| Some(row.fill(case.get(name)?)).filter(|it| !it.is_null());
    let text = |name| Some(reader.name(&field(name)?)?.to_owned());
    let name = case.entry("name");
    let title = name.and_then(|it| reader.name(&it.1)).unwrap_or_default();
    let mut planner = Planner::new(
        reader,
        Script {
            name: row.title(title),
            description: text("description").unwrap_or_default(),
            origin: name.map(|it| reader.origin(&it.0)).unwrap_or_default(),
            skip_reason: field("skip").and_then(|it| skip_reason(reader, &it)),
            deadline: field("deadline").and_then(|it| duration(reader, &it)),
            needs_conductor: field("needs_conductor").and_then(|it| reader.boolean(&it))
                == Some(true),
            ..Script::default()
        },
    );
    for agent in field("agents").iter().flat_map(Node::items) {
        planner.add_agent(agent);
    }
    for agent in field("without_self_validation")
        .iter()
        .flat_map(Node::items)
    {
        planner.stop_self_validation(agent);
    }
    let seed = field("seed").and_then(|it| reader.count(&it));
    let setup = file.get("setup").map(|it| row.fill(it));
    let steps = case.need("steps").map(|it| row.fill(it));
    if row.weight() > MAX_VALUES {
        return None;
    }
    if let Some(steps) = steps.as_ref().filter(|it| it.items().is_empty()) {
        reader.error(steps, "the case has no steps, so it would check nothing");
    }
    for step in setup.iter().chain(&steps).flat_map(Node::items) {
        planner.step(step);
    }
    row.report_unused();
    Some((planner.into_script(), seed))
}

fn duration(reader: &Reader<'_>, node: &Node) -> Option<Duration> {
    let text = reader.text(node)?;
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = match unit {
        "ms" => Some(0.001),
        "s" => Some(1.0),
        "m" | "min" => Some(60.0),
        _ => None,
    };
    let seconds = unit.zip(number.trim().parse::<f64>().ok());
    let time = seconds.and_then(|(unit, number)| Duration::try_from_secs_f64(unit * number).ok());
    time.filter(|it| !it.is_zero())
        .or_else(|| reader.expected(node, "a time with its unit, such as 500ms, 30s or 2m"))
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
