use super::{assert_each_warns_once, assert_none_warns};

#[test]
#[rustfmt::skip]
fn ends_and_cardinalities() {
    assert_each_warns_once(&[
        ("Carries SourceType ->", "Carries", "no `SourceType`"),
        ("Carries TargetType ->", "Carries", "no `TargetType`"),
        ("Rides TargetType ->", "Rides", "no `TargetType`"),
        ("Carries TargetType +> Van", "Carries", "at most 1"),
        ("Carries TargetType -> Grams; Rides SourceType -> Grams", "Carries", "is an integer type"),
        ("Carries SourceType -> Line", "Carries", "is a string type"),
        ("Carries TargetType -> Weight", "Carries", "is a property"),
        ("Carries TargetType -> Post", "Carries", "is a schema"),
        ("Carries Extends -> DependsOn", "Carries", "is no `Schema.HolonType`"),
        ("Carries MinCardinality = null", "Carries", "no `MinCardinality`"),
        ("Rides MinCardinality = null", "Rides", "no `MinCardinality`"),
        ("Carries MinCardinality = null; Carries MinCardinalty = 0", "Carries", "declares no property"),
        ("Carries MinCardinality = -1", "Carries", "below 0"),
        ("Rides MaxCardinality = 0", "Rides", "admits no member"),
        ("Carries MaxCardinality = -1", "Carries", "admits no member"),
        ("Rides MinCardinality = 2; Rides MaxCardinality = 1", "Rides", "is above"),
        ("Carries MaxCardinality = 1; Carries IsOrdered = true", "Carries", "`IsOrdered` has no effect"),
        ("Carries MaxCardinality = 1; Carries AllowsDuplicates = true", "Carries", "`AllowsDuplicates` has no effect"),
        ("Rides DeletionSemantic = \"Restrict\"", "Rides", "one of `Allow, Block, Cascade`"),
        ("Carries MinCardinality = 1; Parcel IsAbstractType = true", "Carries", "no concrete type"),
        ("Rides MinCardinality = 1; Van IsAbstractType = true", "Rides", "no concrete type"),
        ("Parcel Extends -> Van; Carries MinCardinality = 2; Rides MaxCardinality = 1", "Carries", "never enough"),
        ("Van InstanceRelationships ->", "Carries", "does not list"),
    ]);
}

#[test]
#[rustfmt::skip]
fn inverses() {
    assert_each_warns_once(&[
        ("Rides SourceType -> Van; Rides TargetType -> Parcel", "Carries", "[Rides]->(Van.HolonType)` does not lead from"),
        ("Carries SourceType -> Parcel", "Carries", "does not lead from"),
        ("Carries HasInverse -> Carries", "Carries", "takes an inverse relationship"),
        ("Rides IsAbstractType = true", "Carries", "only one is abstract"),
        ("Rides TypeName = \"Carries\"", "Carries", "its inverse's name"),
        ("Rides IsDefinitional = true", "Rides", "no effect on an inverse"),
        ("Rides IsOrdered = true", "Rides", "no effect on an inverse"),
        ("Rides AllowsDuplicates = true", "Rides", "no effect on an inverse"),
        ("Rides copy (Parcel.HolonType)-[Left]->(Van.HolonType)", "Left", "no relationship has this"),
        ("DeletionSemantic.PropertyType IsValueRequired = true; Carries DeletionSemantic = \"Block\"", "Rides", "no `DeletionSemantic`"),
        ("Carries copy (Van.HolonType)-[Tows]->(Parcel.HolonType); Rides copy twin; twin TypeName = \"Rides\"; Tows HasInverse -> twin; Van InstanceRelationships +> Tows", "Tows", "have one name"),
    ]);
}

#[test]
fn a_minimum_of_an_inverse_that_starts_at_every_holon_has_no_effect() {
    for root in ["HolonType.TypeDescriptor", "TypeDescriptor"] {
        let edits = format!(
            "Carries TargetType -> {root}; Carries key (Van.HolonType)-[Carries]->({root});
             Rides SourceType -> {root}; Rides key ({root})-[Rides]->(Van.HolonType)"
        );
        assert_none_warns(&[&edits]);
        let edits = format!("{edits}; Rides MinCardinality = 1");
        assert_each_warns_once(&[(&edits, "Rides", "`MinCardinality` 1 has no effect")]);
    }
}

#[test]
fn what_is_unusual_but_right_gets_no_warning() {
    assert_none_warns(&[
        "Parcel IsAbstractType = true",
        "Carries MinCardinality = 1; Rides MinCardinality = 1",
        "Carries MinCardinality = 2; Rides MaxCardinality = 1",
        "Carries AllowsDuplicates = true; Rides AllowsDuplicates = true",
        "Carries DeletionSemantic = \"Cascade\"",
        "Carries TargetType -> StringValueType; Rides SourceType -> StringValueType;
         Carries key (Van.HolonType)-[Carries]->(StringValueType.ValueType);
         Rides key (StringValueType.ValueType)-[Rides]->(Van.HolonType)",
        "Van InstanceRelationships ->; Carries SourceType -> HolonSpace; Rides TargetType -> HolonSpace;
         Carries key (HolonSpace.HolonType)-[Carries]->(Parcel.HolonType);
         Rides key (Parcel.HolonType)-[Rides]->(HolonSpace.HolonType)",
    ]);
}
