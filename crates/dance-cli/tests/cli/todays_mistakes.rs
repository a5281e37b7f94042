//! Single mistakes in a package of today's format.

use serde_json::Value::Null;

use crate::holons::{HARBOUR, Holons};
use crate::support::Desk;

const CODE: &str = "Code.StringLengthConstraint";
const DEGREES: &str = "Degrees.NumericRangeConstraint";
const COUNT: &str = "TwoToFour.CardinalityConstraint";
const KEY_RULE: &str = "LicenceKey.FormatRule";
const BOAT: &str = "Boat.HolonType";

fn is_told(edit: fn(&mut Holons) -> &mut Holons, texts: &[&str]) {
    let desk = Desk::empty();
    edit(&mut Holons::read(HARBOUR)).write(&desk, "x");
    let run = desk.dance(&["check", "--strict", "x"]).exits(1);
    let told = run.stdout.matches("--> x/schema.json:").count();
    assert_eq!(told, 1, "{}", run.stdout);
    texts.iter().fold(run, |run, text| run.prints(text));
}

macro_rules! mistakes {
    ($($name:ident: $edit:expr => $($text:expr),+;)*) => {$(
        #[test]
        fn $name() {
            is_told($edit, &[$($text),+]);
        }
    )*};
}

mistakes! {
    a_bound_without_its_flag: |it| it.set(CODE, "MaximumIsInclusive", Null)
        => "has a Maximum and no MaximumIsInclusive", "Code.MapStringValueType";
    a_flag_without_its_bound: |it| it.set(CODE, "Minimum", Null) => "has MinimumIsInclusive and no Minimum";
    no_bound: |it| it.set("UnderFour.StringLengthConstraint", "Maximum", Null)
        .set("UnderFour.StringLengthConstraint", "MaximumIsInclusive", Null) => "neither a Minimum nor a Maximum";
    a_negative_length: |it| it.set(CODE, "Minimum", -1) => "the Minimum -1, which is below 0";
    bounds_swapped: |it| it.set(DEGREES, "Minimum", 4) => "the Minimum 4 above its Maximum 3";
    equal_bounds_with_an_open_end: |it| it.set(DEGREES, "Minimum", 3) => "not both inclusive";
    no_integer_between: |it| it.set(DEGREES, "Minimum", 2).set(DEGREES, "MaximumIsInclusive", false)
        => "no integer is between";
    looser_than_inherited: |it| it.set("UnderFour.StringLengthConstraint", "Maximum", 9) => "has no effect";
    a_range_of_another_kind: |it| it.link("Degrees.MapIntegerValueType", "Constraints", "Length16k.StringLengthConstraint")
        => "does not apply to an integer type", "`NumericRangeConstraint`";
    a_range_on_a_property: |it| it.link("Year.PropertyType", "Constraints", DEGREES) => "move `Constraints` to a value type";
    a_range_on_a_relationship: |it| it.link("Faces", "Constraints", DEGREES) => "limits nothing here";
    a_cardinality_on_a_type: |it| it.link(BOAT, "Constraints", COUNT) => "move it to a relationship";
    a_cardinality_without_a_minimum: |it| it.set(COUNT, "Minimum", Null) => "has no Minimum", "CallsAt";
    no_cardinality: |it| it.unlink("Faces", "Constraints") => "this has no cardinality";
    cardinalities_that_exclude_each_other: |it| it.link("CallsAt", "Constraints", "ZeroOrOne.CardinalityConstraint")
        => "the minimum 2 (`TwoToFour.CardinalityConstraint`) is above the maximum 1";
    an_unused_cardinality: |it| it.copy(COUNT, "Spare.CardinalityConstraint") => "no relationship has this constraint";
    a_constraint_under_another_key: |it| it.set(CODE, "ConstraintName", "Sign") => "`Sign.StringLengthConstraint`";
    a_cardinality_of_the_older_format: |it| it.set("Faces", "MaxCardinality", 1)
        => "error: ", "`ExactlyOne.CardinalityConstraint`";
    a_constraint_that_is_a_component: |it| it.link(CODE, "ComponentOf", "HarbourSchema") => "is `RuleOf` its schema";
    a_rule_of_core: |it| it.relink(CODE, "RuleOf", "MAP Core Schema-v0.0.12") => "another package's schema";
    an_open_type: |it| it.set(BOAT, "AllowsAdditionalProperties", true) => "error: ", "every type is closed";
    an_unknown_binding: |it| it.set("Faces", "TargetBinding", "Head") => "`Version, Lineage`";
    an_inherited_member_listed_again: |it| it.link(BOAT, "InstanceProperties", "Key.PropertyType") => "which it inherits";
    a_concrete_property_extended: |it| it.relink("Nickname.PropertyType", "Extends", "CallSign.PropertyType")
        => "only an abstract property";
    no_display_name: |it| it.set(BOAT, "DisplayName", Null).set("Faces", "DisplayName", Null)
        => "this and 1 more have no `DisplayName`";
    a_place_with_no_parameter: |it| it.set(KEY_RULE, "TemplateString", "$0-$2") => "has only 2";
    no_template: |it| it.set(KEY_RULE, "TemplateString", "{Year}") => "is no template";
    a_required_link_that_a_delete_takes: |it| it.set("Sails", "DeletionSemantic", "Allow")
        => "deleting a `Boat.HolonType` can leave a `Tour.HolonType` that no commit accepts";
    a_required_source_that_a_delete_takes: |it| it.relink("HeldBy", "Constraints", "ExactlyOne.CardinalityConstraint")
        .set("Holds", "DeletionSemantic", "Allow") => "can leave a `Licence.Record`";
}

#[test]
fn a_link_that_only_the_last_delete_takes_gets_a_note() {
    let desk = Desk::empty();
    Holons::read(HARBOUR)
        .set("CalledAtBy", "DeletionSemantic", "Allow")
        .write(&desk, "x");
    let run = desk.dance(&["check", "--strict", "x"]).exits(0);
    run.prints("note: deleting a `Quay.HolonType` can leave a `Tour.HolonType`");
}

#[test]
fn a_key_that_its_rule_would_not_make_is_a_slip() {
    let desk = Desk::empty();
    Holons::read(HARBOUR).write(&desk, "x");
    let steps = "steps: [{stage: Old, type: Licence.Record, with: {Year: 1999}}, commit]";
    for (allow, code) in [("allow: other_key,", 0), ("", 1)] {
        desk.write(
            "x/tests/a.yaml",
            format!("version: 1\ncases: [{{name: a, {allow} {steps}}}]"),
        );
        desk.dance(&["test", "--strict", "x"]).exits(code);
    }
    desk.dance(&["test", "x"])
        .exits(0)
        .prints(r#"under another key than "L1999", which LicenceKey.FormatRule makes"#);
}
