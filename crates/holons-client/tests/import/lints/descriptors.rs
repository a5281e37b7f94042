use holons_client::lint_descriptors;

use super::post::warnings_after;
use super::{assert_each_warns_once, assert_none_warns};
use crate::support::{content, only, underlined};

#[test]
#[rustfmt::skip]
fn what_every_descriptor_needs() {
    assert_each_warns_once(&[
        ("Van Extends ->", "Van", "no `Extends`"),
        ("Weight Extends ->", "Weight", "no `Extends`"),
        ("Van Extends -> TypeDescriptor", "Van", "a descriptor of no kind"),
        ("Van Extends -> Post", "Van", "which is a schema"),
        ("Carries Extends -> RelationshipType", "Carries", "of no direction"),
        ("Weight Extends -> HolonType", "Weight", "does not go with"),
        ("Grams Extends -> StringValueType", "Grams", "which is a string type"),
        ("Rides type MetaDeclaredRelationshipType", "Rides", "does not go with"),
        ("Van type MetaTypeDescriptor", "Van", "does not go with"),
        ("Parcel Extends -> Van; Van Extends -> PropertyType", "Van", "does not go with"),
        ("Van copy MetaVan.MetaHolonType; MetaVan InstanceRelationships ->; MetaVan Extends -> MetaHolonType; Van type MetaVan; Parcel Extends -> Van", "Parcel", "lacks what"),
        ("Van ComponentOf ->", "Van", "no `ComponentOf`"),
        ("Van ComponentOf ->; Van IsAbstractType = true", "Van", "no `ComponentOf`"),
        ("Van ComponentOf -> Schema", "Van", "takes a schema"),
        ("Van ComponentOf -> Core", "Van", "another package's schema"),
        ("Van ComponentOf +> Core", "Van", "at most 1"),
        ("Van TypeName = null", "Van", "no `TypeName`"),
        ("Weight TypeName = null", "Weight", "no `TypeName`"),
        ("Fast TypeName = \" \"", "Fast", "is blank"),
        ("Van IsValueRequired = true", "Van", "declares no property"),
        ("Van Extends -> Parcel; Van Weight = 7", "Van", "declares no property"),
        ("Van DefinesInstanceTypeKind = true", "Van", "this is concrete"),
        ("Van field Colour", "Van", "`Colour` is not read"),
        ("Van TypeName = null; Van field type_name", "Van", "`type_name` is not read"),
        ("Van Extends ->; Van field extends", "Van", "`extends` is not read"),
    ]);
}

#[test]
#[rustfmt::skip]
fn keys_and_names() {
    assert_each_warns_once(&[
        ("Van TypeName = \"Lorry\"", "Van", "the `TypeName` `Lorry`"),
        ("Weight key Weight", "Weight", "the `TypeName` `Weight`"),
        ("Weight key Weight.HolonType", "Weight", "its parent `PropertyType.TypeDescriptor`"),
        ("Van Extends -> MetaHolonType", "Van", "which is a meta-type"),
        ("Carries TypeName = \"Holds\"", "Carries", "the `TypeName` `Holds`"),
        ("Carries key (Van.HolonType)-[Carries]->(Van.HolonType)", "Carries", "its ends"),
        ("Fast TypeName = \"Quick\"", "Fast", "the `TypeName` `Quick`"),
        ("Fast key Pace.MapEnumValueType.Fast", "Fast", "its enum"),
        ("Weight copy Description.PropertyType", "Description", "with this key already"),
        ("Van TypeName = \"Parcel\"", "Van", "`Parcel.HolonType` have one name"),
        ("Van TypeName = \"Schema\"", "Van", "one of Core's kinds"),
        ("Label TypeName = \"ISBN\"", "Label", "reads as `Isbn`"),
        ("Carries TypeName = \"carries\"", "Carries", "reads as `Carries`"),
        ("Carries TypeName = \"ComponentOf\"", "Carries", "taken for part of a schema"),
    ]);
}

