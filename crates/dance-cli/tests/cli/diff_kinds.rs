//! Each kind of change, in both directions. Every example is played again as a user would.

use serde_json::Value;

use crate::fleet::{FERRY, Fleet, PORT, ROOT, TEXT, TUG, VESSEL};
use crate::support::Desk;

type Edit = fn(&mut Fleet) -> &mut Fleet;

const AS_IS: Edit = |it| it;
const ANY: &str = "BaseValueValueType.ValueType";
const YARD: &str = "Yard.HolonType";
const OPEN: &str = "AllowsAdditionalProperties";
const OPEN_TO_LINKS: &str = "AllowsAdditionalRelationships";

/// The kinds of the changes. `!` marks one that breaks, and `!!` one that has an example too.
fn kinds(desk: &Desk, old: &str, new: &str) -> String {
    let outcome = desk.dance(&["diff", old, new, "--json", "-"]);
    let diff: Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
    let kind = |change: &Value| {
        let example = change["example"]["steps"].as_str();
        example.inspect(|steps| replay(desk, steps, old, new));
        let marks = usize::from(change["breaking"] == true) + usize::from(example.is_some());
        format!("{}{}", change["kind"].as_str().unwrap(), "!".repeat(marks))
    };
    let mut kinds = Vec::from_iter(diff["changes"].as_array().unwrap().iter().map(kind));
    kinds.sort();
    let kinds = kinds.join(" ");
    assert_eq!(diff["breaking"], kinds.contains('!'));
    outcome.exits(kinds.contains('!').into());
    kinds
}

fn replay(desk: &Desk, steps: &str, old: &str, new: &str) {
    let steps = String::from_iter(steps.lines().map(|it| format!("    {it}\n")));
    for (package, code, verdict) in [(old, 0, "1 passed"), (new, 1, "1 failed")] {
        let file = format!("version: 1\ncases:\n  - name: it\n    steps:\n{steps}");
        desk.write(&format!("{package}/tests/it.yaml"), file);
        desk.dance(&["test", package]).exits(code).prints(verdict);
    }
}

fn compare(start: Edit, edit: Edit, forth: &str, back: &str) {
    let (desk, mut fleet) = (Desk::empty(), Fleet::new());
    start(&mut fleet).write(&desk, "a");
    edit(&mut fleet).write(&desk, "b");
    assert_eq!(
        [kinds(&desk, "a", "b"), kinds(&desk, "b", "a")],
        [forth, back]
    );
}

