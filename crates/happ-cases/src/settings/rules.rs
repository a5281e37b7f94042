//! The fields `allow` and `invariants` of a `dance.yaml`.

use std::cell::RefCell;
use std::collections::BTreeSet;

use dance_source::yaml::{Fields, Node, Reader, shown};

use crate::app::{ASKER, Allowance, App, Invariant, is_callback};
use crate::call::{Call, Expect};
use crate::checks::{self, Topic};
use crate::encode::encode;
use crate::pattern::Pattern;
use crate::term::{Term, TermKind, Terms};
use crate::value::{Name, Names};

const ALLOWANCE: &[&str] = &["check", "function", "entry_type", "link_type", "reason"];
const INVARIANT: &[&str] = &[
    "name",
    "call",
    "zome",
    "role",
    "input",
    "returns",
    "same_for_all",
];

pub(super) fn read_rules(reader: &Reader<'_>, fields: &Fields<'_>, app: &mut App) {
    for node in fields.items("allow") {
        allow(reader, node, app);
    }
    for node in fields.items("invariants") {
        let read = invariant(reader, node, app);
        app.invariants.extend(read);
    }
}

fn allow(reader: &Reader<'_>, node: &Node, app: &mut App) -> Option<()> {
    let (faults, fields) = (reader.faults(), reader.fields(node, ALLOWANCE)?);
    fields.need("reason").and_then(|it| reader.name(it));
    let word = fields.need("check")?;
    let Some(check) = checks::named(reader.name(word)?) else {
        reader.unknown(word, "check", &checks::words_of(|_| true));
        return None;
    };
    if check.topic == Topic::GraveFault {
        let help = "mend the zome, or leave the function out with `--skip`; one case can have its own `allow`";
        return reader.advise(word, format!("`{}` cannot be allowed", check.word), help);
    }
    let [functions, types, links] =
        ["function", "entry_type", "link_type"].map(|it| fields.items(it));
    if let Some(first) = types
        .first()
        .or(links.first())
        .filter(|_| check.topic != Topic::EntryType)
    {
        let message = format!("`{}` is allowed by `function` only", check.word);
        return reader.refuse(first, message);
    }
    if functions.is_empty() && types.is_empty() && links.is_empty() && reader.faults() == faults {
        return reader.refuse(
            node,
            "an allowance names a `function`, an `entry_type` or a `link_type`",
        );
    }
    let known = Vec::from_iter(
        app.types()
            .into_iter()
            .map(|it| it.0)
            .filter(|it| it.is_link),
    );
    for node in links {
        let names = Vec::from_iter(known.iter().map(|it| app.type_name(it)));
        match reader
            .name(node)
            .map(|name| names.iter().position(|it| it == name))
        {
            Some(Some(place)) => app.allowances.push(Allowance {
                check: check.word,
                name: app.type_title(&known[place]),
                is_of_a_type: true,
                origin: reader.origin(node),
            }),
            Some(None) => reader.unknown(
                node,
                "link type",
                &Vec::from_iter(names.iter().map(|it| &**it)),
            ),
            None => {}
        }
    }
    let zomes = app.catalog.zomes.clone();
    for (nodes, is_of_a_type) in [(functions, false), (types, true)] {
        for node in nodes {
            let (what, known): (_, Vec<String>) = match is_of_a_type {
                true => {
                    let all = zomes.iter().filter(|it| it.code.is_integrity);
                    let all = all.flat_map(|it| it.entry_types());
                    ("entry type", all.map(|it| it.name).collect())
                }
                false => {
                    let all = zomes.iter().flat_map(|it| &it.functions);
                    let sees_callbacks = check.holds_in_every_case() || check.compares_builds();
                    let all = all.filter(|it| sees_callbacks || !is_callback(it));
                    ("function", all.cloned().collect())
                }
            };
            // A zome knows its type `BlogPost` as `blog_post`.
            let spelt = |it: &str| it.replace('_', "").to_lowercase();
            let is_it =
                |it: &str, name: &str| it == name || (is_of_a_type && spelt(it) == spelt(name));
            match reader
                .name(node)
                .map(|name| known.iter().find(|it| is_it(it, name)))
            {
                Some(Some(name)) => app.allowances.push(Allowance {
                    check: check.word,
                    name: name.clone(),
                    is_of_a_type,
                    origin: reader.origin(node),
                }),
                Some(None) => {
                    reader.unknown(node, what, &Vec::from_iter(known.iter().map(|it| &**it)))
                }
                None => {}
            }
        }
    }
    Some(())
}

fn invariant(reader: &Reader<'_>, node: &Node, app: &mut App) -> Option<Invariant> {
    let (faults, fields) = (reader.faults(), reader.fields(node, INVARIANT)?);
    let (title, function) = (fields.need("name"), fields.need("call"));
    let (title, function) = (title?, function?);
    let name = reader.name(title)?;
    if checks::named(name).is_some() || app.invariants.iter().any(|it| it.name == name) {
        reader.error(title, format!("another check is called {}", shown(name)));
    }
    let agents = RefCell::new(BTreeSet::new());
    let check = &|_: &Node, name: &Name| Some(_ = agents.borrow_mut().insert(name.root.clone()));
    let (terms, names) = (Terms { reader, check }, Names::default());
    let role = fields.text("role");
    let call = Call {
        function: reader.name(function)?.to_owned(),
        zome: fields.text("zome"),
        role: (role.as_deref()).map(|it| Term::new(TermKind::Value(it.into()))),
        input: fields.entry("input").and_then(|it| terms.read(&it.1)),
        ..Call::default()
    };
    let found = (app.catalog).find(&call.function, call.zome.as_deref(), role.as_deref());
    let zome = (found.map_err(|it| reader.error(function, it.into_message()))).ok()?;
    let (shape, role) = (
        zome.input(&call.function),
        role.unwrap_or(zome.role.clone()),
    );
    if let Err(mistake) = encode(&call.function, call.input.as_ref(), &shape, &names) {
        match call.input {
            Some(_) => _ = terms.sound::<()>(Err(mistake)),
            None => reader.error(function, mistake.message),
        }
    }
    let pattern = fields.entry("returns").and_then(|it| terms.read(&it.1));
    let pattern = pattern.filter(|it| terms.sound(Pattern::of(it, &names)).is_some());
    let is_compared = fields.get("same_for_all").and_then(|it| reader.boolean(it));
    let mut expected = Vec::from_iter(pattern.map(Expect::Returns));
    expected.extend((is_compared == Some(true)).then_some(Expect::SameForAll));
    if expected.is_empty() && reader.faults() == faults {
        reader.error(
            node,
            "an invariant needs `returns`, or `same_for_all: true`",
        );
    }
    (app.mentioned).extend(agents.take().into_iter().filter(|it| it != ASKER));
    Some(Invariant {
        name: name.to_owned(),
        call,
        role,
        expected,
        origin: reader.origin(title),
    })
}
