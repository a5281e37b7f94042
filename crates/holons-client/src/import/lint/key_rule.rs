//! Key rules, and the keys that they give the package's instances.

use dance_source::quoted;
use holons_core::Template;

use super::kind::Family;
use super::linter::Linter;
use super::schema::Part;

const PARAMETERS: &str = "TemplateParameters";

pub(super) fn check<'s>(linter: &Linter<'s>, part: Part<'s>) {
    if let Some(template) = part
        .text("TemplateString")
        .filter(|_| part.is_one_of(Family::KeyRules))
    {
        check_template(linter, part, template);
    }
    let Some(rule) = part
        .target("InstanceKeyRule")
        .filter(|it| linter.is_sound(*it))
    else {
        return;
    };
    let needs_template = rule.text("TemplateString").is_none()
        && linter
            .declarations(rule)
            .properties
            .contains_key("TemplateString");
    let is_listed = |it: &Part<'s>| {
        it.name()
            .is_some_and(|name| linter.members_named(part, name).any(|member| member == *it))
    };
    let (message, help) = if rule.is_abstract() || needs_template {
        (
            format!("{rule} is a kind of key rule, and makes no key"),
            "name one rule of that kind",
        )
    } else if let Some(missing) = rule.targets(PARAMETERS).find(|it| !is_listed(it)) {
        (
            format!("the key rule {rule} reads {missing}, which this type does not have"),
            "add it to `InstanceProperties`",
        )
    } else {
        return;
    };
    linter.warn(part, part.at_link("InstanceKeyRule"), message, help);
}

fn check_template<'s>(linter: &Linter<'s>, rule: Part<'s>, text: &str) {
    let (count, shown) = (rule.targets(PARAMETERS).count(), quoted(text));
    let (message, help) = match Template::parse(text).map(|it| it.places().max()) {
        Some(Some(place)) if place >= count => (
            format!("{shown} has the place {{{place}}}, and `{PARAMETERS}` has only {count}"),
            "places count from 0; add a parameter, or correct the place",
        ),
        None if rule.is_rule() => (
            format!("{shown} is no template"),
            "write a place as `$0` or `{0}`, and what may be left out as `[1]` or `[-{1}]`",
        ),
        Some(_) | None => return,
    };
    linter.warn(rule, rule.at_value("TemplateString"), message, help);
}

pub(super) fn check_instance<'s>(linter: &Linter<'s>, part: Part<'s>) {
    if !part.is_schema_content()
        && let Ok(Some((rule, key))) = part.reader().derived_key(part.id)
        && let rule = part.schema.part(rule)
        && key != part.key()
        && linter.is_sound(rule)
    {
        let message = format!("the key does not agree with the key rule {rule}");
        let help = format!(
            "correct whichever is wrong; as it stands, its key would be {}",
            quoted(&key)
        );
        linter.warn(part, part.at_key(), message, &help);
    }
}
