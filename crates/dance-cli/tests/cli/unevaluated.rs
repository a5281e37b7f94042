//! A Core that is newer than we are.

use serde_json::Value;

use crate::holons::{BUNDLED, HARBOUR, Holons};
use crate::support::Desk;

const META: &str = "MetaPropertyType.MetaTypeDescriptor";
const PATTERN: &str = "Capitals.PatternConstraint";

type Edit = fn(&mut Holons) -> &mut Holons;

fn with_pattern(core: &mut Holons) -> &mut Holons {
    core.copy(
        "StringLengthConstraint.ConstraintType",
        "PatternConstraint.ConstraintType",
    )
    .copy("Length16k.StringLengthConstraint", PATTERN);
    core.get(PATTERN)["type"] = "PatternConstraint.ConstraintType".into();
    core
}

fn with_member(core: &mut Holons) -> &mut Holons {
    core.copy("IsOrdered.PropertyType", "IsSecret.PropertyType")
        .link(META, "InstanceProperties", "IsSecret.PropertyType")
}

fn with_rule(core: &mut Holons) -> &mut Holons {
    core.copy(
        "AbstractPropertyParent.ValidationRule",
        "Signed.ValidationRule",
    )
}

/// `what` is named in `file`, with a warning if `is_relied_on` and otherwise with a note.
fn is_named(core: Edit, package: Edit, what: &str, file: &str, is_relied_on: bool) {
    let desk = Desk::empty();
    core(&mut Holons::read(BUNDLED)).write(&desk, "core");
    package(&mut Holons::read(HARBOUR)).write(&desk, "x");
    desk.dance(&["check", "x", "--core", "core"])
        .exits(0)
        .prints(what);
    let run = desk.dance(&["check", "--strict", "x", "--core", "core", "--json", "-"]);
    let report: Value = serde_json::from_str(&run.exits(is_relied_on.into()).stdout).unwrap();
    let list = &report["packages"][0][if is_relied_on { "diagnostics" } else { "notes" }];
    let [told] = &list.as_array().unwrap()[..] else {
        panic!("{list:#}");
    };
    let message = told["message"].as_str().unwrap();
    assert!(
        message.starts_with(&format!("{what} is not evaluated")),
        "{message}"
    );
    assert!(
        told["file"] == format!("{file}/schema.json") && told["line"].is_u64(),
        "{told:#}"
    );
}

#[test]
fn a_constraint() {
    let what = "the constraint `Capitals.PatternConstraint`, a `PatternConstraint.ConstraintType`,";
    for package in [
        (|it| it.link("Code.MapStringValueType", "Constraints", PATTERN)) as Edit,
        |it| it.link("Faces", "Constraints", PATTERN),
        |it| it.link("Boat.HolonType", "Constraints", PATTERN),
    ] {
        is_named(with_pattern, package, what, "x", true);
    }
    let used: Edit =
        |it| with_pattern(it).link("MapBytesValueType.BytesValueType", "Constraints", PATTERN);
    is_named(used, |it| it, what, "core", true);
    let unused: Edit =
        |it| with_pattern(it).link("ValueArrayValueType.ValueType", "Constraints", PATTERN);
    is_named(unused, |it| it, what, "core", false);
}

#[track_caller]
fn pattern_is_named(core: Edit) {
    let what = "the constraint `Capitals.PatternConstraint`, a `PatternConstraint.ConstraintType`,";
    is_named(
        core,
        |it| it.link("Code.MapStringValueType", "Constraints", PATTERN),
        what,
        "x",
        true,
    );
}

#[test]
fn a_subtype_of_a_range() {
    let core: Edit = |it| {
        with_pattern(it).relink(
            "PatternConstraint.ConstraintType",
            "Extends",
            "StringLengthConstraint.ConstraintType",
        )
    };
    pattern_is_named(core);
}

#[test]
fn a_member() {
    let what = "the member `IsSecret`";
    is_named(with_member, |it| it, what, "core", false);
    is_named(
        with_member,
        |it| it.set("Year.PropertyType", "IsSecret", true),
        what,
        "x",
        true,
    );
    is_named(
        |it| with_member(it).set("IsSecret.PropertyType", "DefaultValue", true),
        |it| it,
        what,
        "core",
        true,
    );
    let parameter: Edit = |it| {
        it.copy("Minimum.PropertyType", "Step.PropertyType").link(
            "NumericRangeConstraint.ConstraintType",
            "InstanceProperties",
            "Step.PropertyType",
        )
    };
    is_named(
        parameter,
        |it| it.set("Degrees.NumericRangeConstraint", "Step", 2),
        "the member `Step`",
        "x",
        true,
    );
}