/// One test for each row: its name, what both versions have, the edit, and the kinds both ways.
macro_rules! changes {
    ($($name:ident: $start:expr, $edit:expr => $forth:literal, $back:literal;)*) => {
        $(#[test] fn $name() { compare($start, $edit, $forth, $back) })*
    };
}

changes! {
    nothing: AS_IS, AS_IS => "", "";
    prose: AS_IS, |it| it.set(TUG, "Description", "Pulls.") => "fields_changed", "fields_changed";
    a_type: AS_IS, |it| it.remove(TUG).remove("Fuel").remove("Fuels").remove("Wind").remove("Diesel")
        => "type_removed!!", "type_added";
    abstractness: AS_IS, |it| it.set(TUG, "IsAbstractType", true) => "type_abstract!!", "type_concrete";
    other_properties: AS_IS, |it| it.set(TUG, OPEN, true) => "type_opened", "type_closed!!";
    other_relationships: AS_IS, |it| it.set(TUG, OPEN_TO_LINKS, true) => "type_opened", "type_closed!!";
    openness_of_an_abstract_type: AS_IS, |it| it.set(VESSEL, OPEN, true) => "type_opened", "type_closed";
    a_targeted_ancestor: AS_IS,
        |it| it.point(TUG, "Extends", &[ROOT]).link(TUG, "InstanceProperties", "Callsign")
        => "ancestor_removed!!", "ancestor_added";
    an_ancestor_that_nothing_targets: |it| it.holon_type(YARD, ROOT).set(YARD, "IsAbstractType", true),
        |it| it.point(PORT, "Extends", &[YARD]) => "ancestor_added", "ancestor_removed";
    an_abstract_type_with_a_subtype: |it| it.holon_type(YARD, ROOT).set(YARD, "IsAbstractType", true).point(PORT, "Extends", &[YARD]),
        |it| it.remove(YARD).point(PORT, "Extends", &[ROOT]) => "ancestor_removed type_removed!", "ancestor_added type_added";
    two_members_of_one_name: AS_IS, |it| it.property(TUG, "Callsign.Second", TEXT)
        => "holon_added type_unusable!!", "holon_removed type_usable";
    data_of_the_package: AS_IS, |it| it.add("Oban", PORT) => "holon_added", "holon_removed!";
}

changes! {
    an_optional_property: AS_IS, |it| it.property(VESSEL, "Flag", TEXT)
        => "property_added", "property_removed!!";
    a_required_property: AS_IS, |it| it.property(VESSEL, "Flag", TEXT).set("Flag", "IsValueRequired", true)
        => "property_added!!", "property_removed!!";
    a_required_property_with_a_default: AS_IS,
        |it| it.property(TUG, "Flag", TEXT).set("Flag", "IsValueRequired", true).set("Flag", "DefaultValue", "Red")
        => "property_added!!", "property_removed!!";
    a_property_of_an_open_type: |it| it.set(TUG, OPEN, true), |it| it.property(TUG, "Flag", TEXT)
        => "property_added!!", "property_removed";
    a_property_of_any_kind_on_an_open_type: |it| it.set(TUG, OPEN, true), |it| it.property(TUG, "Flag", ANY)
        => "property_added", "property_removed";
    a_key_of_any_text: AS_IS, |it| it.property(TUG, "Key.OfTugs", TEXT) => "property_added", "property_removed";
    a_key_of_bounded_length: AS_IS, |it| it.property(TUG, "Key.OfTugs", "Label") => "property_added!!", "property_removed";
    an_abstract_property: AS_IS, |it| it.set("Decks", "IsAbstractType", true) => "fields_changed", "fields_changed";
    an_abstract_variant: AS_IS, |it| it.set("Wind", "IsAbstractType", true) => "fields_changed", "fields_changed";
    a_property_moved_to_all_subtypes: AS_IS,
        |it| it.point(VESSEL, "InstanceProperties", &[])
            .link(TUG, "InstanceProperties", "Callsign").link(FERRY, "InstanceProperties", "Callsign")
        => "property_removed!", "property_added!";
    the_name_of_a_property: AS_IS, |it| it.set("Decks", "TypeName", "Levels")
        => "property_renamed!!", "property_renamed!!";
    only_the_key_of_a_property: AS_IS, |it| it.remove("Decks").property(FERRY, "Decks.PropertyType", "DeckCount")
        => "", "";
    being_required: AS_IS, |it| it.set("Decks", "IsValueRequired", true)
        => "property_required!!", "property_optional";
    being_required_with_a_default: AS_IS, |it| it.set("Fuel", "IsValueRequired", false)
        => "property_optional", "property_required!!";
    a_default: AS_IS, |it| it.set("Fuel", "DefaultValue", "Wind") => "default_changed", "default_changed";
    no_default: AS_IS, |it| it.set("Fuel", "DefaultValue", Value::Null) => "default_changed!!", "default_changed";
    a_default_that_is_no_variant: AS_IS, |it| it.set("Fuel", "DefaultValue", "Coal")
        => "default_changed!!", "default_changed";
    a_default_out_of_range: |it| it.set("Decks", "IsValueRequired", true).set("Decks", "DefaultValue", 9),
        |it| it.set("Decks", "DefaultValue", 10) => "default_changed!!", "default_changed";
    a_default_too_short: |it| it.set("Callsign", "DefaultValue", "éé"), |it| it.set("Callsign", "DefaultValue", "é")
        => "default_changed!!", "default_changed";
    no_default_and_no_need: AS_IS, |it| it.set("Fuel", "DefaultValue", Value::Null).set("Fuel", "IsValueRequired", false)
        => "default_changed property_optional", "default_changed property_required!!";
}

changes! {
    a_kind: AS_IS, |it| it.point("Decks", "ValueType", &["Label"]).remove("DeckCount").remove("Most")
        => "kind_changed!! value_type_changed", "kind_changed!! value_type_changed";
    any_kind: AS_IS, |it| it.point("Berths", "ValueType", &[ANY])
        => "kind_changed value_type_changed", "kind_changed!! value_type_changed";
    an_enum_for_text: |it| it.property(PORT, "Sells", "Fuels"), |it| it.point("Sells", "ValueType", &[TEXT])
        => "kind_changed!! value_type_changed", "kind_changed!! value_type_changed";
    another_value_type_of_one_kind: AS_IS, |it| it.point("Berths", "ValueType", &["DeckCount"])
        => "range_narrowed!! value_type_changed", "range_widened value_type_changed";
    a_least_length: AS_IS, |it| it.set("Shortest", "ConstraintLength", 3) => "range_narrowed!!", "range_widened";
    a_greatest_length: AS_IS, |it| it.remove("Longest") => "range_widened", "range_narrowed!!";
    a_least_length_of_none: |it| it.remove("Shortest"), |it| it.constraint("Label", "Shortest", "MinimumLength", 0)
        => "", "";
    a_length_too_great_to_show: |it| it.remove("Longest"), |it| it.constraint("Label", "Longest", "MaximumLength", i64::MAX - 1)
        => "range_narrowed!", "range_widened";
    an_inherited_least_value: AS_IS, |it| it.set("Fewest", "ConstraintIntegerValue", 2)
        => "range_narrowed!!", "range_widened";
    a_range_that_moves_away: |it| it.point("Berths", "ValueType", &["DeckCount"]),
        |it| it.set("Fewest", "ConstraintIntegerValue", 20).set("Most", "ConstraintIntegerValue", 30)
        => "range_narrowed!! range_widened", "range_narrowed!! range_widened";
    an_exclusive_bound: AS_IS, |it| it.set("Most", "ConstraintIsInclusive", false)
        => "range_narrowed!!", "range_widened";
    one_bound_in_two_spellings: AS_IS,
        |it| it.set("Most", "ConstraintIsInclusive", false).set("Most", "ConstraintIntegerValue", 10) => "", "";
    a_constraint_of_another_kind: AS_IS, |it| it.link("DeckCount", "Constraints", "Longest")
        => "constraint_unusable!!", "constraint_usable";
    a_variant: AS_IS, |it| it.remove("Wind") => "variant_removed!!", "variant_added";
    a_base_whose_only_subtype_is_narrower: |it| it.remove("Berths").constraint("Count", "Ceiling", "MaximumValue", 100),
        |it| it.set("Ceiling", "ConstraintIntegerValue", 50) => "range_narrowed!", "range_widened";
    a_value_type_that_narrows_as_it_falls_out_of_use: AS_IS,
        |it| it.point("Callsign", "ValueType", &[TEXT]).set("Longest", "ConstraintLength", 4)
        => "range_narrowed! range_widened range_widened value_type_changed",
           "range_narrowed!! range_narrowed!! range_widened value_type_changed";
    a_value_type_for_other_packages: |it| it.remove("Decks"), |it| it.set("Most", "ConstraintIntegerValue", 8)
        => "range_narrowed!", "range_widened";
}

changes! {
    an_optional_relationship: AS_IS, |it| it.relationship(TUG, "Tows", VESSEL, "TowedBy")
        => "relationship_added", "relationship_removed!!";
    a_required_relationship: AS_IS, |it| it.relationship(TUG, "BasedAt", PORT, "BaseOf").set("BasedAt", "MinCardinality", 1)
        => "relationship_added!!", "relationship_removed!!";
    a_relationship_of_an_open_type: |it| it.set(TUG, OPEN_TO_LINKS, true), |it| it.relationship(TUG, "BasedAt", PORT, "BaseOf")
        => "relationship_added!!", "relationship_removed";
    an_inverse_at_an_open_type: |it| it.set(PORT, OPEN_TO_LINKS, true), |it| it.relationship(TUG, "BasedAt", PORT, "BaseOf")
        => "inverse_added!! relationship_added", "relationship_removed!!";
    the_name_of_a_relationship: AS_IS, |it| it.set("CallsAt", "TypeName", "Visits")
        => "relationship_renamed!!", "relationship_renamed!!";
    the_name_of_an_inverse: AS_IS, |it| it.set("ServedBy", "TypeName", "VisitedBy")
        => "inverse_renamed!", "inverse_renamed!";
    fewest_members: |it| it.set("CallsAt", "MinCardinality", 1), |it| it.set("CallsAt", "MinCardinality", 2)
        => "cardinality_tightened!!", "cardinality_loosened";
    most_members: AS_IS, |it| it.set("CallsAt", "MaxCardinality", 2)
        => "cardinality_tightened!!", "cardinality_loosened";
    too_many_members_to_show: AS_IS, |it| it.set("CallsAt", "MaxCardinality", i64::MAX - 1)
        => "cardinality_tightened!", "cardinality_loosened";
    most_sources: AS_IS, |it| it.set("ServedBy", "MaxCardinality", 1)
        => "cardinality_tightened!!", "cardinality_loosened";
    any_sources: AS_IS, |it| it.set("ServedBy", "MinCardinality", 1) => "inverse_required!!", "inverse_optional";
    fewest_sources: |it| it.set("ServedBy", "MinCardinality", 1), |it| it.set("ServedBy", "MinCardinality", 2)
        => "cardinality_tightened!!", "cardinality_loosened";
    a_new_type_that_an_old_one_needs: AS_IS,
        |it| it.holon_type(YARD, ROOT).relationship(YARD, "Built", TUG, "BuiltBy").set("BuiltBy", "MinCardinality", 1)
        => "inverse_required!! type_added", "inverse_optional type_removed!!";
    needs_in_a_circle: |it| it.set("CallsAt", "MinCardinality", 2).set("Shelters", "MinCardinality", 1).set("ShelteredBy", "MaxCardinality", 1),
        |it| it.set("Most", "ConstraintIntegerValue", 8) => "range_narrowed!!", "range_widened";
    a_narrower_target: AS_IS, |it| it.point("Shelters", "TargetType", &[TUG]).point("ShelteredBy", "SourceType", &[TUG])
        => "target_changed!!", "target_changed";
    a_target_among_types: |it| it.relationship(PORT, "Reports", "ValueType.TypeDescriptor", "ReportedBy"),
        |it| it.point("Reports", "TargetType", &["Count"]) => "target_changed!!", "target_changed";
    a_type_that_data_links_to: |it| it.relationship(PORT, "Reports", "Count", "ReportedBy"),
        |it| it.remove("DeckCount").point("Decks", "ValueType", &["Count"])
        => "holon_removed! range_widened value_type_changed", "range_narrowed!! value_type_changed";
    an_ancestor_of_a_type_that_data_links_to: |it| it.relationship(PORT, "Reports", "Count", "ReportedBy"),
        |it| it.point("DeckCount", "Extends", &["IntegerValueType.ValueType"]).link("DeckCount", "Constraints", "Fewest")
        => "ancestor_removed!", "";
    duplicates_left_to_an_open_type: |it| it.set(FERRY, OPEN_TO_LINKS, true).set("CallsAt", "AllowsDuplicates", true),
        |it| it.remove("CallsAt").remove("ServedBy") => "relationship_removed!", "relationship_added!!";
    a_needed_link_left_to_an_open_type:
        |it| it.holon_type(YARD, FERRY).set(YARD, OPEN, true).set(YARD, OPEN_TO_LINKS, true).set("ServedBy", "MinCardinality", 1),
        |it| it.point(YARD, "Extends", &[VESSEL])
        => "ancestor_removed property_removed relationship_removed!", "ancestor_added property_added!! relationship_added!!";
    a_relationship_turned_round_at_a_type_that_opens: AS_IS,
        |it| it.remove("CallsAt").remove("ServedBy").set(FERRY, OPEN_TO_LINKS, true)
            .relationship(PORT, "ServedBy.Declared", FERRY, "CallsAt.Inverse")
        => "inverse_added!! relationship_added relationship_removed type_opened",
           "relationship_added! relationship_removed!! type_closed!!";
    duplicates: AS_IS, |it| it.set("CallsAt", "AllowsDuplicates", true) => "duplicates_changed", "duplicates_changed!";
    what_only_edits_notice: AS_IS,
        |it| it.set("CallsAt", "IsOrdered", true).set("CallsAt", "IsDefinitional", true).set("CallsAt", "DeletionSemantic", "Block")
        => "definitional_changed deletion_changed order_changed", "definitional_changed deletion_changed order_changed";
}
