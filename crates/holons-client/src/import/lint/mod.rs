//! Warnings about a schema, whose descriptors no commit validates.

mod bound;
mod constraint;
mod declarations;
mod deletion;
mod enumeration;
mod graph;
mod holon_type;
mod inverse;
mod key;
mod key_rule;
mod kind;
mod lineage;
mod links;
mod linter;
mod names;
mod property;
mod relationship;
mod schema;
mod schema_holon;
mod stray;
mod unevaluated;
mod value_type;
mod values;

use dance_source::Diagnostic;
use holons_model::ContentSet;
use linter::Linter;
use schema::{Part, Schema};

use super::ImportError;
use super::parse::parse_files;
use super::problem::Problems;

type Check = for<'s> fn(&Linter<'s>, Part<'s>);

/// Causes come before their effects. A holon that one check blames is spared the later ones, as is
/// all that extends it, so that one mistake gets one warning.
const FIRST_CHECKS: [Check; 4] = [
    lineage::check_resolved,
    key::check_unique,
    lineage::check,
    links::check_declared,
];
const CHECKS: [Check; 25] = [
    values::check,
    links::check,
    schema_holon::check_membership,
    schema_holon::check,
    constraint::check,
    constraint::check_owner,
    value_type::check,
    constraint::check_applicable,
    enumeration::check,
    relationship::check,
    inverse::check,
    relationship::check_satisfiable,
    holon_type::check,
    names::check_members,
    names::check,
    property::check,
    key_rule::check,
    key_rule::check_instance,
    key::check,
    value_type::check_used,
    constraint::check_attached,
    enumeration::check_listed,
    inverse::check_paired,
    relationship::check_listed,
    deletion::check,
];

/// Warns of what a load lets through in `package`: a descriptor that is unusable, contradictory
/// or without effect, and a field that nothing reads. It also names what we do not evaluate, in
/// `context` too: with a warning if the package relies on it, and otherwise with a note.
///
/// `context` holds the files of Core and of the packages that `package` depends on. A holon that
/// names a key which is in neither is passed over, as the load reports it. Fails if any file does
/// not parse.
pub fn lint_descriptors<'c>(
    package: &ContentSet,
    context: impl IntoIterator<Item = &'c ContentSet>,
) -> Result<Vec<Diagnostic>, ImportError> {
    let files = parse_files(package, |holon| holon)?;
    let mut others = Vec::new();
    for content in context {
        if !content.files_to_load.is_empty() {
            others.extend(parse_files(content, |holon| holon)?);
        }
    }
    let schema = Schema::new(
        others.iter().flat_map(|file| &file.holons),
        files.iter().flat_map(|file| &file.holons),
    );
    let linter = Linter::new(&schema);
    schema.own().for_each(|part| stray::check(&linter, part));
    let run = |checks: &[Check]| {
        for check in checks {
            let sound = schema.own().filter(|it| linter.is_sound(*it));
            sound.for_each(|part| check(&linter, part));
        }
    };
    run(&FIRST_CHECKS);
    unevaluated::check(&linter);
    run(&CHECKS);
    values::check_dispensable(&linter);

    let (mut warnings, mut parts) = (Vec::new(), schema.all());
    let with_owner = |is_own| move |file| (file, is_own);
    for (file, is_own) in
        (others.iter().map(with_owner(false))).chain(files.iter().map(with_owner(true)))
    {
        let mut problems = Problems::default();
        for field in &file.strays {
            problems.push(&field.span, stray::in_file(field, is_own));
        }
        for part in parts.by_ref().take(file.holons.len()) {
            for (span, warning) in linter.take_warnings(part) {
                problems.push(span, warning);
            }
        }
        warnings.extend(problems.placed_in(&file.source));
    }
    Ok(warnings)
}
