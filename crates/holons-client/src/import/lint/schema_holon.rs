//! Schema holons: their names, their components and their dependencies.

use std::collections::HashSet;

use dance_source::quoted;

use super::kind::Family;
use super::linter::Linter;
use super::schema::Part;

pub(super) fn check_membership<'s>(linter: &Linter<'s>, part: Part<'s>) {
    for link in ["ComponentOf", "RuleOf"] {
        if let Some(schema) = part.target(link).filter(|it| !it.is_own())
            && let Some(own) = linter.own_schema
            && (link == "ComponentOf" || part.is_rule())
        {
            let message = format!("this is `{link}` {schema}, which is another package's schema");
            linter.warn(
                part,
                part.at_link(link),
                message,
                &format!("name {own} here"),
            );
        }
    }
}

pub(super) fn check<'s>(linter: &Linter<'s>, schema: Part<'s>) {
    if !schema.is_one_of(Family::Schemas) {
        return;
    }
    if let Some(name) = schema.text("SchemaName").filter(|it| *it != schema.key()) {
        let message = format!("the `SchemaName` {} is not the key", quoted(name));
        linter.warn(
            schema,
            schema.at_value("SchemaName"),
            message,
            "a schema's key is its name; make them the same",
        );
    }
    let reached = dependencies(schema);
    if reached.contains(&schema.id) {
        let leads_back = |it: &(Part<'s>, _)| dependencies(it.0).contains(&schema.id);
        if let Some((next, at)) = schema.links("DependsOn").find(leads_back)
            && linter.is_sound(next)
        {
            let message = format!("this schema depends on itself, by way of {next}");
            linter.warn(schema, at, message, "remove one `DependsOn` of the cycle");
        }
    } else if let Some((user, used, other)) = undeclared_use(linter, schema, &reached) {
        let message =
            format!("{user} uses {used} of {other}, on which this schema does not depend");
        linter.warn(
            schema,
            schema.at_key(),
            message,
            &format!("add {other} to its `DependsOn`"),
        );
    } else if let Some(main) = linter.own_schema
        && schema.referrer("ComponentOf").is_none()
        && schema.referrer("DependsOn").is_none()
        && !schema.targets("DependsOn").any(Part::is_own)
    {
        let message = format!("nothing is `ComponentOf` this second schema, beside {main}");
        linter.warn(
            schema,
            schema.at_key(),
            message,
            "remove it, or name it in its descriptors",
        );
    }
}

/// All that `schema` depends on, directly or not.
fn dependencies(schema: Part<'_>) -> HashSet<usize> {
    let (mut reached, mut queue) = (HashSet::new(), vec![schema]);
    while let Some(next) = queue.pop() {
        queue.extend(next.targets("DependsOn").filter(|it| reached.insert(it.id)));
    }
    reached
}

/// A component, what it names, and the schema of that, which is not among those `reached`.
fn undeclared_use<'s>(
    linter: &Linter<'s>,
    schema: Part<'s>,
    reached: &HashSet<usize>,
) -> Option<(Part<'s>, Part<'s>, Part<'s>)> {
    let users = schema
        .referrers("ComponentOf")
        .filter(|it| linter.is_sound(*it));
    let mut uses = users.flat_map(|user| {
        let used = user.link_names().flat_map(move |name| user.targets(name));
        used.map(move |used| (user, used))
    });
    uses.find_map(|(user, used)| {
        let other = used
            .target("ComponentOf")
            .filter(|_| linter.is_sound(used))?;
        (other != schema && !reached.contains(&other.id)).then_some((user, used, other))
    })
}
