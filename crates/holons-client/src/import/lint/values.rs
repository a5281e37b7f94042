//! The properties of schema content: declared, present, and of the right kind.

use dance_source::{Diagnostic, quoted};
use holons_model::{BaseValue, ValueKind};

use super::declarations::Declarations;
use super::kind::{EVERY_DESCRIPTOR, Family, Kind};
use super::linter::Linter;
use super::schema::Part;

/// Nothing fails here without these. MAP refuses a descriptor that lacks one, if its Core validates them.
const DISPENSABLE: [&str; 4] = [
    "Description",
    "DisplayName",
    "SchemaName",
    "DeletionSemantic",
];
const VARIANTS_SHOWN: usize = 12;

pub(super) fn check<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let Some(descriptor) = part.descriptor().filter(|_| part.is_schema_content()) else {
        return;
    };
    // A constraint or a key rule that extends its kind holds the values that the kind declares.
    let holds_values = [Family::Constraints, Family::KeyRules].map(|it| part.is(Kind::Holon(it)));
    let parent = part.parent().filter(|_| holds_values.contains(&true));
    let common = linter
        .schema
        .get(EVERY_DESCRIPTOR)
        .filter(|_| !part.is_one_of(Family::Schemas));
    let owners = [Some(descriptor), parent, common];
    let scopes = Vec::from_iter(
        owners
            .into_iter()
            .flatten()
            .map(|it| linter.declarations(it)),
    );

    for (name, spans) in &part.holon().property_spans {
        let name = name.as_str();
        let Some(value) = part.value(name) else {
            continue;
        };
        if let Some(property) = scopes.iter().find_map(|it| it.properties.get(name)) {
            if let Some(warning) = misfit(linter, name, value, *property) {
                linter.report(part, &spans.value, warning);
            }
        } else if descriptor.flag("AllowsAdditionalProperties") {
            continue;
        } else if linter.schema.binds("NoUndescribedProperties") {
            linter.leave_to_load(part);
        } else {
            let names = scopes.iter().flat_map(|it| it.properties.keys().copied());
            let warning = Diagnostic::warning(format!("{descriptor} declares no property {}", quoted(name)))
                .with_suggestion(linter.suggest(name, names))
                .with_help("it has no effect here; correct its name, move it to the descriptor that it is about, or remove it");
            linter.report(part, &spans.name, warning);
        }
    }
    if linter.is_sound(part) {
        check_required(linter, part, linter.declarations(descriptor));
    }
}

fn check_required<'s>(linter: &Linter<'s>, part: Part<'s>, declared: &Declarations<'s>) {
    for (&name, property) in &declared.properties {
        let is_needed = match name {
            "TypeName" => true,
            "SchemaName" if part.is_one_of(Family::Schemas) => true,
            _ => !part.is_abstract() && !DISPENSABLE.contains(&name),
        };
        if !is_needed
            || !property.flag("IsValueRequired")
            || property.value("DefaultValue").is_some()
        {
            continue;
        }
        let shown = quoted(name);
        if part.value(name).is_none() {
            let help = match name {
                "MinCardinality" => "add it to `properties`; 0 makes the relationship optional",
                _ => "add it to `properties`",
            };
            linter.warn(
                part,
                part.at_key(),
                format!("this has no {shown}, which its type requires"),
                help,
            );
        } else if part.text(name).is_some_and(|it| it.trim().is_empty()) {
            linter.warn(
                part,
                part.at_value(name),
                format!("{shown} is blank"),
                "give it a value",
            );
        }
    }
}