#[test]
fn a_validation_rule() {
    let what = "the validation rule `Signed.ValidationRule`";
    is_named(
        with_rule,
        |it| {
            it.link(
                "Boat.HolonType",
                "ValidationBindings",
                "Signed.ValidationRule",
            )
        },
        what,
        "x",
        true,
    );
    is_named(
        |it| {
            with_rule(it).link(
                "HolonType.TypeDescriptor",
                "ValidationBindings",
                "Signed.ValidationRule",
            )
        },
        |it| it,
        what,
        "core",
        true,
    );
    is_named(
        |it| {
            with_rule(it).link(
                "HolonSpace.HolonType",
                "ValidationBindings",
                "Signed.ValidationRule",
            )
        },
        |it| it,
        what,
        "core",
        false,
    );
}

#[test]
fn a_key_rule() {
    let core: Edit = |it| it.copy("TypeNameRule.KeyRuleType", "PairRule.KeyRuleType");
    let package: Edit = |it| it.link("Boat.HolonType", "InstanceKeyRule", "PairRule.KeyRuleType");
    is_named(
        core,
        package,
        "the key rule `PairRule.KeyRuleType`",
        "x",
        true,
    );
}

#[test]
fn a_word_of_a_setting_and_a_kind_of_value() {
    let word: Edit = |it| {
        it.copy("TargetBinding.MapEnumValueType.Lineage", "Head.Binding")
            .link("TargetBinding.MapEnumValueType", "Variants", "Head.Binding")
    };
    is_named(
        word,
        |it| it.set("Faces", "TargetBinding", "Head"),
        "the `TargetBinding` `Head`",
        "x",
        true,
    );
    let kind: Edit = |it| {
        it.copy("BooleanValueType.ValueType", "FloatValueType.ValueType")
            .copy(
                "MapBooleanValueType.BooleanValueType",
                "MapFloat.FloatValueType",
            )
            .relink(
                "MapFloat.FloatValueType",
                "Extends",
                "FloatValueType.ValueType",
            )
    };
    let package: Edit = |it| {
        it.relink(
            "Series.PropertyType",
            "ValueType",
            "MapFloat.FloatValueType",
        )
    };
    is_named(
        kind,
        package,
        "the kind of value `FloatValueType.ValueType`",
        "core",
        true,
    );
}

#[test]
fn a_field_of_cores() {
    let core: Edit = |it| {
        it.get("HolonType.TypeDescriptor")["sealed"] = true.into();
        it
    };
    is_named(core, |it| it, "the field `sealed`", "core", true);
}

#[test]
fn what_we_know_in_a_place_where_we_do_not_apply_it() {
    let core: Edit = |it| {
        it.link(
            "PropertyType.TypeDescriptor",
            "Constraints",
            "Length16k.StringLengthConstraint",
        )
    };
    is_named(
        core,
        |it| it,
        "on a property, the constraint `Length16k.StringLengthConstraint`",
        "core",
        true,
    );
    const RULE: &str = "BaseValueKindMatchesString.ValidationRule";
    let core: Edit = |it| {
        it.copy("AbstractPropertyParent.ValidationRule", RULE).link(
            "StringValueType.ValueType",
            "ValidationBindings",
            RULE,
        )
    };
    let package: Edit = |it| it.link("Degrees.MapIntegerValueType", "ValidationBindings", RULE);
    is_named(
        core,
        package,
        &format!("the validation rule `{RULE}`"),
        "x",
        true,
    );
}

#[test]
fn a_kind_of_constraint_with_the_name_of_one_that_we_know() {
    let core: Edit = |it| {
        with_pattern(it).set(
            "PatternConstraint.ConstraintType",
            "TypeName",
            "MaximumLength",
        )
    };
    pattern_is_named(core);
}

#[test]
fn a_kind_of_constraint_says_where_it_applies() {
    let desk = Desk::with_package();
    let kind = "NumericRangeConstraint.ConstraintType";
    Holons::read(BUNDLED)
        .relink(
            kind,
            "ApplicableToDescriptorTypes",
            "BytesValueType.ValueType",
        )
        .write(&desk, "core");
    let run = desk
        .dance(&["check", "--strict", "x", "--core", "core"])
        .exits(1);
    run.prints("which is for a `BytesValueType.ValueType`, so MAP refuses it here");
}

#[test]
fn a_diff_does_not_call_it_safe() {
    let desk = Desk::empty();
    with_rule(&mut Holons::read(BUNDLED)).write(&desk, "core");
    Holons::read(HARBOUR).write(&desk, "old");
    Holons::read(HARBOUR)
        .link(
            "Boat.HolonType",
            "ValidationBindings",
            "Signed.ValidationRule",
        )
        .write(&desk, "new");
    let diff = |old, new| desk.dance(&["diff", old, new, "--core", "core"]);
    diff("old", "new")
        .exits(1)
        .prints("breaking: Boat.HolonType: may refuse more than it did");
    diff("new", "new").exits(0).prints("no changes");
}
