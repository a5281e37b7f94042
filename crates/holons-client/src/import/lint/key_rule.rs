//! Key rules, which only MAP's Core has.

use super::kind::Family;
use super::linter::Linter;
use super::schema::Part;
use crate::import::diagnostic::quoted;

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

fn check_template<'s>(linter: &Linter<'s>, rule: Part<'s>, template: &str) {
    let count = rule.targets(PARAMETERS).count();
    let mut places =
        (template.split('{').skip(1)).filter_map(|it| it.split_once('}')?.0.parse::<usize>().ok());
    if let Some(place) = places.find(|it| *it >= count) {
        let message = format!(
            "{} has the place {{{place}}}, and `{PARAMETERS}` has only {count}",
            quoted(template)
        );
        linter.warn(
            rule,
            rule.at_value("TemplateString"),
            message,
            "places count from 0; add a parameter, or correct the place",
        );
    }
}
