//! How long `dance` takes beside another `dance`, and `dance check` at ten times the types.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::Outcome;
use crate::sample::{median, spread};
use crate::shell::{build_dance, seconds_of};
use crate::table::print_table;

const ROUNDS: usize = 15;
const FEW_TYPES: usize = 100;

#[derive(clap::Args)]
pub(crate) struct Comparison {
    /// For `check`, `release` and `set-ups`: another `dance`, such as the last release, to set this one against.
    #[arg(long)]
    pub(crate) against: Option<PathBuf>,
    /// For `release` and `set-ups`: the `dance` to measure, such as an installed one; else that of the test profile.
    #[arg(long, requires = "against")]
    pub(crate) dance: Option<PathBuf>,
    /// For `check`: a package that both check, with the Core.
    #[arg(long, requires = "against")]
    package: Option<PathBuf>,
    /// For `check`: a later release of Core, to check beside that of `--core`.
    #[arg(long, requires = "core")]
    later_core: Option<PathBuf>,
}

pub(crate) fn measure(core: Option<&Path>, comparison: &Comparison) -> Outcome<()> {
    let (dance, folder) = (build_dance()?, tempfile::tempdir()?);
    let check = |program: &Path, packages: &[&Path]| {
        let mut command = Command::new(program);
        command.arg("check").args(packages);
        command.args(core.iter().flat_map(|it| [Path::new("--core"), it]));
        command
    };
    let mut rows = Vec::new();
    if let (Some(other), Some(package)) = (&comparison.against, &comparison.package) {
        let paths = Vec::from_iter(core.into_iter().chain([package.as_path()]));
        rows.extend(take_turns(
            ROUNDS,
            [
                ("Baseline: the other `dance`".into(), check(other, &paths)),
                ("This one".into(), check(&dance, &paths)),
            ],
        )?);
    }
    if let (Some(core), Some(later)) = (core, &comparison.later_core) {
        let alone = |name: &str, core: &Path| {
            let mut command = Command::new(&dance);
            command.arg("check").arg(core);
            (name.to_owned(), command)
        };
        let pair = [
            alone("Baseline: Core alone", core),
            alone("The later Core", later),
        ];
        rows.extend(take_turns(ROUNDS, pair)?);
    }
    let generated = |types: usize| -> Outcome<_> {
        let file = folder.path().join(format!("{types}.json"));
        std::fs::write(&file, format!("{:#}", schema(types)))?;
        let mut command = check(&dance, &[&file]);
        command.arg("--strict");
        Ok((format!("{types} holon types"), command))
    };
    rows.extend(take_turns(
        ROUNDS,
        [generated(FEW_TYPES)?, generated(10 * FEW_TYPES)?],
    )?);
    print_table(
        "`dance check` | Median | Range | Runs | Against the row above",
        &rows,
    );
    Ok(())
}

/// A row for each of two commands, which alternate so that both meet the same machine.
fn take_turns(
    rounds: usize,
    [(base, mut first), (name, mut second)]: [(String, Command); 2],
) -> Outcome<[String; 2]> {
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for _ in 0..rounds {
        before.push(seconds_of(&mut first, "ok: ")?);
        after.push(seconds_of(&mut second, "ok: ")?);
    }
    let ratio = median(&after) / median(&before);
    Ok([
        format!("{base} | {} | ", spread(&before)),
        format!("{name} | {} | {ratio:.2} times the time", spread(&after)),
    ])
}

/// Each type has a bounded property of its own, and a relationship to the next type.
fn schema(types: usize) -> Value {
    let mut holons = vec![json!({
        "key": "Bench",
        "type": "Schema.HolonType",
        "properties": { "SchemaName": "Bench" },
        "relationships": [{ "name": "DependsOn", "target": "MAP Core Schema-v0.0.7" }],
    })];
    holons.extend((0..types).flat_map(|number| family(number, (number + 1) % types)));
    json!({ "holons": holons })
}

fn family(number: usize, next: usize) -> [Value; 6] {
    let [own, next] = [number, next].map(|it| format!("Thing{it}.HolonType"));
    let [property, value, limit] =
        ["PropertyType", "IntegerValueType", "MaximumValue"].map(|it| format!("Size{number}.{it}"));
    let (forward, back) = (
        format!("({own})-[Leads]->({next})"),
        format!("({next})-[Follows]->({own})"),
    );
    let named = |stem: &str| json!({ "TypeName": format!("{stem}{number}") });
    let link = |name| json!({ "TypeName": name, "MinCardinality": 0, "DeletionSemantic": "Allow" });
    [
        descriptor(
            &own,
            "HolonType.TypeDescriptor",
            "MetaHolonType.MetaTypeDescriptor",
            named("Thing"),
            &[
                ("InstanceProperties", &property),
                ("InstanceRelationships", &forward),
            ],
        ),
        descriptor(
            &property,
            "PropertyType.TypeDescriptor",
            "MetaPropertyType.MetaTypeDescriptor",
            named("Size"),
            &[("ValueType", &value)],
        ),
        descriptor(
            &value,
            "IntegerValueType.ValueType",
            "MetaIntegerValueType.MetaValueType",
            named("Size"),
            &[("Constraints", &limit)],
        ),
        json!({
            "key": limit,
            "type": "MaximumValue.IntegerValueConstraint",
            "properties": { "ConstraintIntegerValue": 9, "ConstraintIsInclusive": true },
        }),
        descriptor(
            &forward,
            "DeclaredRelationshipType.RelationshipType",
            "MetaDeclaredRelationshipType.MetaRelationshipType",
            link("Leads"),
            &[
                ("SourceType", &own),
                ("TargetType", &next),
                ("HasInverse", &back),
            ],
        ),
        descriptor(
            &back,
            "InverseRelationshipType.RelationshipType",
            "MetaInverseRelationshipType.MetaRelationshipType",
            link("Follows"),
            &[("SourceType", &next), ("TargetType", &own)],
        ),
    ]
}

fn descriptor(
    key: &str,
    parent: &str,
    meta_type: &str,
    properties: Value,
    edges: &[(&str, &str)],
) -> Value {
    let shared = [("Extends", parent), ("ComponentOf", "Bench")];
    let edges = shared.iter().chain(edges);
    let edges =
        Vec::from_iter(edges.map(|(name, target)| json!({ "name": name, "target": target })));
    json!({ "key": key, "type": meta_type, "properties": properties, "relationships": edges })
}