#[test]
fn a_key_may_be_qualified_only_where_the_plain_one_is_taken_or_shared() {
    let taken = "Label TypeName = \"Description\"";
    let shared = "Parcel InstanceProperties -> Weight Speed; Van InstanceProperties -> Label;
        Label TypeName = \"Weight\"; Weight key ParcelWeight.PropertyType";
    for (edits, key) in [
        (taken, "Parcel.Description.PropertyType"),
        (shared, "Van.Weight.PropertyType"),
    ] {
        let help = only(warnings_after(edits, "Label").0).help.unwrap();
        assert!(help.ends_with(&format!("`{key}`")), "{help}");
        assert_none_warns(&[&format!("{edits}; Label key {key}")]);
    }
    let needless = "Parcel.Label.PropertyType";
    let edits = format!("Label key {needless}");
    assert_each_warns_once(&[(&edits, needless, "the `TypeName` `Label`")]);
}

#[test]
#[rustfmt::skip]
fn schema_holons() {
    assert_each_warns_once(&[
        ("Post SchemaName = null", "Post", "no `SchemaName`"),
        ("Post SchemaName = \"Mail\"", "Post", "is not the key"),
        ("Post IsAbstractType = true", "Post", "declares no property"),
        ("Post DependsOn +> Van", "Post", "takes a schema"),
        ("Post DependsOn +> Post", "Post", "depends on itself"),
        ("Post copy Mail; Post DependsOn +> Mail; Mail DependsOn +> Post", "Post", "by way of `Mail`"),
        ("Post DependsOn ->", "Post", "does not depend"),
        ("Post copy Mail; Grams ComponentOf -> Mail", "Post", "of `Mail`, on which"),
        ("Post copy Mail", "Mail", "second schema"),
    ]);
}

#[test]
fn what_is_unusual_but_right_gets_no_warning() {
    assert_none_warns(&[
        "",
        "Van Extends -> Parcel",
        "Parcel copy Crate.Parcel; Crate Extends -> Parcel",
        "Fast key Service.Fast",
        "Post copy Mail; Grams ComponentOf -> Mail; Post DependsOn -> Mail",
    ]);
}

#[test]
fn what_the_load_refuses_gets_no_warning_on_top() {
    assert_none_warns(&[
        "Service Variants -> Slow Fsat",
        "Grams Constraints ->; Grams Constraint -> Light Heavy",
        "Post type HolonType",
        "Carries HasInverse ->",
        "Van Extends -> Van",
        "Van Extends +> Parcel",
        "Fast copy Service.MapEnumValueType.Fast",
    ]);
}

#[test]
fn a_stray_field_is_reported_at_every_level() {
    let file = r#"{"$schema": "x", "meta": {}, ROOT "holons": [{HOLON "key": "a",
        "type": {TYPE "$ref": "b"}, "relationships": [{LINK "name": "C", "target": {TARGET "$ref": "d"}}]}]}"#;
    let levels = ["ROOT", "HOLON", "TYPE", "LINK", "TARGET"];
    for (level, field, key, meant) in [
        ("ROOT", "types", None, None),
        ("HOLON", "comment", Some("a"), None),
        ("HOLON", "_type", Some("a"), Some("type")),
        ("TYPE", "version", Some("a"), None),
        ("LINK", "ordered", Some("a"), None),
        ("LINK", "targets", Some("a"), Some("target")),
        ("TARGET", "note", Some("a"), None),
    ] {
        let text = file.replace(level, &format!("\"{field}\": 1,"));
        let text = levels.iter().fold(text, |text, it| text.replace(it, ""));
        let warning = only(lint_descriptors(&content(&[("a.json", &text)]), []).unwrap());
        assert_eq!(underlined(&warning), format!("\"{field}\""));
        assert_eq!(
            (warning.key.as_deref(), warning.suggestion.as_deref()),
            (key, meant)
        );
    }
}
