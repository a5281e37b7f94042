use super::post::warnings_after;
use super::{assert_each_warns_once, assert_none_warns};
use crate::support::only;

#[test]
#[rustfmt::skip]
fn holon_types() {
    assert_each_warns_once(&[
        ("Van InstanceProperties -> Grams", "Van", "takes a property, and `Grams.IntegerValueType` is an integer type"),
        ("Van InstanceProperties -> Carries", "Van", "takes a property"),
        ("Van InstanceRelationships +> Weight", "Van", "takes a declared relationship"),
        ("Parcel InstanceRelationships -> Rides", "Parcel", "is an inverse relationship"),
        ("Parcel InstanceProperties +> Weight", "Parcel", "twice"),
        ("Weight IsAbstractType = true", "Parcel", "`Weight.PropertyType` is abstract"),
        ("Parcel InstanceRelationships -> Carries", "Parcel", "starts at `Van.HolonType`"),
        ("Van IsAbstractType = true; Van AllowsAdditionalProperties = true", "Van", "not inherited"),
        ("Label TypeName = \"Weight\"", "Parcel", "have one name"),
        ("Label TypeName = \"weight\"", "Parcel", "have one name"),
        ("Van Extends -> Parcel; Label copy Tag.PropertyType; Tag TypeName = \"Label\"; Van InstanceProperties -> Tag", "Van", "have one name"),
        ("Label copy Carries.PropertyType; Van InstanceProperties -> Carries", "Van", "have one name"),
        ("Carries TypeName = \"Predecessor\"", "Van", "have one name"),
        ("Rides TypeName = \"Weight\"", "Carries", "of `Parcel.HolonType` have one name"),
        ("Rides TypeName = \"Successor\"", "Carries", "have one name"),
    ]);
}

#[test]
#[rustfmt::skip]
fn properties() {
    assert_each_warns_once(&[
        ("Weight ValueType ->", "Weight", "no `ValueType`"),
        ("Weight ValueType +> Line", "Weight", "at most 1"),
        ("Weight ValueType -> Van", "Weight", "takes a value type"),
        ("Speed ValueType -> Fast", "Speed", "is an enum variant"),
        ("Speed ValueType -> MapEnumValueType", "Speed", "has no `Variants`"),
        ("Weight ValueType -> ValueType.TypeDescriptor", "Weight", "any value fits"),
        ("Grams IsAbstractType = true", "Weight", "nothing extends it"),
        ("Weight ValueType -> ValueArrayValueType", "Weight", "no value can be an array"),
        ("Weight TypeName = \"Key\"; Weight key Key.PropertyType", "Key", "holds a holon's key"),
        ("Label Extends -> Weight", "Label", "the property that this extends"),
        ("Weight copy Tare.Weight; Tare Extends -> Weight; Tare IsValueRequired = null", "Tare", "inherit the `IsValueRequired`"),
        ("Weight copy Tare.Weight; Tare Extends -> Weight; Weight DefaultValue = 5", "Tare", "inherit the `DefaultValue`"),
        ("Weight DefaultValue = 4", "Weight", "breaks the minimum 5 (`Light.MinimumValue`) of `Grams.IntegerValueType`"),
        ("Weight DefaultValue = 900; Heavy ConstraintIsInclusive = false", "Weight", "exclusive"),
        ("Weight DefaultValue = \"5\"", "Weight", "takes an integer"),
        ("Label DefaultValue = \"éé\"", "Label", "2 characters long"),
        ("Speed DefaultValue = \"fast\"", "Speed", "one of `Slow, Fast`"),
        ("Weight DefaultValue = 5; Weight IsValueRequired = false", "Weight", "never applies"),
    ]);
}

/// What MAP's Core has of key rules, and a rule that makes a parcel's key of its label.
const KEY_RULES: &str = r#"
    Parcel copy KeyRuleType.HolonType; KeyRuleType InstanceProperties ->; KeyRuleType copy Format.KeyRuleType;
    KeyRuleType IsAbstractType = true; Format Extends -> KeyRuleType;
    Description copy TemplateString.PropertyType; TemplateString ComponentOf -> Post; Format InstanceProperties -> TemplateString;
    Format AllowsAdditionalRelationships = true; MetaHolonType AllowsAdditionalRelationships = true;
    Post copy ByLabel; ByLabel type Format; ByLabel SchemaName = null; ByLabel DependsOn ->;
    ByLabel TemplateString = "p{0}"; ByLabel TemplateParameters -> Label; Parcel InstanceKeyRule -> ByLabel"#;

#[test]
fn key_rules() {
    assert_none_warns(&[KEY_RULES]);
    for (edit, holon, message) in [
        (
            "ByLabel TemplateString = \"{0}{1}\"",
            "ByLabel",
            "has the place {1}",
        ),
        (
            "Van InstanceKeyRule -> ByLabel",
            "Van",
            "reads `Label.PropertyType`",
        ),
        ("Van InstanceKeyRule -> KeyRuleType", "Van", "makes no key"),
        ("Van InstanceKeyRule -> Format", "Van", "makes no key"),
    ] {
        let (warnings, key) = warnings_after(&format!("{KEY_RULES}; {edit}"), holon);
        let warning = only(warnings);
        assert!(
            warning.message.contains(message) && warning.key == Some(key),
            "{warning}"
        );
    }
}

#[test]
fn what_is_unusual_but_right_gets_no_warning() {
    assert_none_warns(&[
        "Parcel InstanceProperties ->",
        "Van Extends -> Parcel; Van InstanceProperties -> Weight",
        "Weight DefaultValue = 5; Label DefaultValue = \"ééé\"; Speed DefaultValue = \"Fast\"",
        "Label copy Note.PropertyType; Note ValueType -> StringValueType",
        "Weight ValueType -> BaseValueValueType; Weight DefaultValue = true",
        "Weight copy Tare.Weight; Tare Extends -> Weight; Tare ValueType ->",
    ]);
}

#[test]
fn unrelated_mistakes_each_get_their_warning() {
    let edits = "Weight DefaultValue = 1; Carries MaxCardinality = 0; Service Variants ->";
    assert_eq!(warnings_after(edits, "Post").0.len(), 3);
}
