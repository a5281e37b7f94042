//! Enums and their variants.

use std::collections::HashMap;

use holons_model::ValueKind;

use super::kind::Kind;
use super::linter::Linter;
use super::schema::Part;

pub(super) fn check<'s>(linter: &Linter<'s>, part: Part<'s>) {
    if let Some(parent) = part
        .parent()
        .filter(|it| it.is(Kind::Variant) && !it.is_abstract())
    {
        let message =
            format!("this extends the variant {parent}, and a value is only ever one variant");
        let help = "extend `MapEnumVariantValueType.EnumVariantValueType`";
        return linter.warn(part, part.at_link("Extends"), message, help);
    }
    if !part.is(Kind::Value(ValueKind::Enum)) {
        return;
    }
    if !part.is_abstract() && linter.variants(part).is_none() {
        let message = "this enum has no `Variants`, so no value fits".to_owned();
        return linter.warn(
            part,
            part.at_key(),
            message,
            "list its variants in the relationship `Variants`",
        );
    }
    if let Some(parent) = part.parent().filter(|it| linter.variants(*it).is_some())
        && part.target("Variants").is_some()
    {
        let message = format!("these variants replace those of {parent}, and do not add to them");
        let help =
            "extend `MapEnumValueType.EnumValueType`, and give this enum all of its variants";
        return linter.warn(part, part.at_link("Variants"), message, help);
    }
    let mut names = HashMap::new();
    for (variant, at) in part.links("Variants") {
        let is_home = |it: Part<'_>| {
            variant
                .key()
                .strip_prefix(it.key())
                .is_some_and(|it| it.starts_with('.'))
        };
        // Of enums that share a variant, the one whose key it bears is right, or else the first.
        let mut owners = variant.referrers("Variants").take(2);
        let owner = owners
            .find(|it| is_home(*it))
            .or(variant.referrer("Variants"));
        let (message, help) = if !linter.is_sound(variant) {
            linter.blame(part);
            continue;
        } else if variant.is_abstract() {
            (
                format!("the variant {variant} is abstract"),
                "list a variant that is not",
            )
        } else if let Some(owner) = owner.filter(|it| *it != part) {
            let message = format!("{variant} is a variant of {owner} too");
            linter.warn(
                part,
                at,
                message,
                "a variant belongs to one enum; give this one its own",
            );
            continue;
        } else if let Some(other) = names.insert(variant.name(), variant) {
            linter.blame(other);
            (
                format!("the variants {other} and {variant} have one name"),
                "give each its own `TypeName`",
            )
        } else {
            continue;
        };
        linter.warn(part, at, message, help);
        linter.blame(variant);
    }
}

pub(super) fn check_listed<'s>(linter: &Linter<'s>, part: Part<'s>) {
    if !part.is(Kind::Variant)
        || part.is_abstract()
        || part.referrer("Variants").is_some()
        || linter.load_fails()
    {
        return;
    }
    let home = (part.key().rsplit_once('.')).and_then(|(key, _)| linter.schema.get(key));
    if home.is_none_or(|it| linter.is_sound(it)) {
        let home = home.map_or("its enum".to_owned(), |it| it.to_string());
        let message = "no enum lists this variant, so it is no value".to_owned();
        linter.warn(
            part,
            part.at_key(),
            message,
            &format!("add it to the `Variants` of {home}, or remove it"),
        );
    }
}
