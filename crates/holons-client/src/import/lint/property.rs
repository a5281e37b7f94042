//! Properties: their value types and their defaults.

use holons_model::ValueKind;

use super::kind::Kind;
use super::linter::Linter;
use super::schema::Part;
use super::values::misfit;

const REQUIRED: &str = "IsValueRequired";
const DEFAULT: &str = "DefaultValue";

pub(super) fn check<'s>(linter: &Linter<'s>, part: Part<'s>) {
    if !part.is(Kind::Property) {
        return;
    }
    if let Some(parent) = part.parent().filter(|it| !it.is_abstract())
        && linter.schema.binds("AbstractPropertyParent")
    {
        let message =
            format!("this extends {parent}, and MAP lets only an abstract property be extended");
        let help = "extend `PropertyType.TypeDescriptor`, or make that one abstract";
        return linter.warn(part, part.at_link("Extends"), message, help);
    }
    if let Some(value_type) = part
        .inherited("ValueType")
        .filter(|it| linter.is_sound(*it))
        && let Some((message, help)) = value_type_fault(linter, part, value_type)
    {
        return linter.warn(part, part.at_link("ValueType"), message, help);
    }
    if let Some(parent) = part.parent()
        && let Some(name) = [REQUIRED, DEFAULT].into_iter().find(|it| {
            parent.flag(REQUIRED)
                && parent.value(it).is_some()
                && part.value(it).is_none()
                && (*it == REQUIRED || part.flag(REQUIRED))
        })
    {
        let message = format!("this does not inherit the `{name}` of {parent}");
        return linter.warn(part, part.at_link("Extends"), message, "state it here too");
    }
    let Some(default) = part.value(DEFAULT) else {
        return;
    };
    // `DefaultValue` is declared to hold anything, but has to fit the property that it is on.
    if let Some(warning) = misfit(linter, DEFAULT, default, part) {
        linter.report(part, part.at_value(DEFAULT), warning);
    } else if !part.flag(REQUIRED) {
        let message = "this default never applies, as only a required property gets one".to_owned();
        linter.warn(
            part,
            part.at_value(DEFAULT),
            message,
            "set `IsValueRequired` to true, or remove the default",
        );
    }
}

fn value_type_fault<'s>(
    linter: &Linter<'s>,
    part: Part<'s>,
    value_type: Part<'s>,
) -> Option<(String, &'static str)> {
    let Kind::Value(kind) = value_type.kind()? else {
        return None;
    };
    let inherited = part.parent().and_then(|it| it.inherited("ValueType"));
    let is_contrary =
        |it: &Part<'s>| !it.is(Kind::Value(ValueKind::Any)) && it.kind() != value_type.kind();
    let is_dead_end = value_type.is_abstract() && value_type.referrer("Extends").is_none();
    Some(if let Some(inherited) = inherited.filter(is_contrary) {
        let message = format!(
            "{value_type} is {}, and the property that this extends takes {inherited}",
            value_type.noun()
        );
        (
            message,
            "extend `PropertyType.TypeDescriptor`, or keep the parent's kind of value",
        )
    } else if part.is_abstract() {
        return None;
    } else if kind == ValueKind::Enum && linter.variants(value_type).is_none() {
        (
            format!("{value_type} has no `Variants`, so no value fits"),
            "name an enum that has variants",
        )
    } else if kind == ValueKind::Any && value_type.is_abstract() {
        (
            format!("{value_type} is of no kind, so any value fits"),
            "name a string, integer, boolean, bytes or enum type; `BaseValueValueType.ValueType` says that any will do",
        )
    } else if is_dead_end && value_type.is_own() {
        (
            format!("{value_type} is abstract, and nothing extends it"),
            "remove its `IsAbstractType`",
        )
    } else if kind == ValueKind::Array && part.flag(REQUIRED) {
        (
            format!("this is required, and no value can be an array such as {value_type}"),
            "make it optional, or use a relationship for a list",
        )
    } else if part.name() == Some("Key") && kind != ValueKind::String {
        (
            format!(
                "`Key` holds a holon's key, which is a string, and {value_type} is {}",
                value_type.noun()
            ),
            "choose another name",
        )
    } else {
        return None;
    })
}
