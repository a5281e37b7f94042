//! A declared relationship and its inverse, as a pair.

use super::kind::Kind;
use super::linter::Linter;
use super::relationship::ENDS;
use super::schema::Part;

/// How many relationships are tried as the one that an unpaired inverse was meant for.
const CANDIDATES: usize = 64;

/// The types that all holon types extend. A commit looks for no inverse's minimum at them.
const EVERY_HOLON: [&str; 2] = ["HolonType.TypeDescriptor", "TypeDescriptor"];

pub(super) fn check<'s>(linter: &Linter<'s>, declared: Part<'s>) {
    let Some(inverse) = declared
        .target("HasInverse")
        .filter(|it| linter.is_sound(*it))
    else {
        return;
    };
    let [source, target] = ENDS.map(|it| declared.target(it));
    let (message, help) = if inverse.is_abstract() != declared.is_abstract() {
        let message = format!("of this and its inverse {inverse}, only one is abstract");
        (
            message,
            "give a concrete relationship a concrete inverse".to_owned(),
        )
    } else if let (Some(source), Some(target)) = (source, target)
        && ENDS.map(|it| inverse.target(it)) != [Some(target), Some(source)]
    {
        let message = format!("the inverse {inverse} does not lead from {target} back to {source}");
        (
            message,
            "give the inverse this one's `TargetType` as its `SourceType`, and the other way round"
                .to_owned(),
        )
    } else if declared.name() == inverse.name() {
        let message = format!(
            "this has its inverse's name ({inverse}), and a link does not record its direction"
        );
        (
            message,
            "give the inverse a `TypeName` of its own".to_owned(),
        )
    } else {
        return check_settings(linter, declared, inverse);
    };
    linter.warn(declared, declared.at_link("HasInverse"), message, &help);
    linter.blame(inverse);
}

fn check_settings<'s>(linter: &Linter<'s>, declared: Part<'s>, inverse: Part<'s>) {
    for flag in ["IsDefinitional", "IsOrdered", "AllowsDuplicates"] {
        let is_mirrored = flag == "AllowsDuplicates" && declared.flag(flag);
        if inverse.flag(flag) && !is_mirrored {
            let message =
                format!("`{flag}` has no effect on an inverse, whose links follow from {declared}");
            linter.warn(
                inverse,
                inverse.at_value(flag),
                message,
                "remove it, or set it on the declared relationship",
            );
        }
    }
    if let Some(least) = linter.cardinality(inverse).needed()
        && let Some(source) = inverse.target("SourceType")
        && EVERY_HOLON.contains(&source.key())
    {
        linter.warn(
            inverse,
            least.place_in(inverse),
            format!("{least} has no effect on an inverse that starts at {source}"),
            "make it 0, or give the relationship a narrower `TargetType`",
        );
    }
    // Leaving it out altogether is judged with the other values that change nothing here.
    const DELETION: &str = "DeletionSemantic";
    for (part, other) in [(declared, inverse), (inverse, declared)] {
        let property = part
            .descriptor()
            .and_then(|it| linter.declarations(it).properties.get(DELETION));
        if property.is_some_and(|it| it.flag("IsValueRequired"))
            && part.value(DELETION).is_none()
            && other.value(DELETION).is_some()
        {
            let message =
                format!("this has no `{DELETION}`, which its type requires and {other} has");
            linter.warn(
                part,
                part.at_key(),
                message,
                "each direction has its own: `Allow`, `Block` or `Cascade`",
            );
        }
    }
}

pub(super) fn check_paired<'s>(linter: &Linter<'s>, part: Part<'s>) {
    if !part.is(Kind::Inverse)
        || part.is_abstract()
        || part.referrer("HasInverse").is_some()
        || linter.load_fails()
    {
        return;
    }
    // Its relationship may have a warning for naming something else as its inverse.
    let arriving = part
        .target("SourceType")
        .into_iter()
        .flat_map(|it| it.referrers("TargetType"));
    let mut candidates = arriving.take(CANDIDATES).filter(|it| it.is(Kind::Declared));
    if !candidates
        .any(|it| !linter.is_sound(it) && it.target("SourceType") == part.target("TargetType"))
    {
        let message = "no relationship has this as its inverse, so no holon can have it".to_owned();
        linter.warn(
            part,
            part.at_key(),
            message,
            "name it in the `HasInverse` of a declared relationship, or remove it",
        );
    }
}
