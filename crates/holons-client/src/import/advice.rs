//! Advice for load errors whose cause is more than a misspelt name.

use holons_model::LoadError;

use super::holon::{DESCRIBED_BY, ParsedHolon};

pub(super) const MOVE_TO_A_VALUE_TYPE: &str = "a property takes its limits from its `ValueType`; \
    move `Constraints` to a value type, and name that there";

/// For a member that the holon's type does not declare.
pub(super) fn for_member(holon: &ParsedHolon, name: &str) -> Option<&'static str> {
    let is = |kind: &str| holon.targets(DESCRIBED_BY).any(|it| it.contains(kind));
    Some(match name {
        "Constraints" if is("PropertyType") => MOVE_TO_A_VALUE_TYPE,
        "Constraints" if is("RelationshipType") => {
            "this Core is in MAP's older format, where a relationship has `MinCardinality` and \
             `MaxCardinality`; to use constraints, depend on today's Core"
        }
        "Constraints" => "move it to a string or integer value type",
        "ComponentOf" if is(".ConstraintType") || is("FormatRule") => {
            "a constraint or a key rule is `RuleOf` its schema"
        }
        "MinimumIsInclusive" | "MaximumIsInclusive" if is("CardinalityConstraint") => {
            "the bounds of a cardinality are always inclusive, so remove it"
        }
        "MinCardinality" | "MaxCardinality" if is("RelationshipType") => {
            "this is of MAP's older format; on this Core, put a cardinality such as \
             `ExactlyOne.CardinalityConstraint` in the relationship's `Constraints`"
        }
        "AllowsAdditionalProperties" | "AllowsAdditionalRelationships" if is("MetaHolonType") => {
            "this is of MAP's older format; on this Core every type is closed, so remove it and \
             declare each member"
        }
        _ => return None,
    })
}

/// For a key that no holon has.
pub(super) fn for_key(error: &LoadError) -> Option<&'static str> {
    let key = error.unresolved_key.as_deref()?;
    if key.ends_with(".StringValueConstraint") || key.ends_with(".IntegerValueConstraint") {
        return Some(
            "MAP's older format has a constraint for each bound; today's has one \
             `StringLengthConstraint.ConstraintType` or `NumericRangeConstraint.ConstraintType` for both",
        );
    }
    (error.key.as_deref() == Some("MAP.CoreSchemaSpace")).then_some(
        "this is a part of MAP's bootstrap folder, which loads only whole; give the folder that has manifest.json",
    )
}
