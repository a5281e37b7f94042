//! Required links that a delete can take away.

use dance_source::Diagnostic;

use super::kind::{Family, Kind};
use super::linter::Linter;
use super::relationship::{ENDS, is_relationship};
use super::schema::Part;

const SEMANTIC: &str = "DeletionSemantic";

/// A delete checks no minimum. Where a holon has no member to spare, every delete of one leaves it
/// invalid, which gets a warning. Where it may have, only the last does, which gets a note.
pub(super) fn check<'s>(linter: &Linter<'s>, part: Part<'s>) {
    let opposite = part.target("HasInverse").or(part.referrer("HasInverse"));
    let opposite = opposite.filter(|it| is_relationship(part) && linter.is_sound(*it));
    let (Some(opposite), [Some(source), Some(target)]) = (opposite, ENDS.map(|it| part.target(it)))
    else {
        return;
    };
    let range = linter.cardinality(part);
    let declared = if part.is(Kind::Declared) {
        part
    } else {
        opposite
    };
    let mut listers = declared.referrers("InstanceRelationships");
    let is_guarded = matches!(opposite.text(SEMANTIC), Some("Block" | "Cascade"))
        || target.key() == "HolonSpace.HolonType"
        || matches!(part.reader().deletion_ban(target.id), Ok(Some(_)));
    let is_of_data = |it: Part<'_>| it.is(Kind::Holon(Family::Data));
    let Some(least) = range.needed() else {
        return;
    };
    if is_guarded || part.is_abstract() || !is_of_data(target) || !listers.any(is_of_data) {
        return;
    }
    let cause = format!(
        "deleting a {target} can leave a {source} that no commit accepts, as {part} has {least}"
    );
    let told = match range
        .most
        .is_some_and(|it| it.end.written == least.end.written)
    {
        true => Diagnostic::warning(cause),
        false => Diagnostic::note(cause),
    };
    let help = format!("give this a `{SEMANTIC}` of `Block` or `Cascade`, or make that minimum 0");
    if opposite.is_own() {
        linter.remark(opposite, opposite.at_value(SEMANTIC), told.with_help(help));
    }
}