/// One warning for each of those properties, at the first of the package's holons to lack it.
pub(super) fn check_dispensable(linter: &Linter<'_>) {
    if !linter.schema.binds("RequiredPropertyPresence") {
        return;
    }
    for name in DISPENSABLE {
        let mut lacking = linter.schema.own().filter(|part| {
            let declared = part
                .descriptor()
                .and_then(|it| linter.declarations(it).properties.get(name));
            part.value(name).is_none()
                && declared.is_some_and(|it| it.flag("IsValueRequired"))
                && part.is_schema_content()
                && !part.is_abstract()
                && linter.is_sound(*part)
        });
        let Some(first) = lacking.next() else {
            continue;
        };
        let who = match lacking.count() {
            0 => "this has".to_owned(),
            more => format!("this and {more} more have"),
        };
        let warning = Diagnostic::warning(format!(
            "{who} no `{name}`, without which MAP does not load a descriptor"
        ));
        linter.remark(
            first,
            first.at_key(),
            warning.with_help("add it to `properties`"),
        );
    }
}

/// Why `value`, written as `name`, is no value of `property`.
pub(super) fn misfit<'s>(
    linter: &Linter<'s>,
    name: &str,
    value: &BaseValue,
    property: Part<'s>,
) -> Option<Diagnostic> {
    let value_type = property
        .inherited("ValueType")
        .filter(|it| linter.is_sound(*it))?;
    let Kind::Value(kind) = value_type.kind()? else {
        return None;
    };
    let written = value.to_string();
    let (wanted, meant) = match (kind, value) {
        (ValueKind::String, BaseValue::StringValue(_)) => {
            return out_of_range(linter, name, value, " characters long", value_type);
        }
        (ValueKind::Integer, BaseValue::IntegerValue(_)) => {
            return out_of_range(linter, name, value, "", value_type);
        }
        (ValueKind::Boolean, BaseValue::BooleanValue(_)) => return None,
        (ValueKind::String, _) => ("a string".to_owned(), Some(format!("\"{written}\""))),
        (ValueKind::Integer, _) => {
            let number = written.trim().parse::<i64>().ok();
            ("an integer".to_owned(), number.map(|it| it.to_string()))
        }
        (ValueKind::Boolean, _) => (
            "a boolean".to_owned(),
            truth_meant(&written).map(|it| it.to_string()),
        ),
        (ValueKind::Bytes, _) => ("bytes".to_owned(), None),
        (ValueKind::Array, _) => ("an array".to_owned(), None),
        (ValueKind::Enum, _) => {
            let known = linter.variants(value_type)?;
            if value.as_str().is_some_and(|it| known.contains(it)) {
                return None;
            }
            let owner = value_type
                .chain()
                .find(|it| it.target("Variants").is_some())?;
            let variants = || owner.targets("Variants").filter_map(Part::name);
            let mut shown = Vec::from_iter(variants().take(VARIANTS_SHOWN));
            shown.extend((known.len() > VARIANTS_SHOWN).then_some("..."));
            let meant = linter.suggest(&written, variants()).map(str::to_owned);
            (format!("one of {}", quoted(&shown.join(", "))), meant)
        }
        _ => return None,
    };
    let found = match value {
        BaseValue::IntegerValue(_) => "integer",
        BaseValue::BooleanValue(_) => "boolean",
        BaseValue::StringValue(_) | BaseValue::EnumValue(_) | BaseValue::BytesValue(_) => "string",
    };
    let message = format!(
        "{} takes {wanted}, not the {found} {}",
        quoted(name),
        quoted(&written)
    );
    let warning = Diagnostic::warning(message).with_suggestion(meant.as_deref());
    Some(warning.with_help(format!("write a value of {value_type}")))
}

fn out_of_range<'s>(
    linter: &Linter<'s>,
    name: &str,
    value: &BaseValue,
    unit: &str,
    value_type: Part<'s>,
) -> Option<Diagnostic> {
    let mut sizes =
        (linter.range(value_type).bounds()).filter_map(|it| Some((it, it.measure.of(value)?)));
    let (broken, size) = sizes.find(|(bound, size)| !bound.admits((*size).into()))?;
    let name = quoted(name);
    let warning = Diagnostic::warning(format!(
        "{name} is {size}{unit}, which breaks {broken} of {value_type}"
    ));
    Some(warning.with_help("choose a value within the range, or widen the range"))
}

fn truth_meant(written: &str) -> Option<bool> {
    match written.trim().to_lowercase().as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}
