use super::{assert_each_warns_once, assert_none_warns};

#[test]
#[rustfmt::skip]
fn constraints_and_ranges() {
    assert_each_warns_once(&[
        ("Grams Constraints +> Long", "Grams", "`Long.MaximumLength` does not apply to an integer type"),
        ("Line Constraints +> Light", "Line", "does not apply to a string type"),
        ("Line Constraints +> StringValueConstraint", "Line", "is not evaluated"),
        ("Line Constraints -> Weight", "Line", "takes a constraint"),
        ("Line Constraints +> Van", "Line", "takes a constraint"),
        ("Line Constraints +> MaximumLength", "Line", "has no ConstraintLength"),
        ("Light ConstraintIntegerValue = null", "Grams", "`Light.MinimumValue` has no ConstraintIntegerValue"),
        ("Long ConstraintLength = \"40\"", "Line", "is not an integer"),
        ("Line Constraints +> Long", "Line", "twice"),
        ("Long copy Longer.MaximumLength; Line Constraints +> Longer", "Line", "only the tighter"),
        ("Short ConstraintLength = -1", "Short", "below 0 (this is a constraint of `Line.StringValueType`)"),
        ("Long ConstraintLength = 0", "Long", "only an empty value"),
        ("Light ConstraintIntegerValue = 9223372036854775807; Light ConstraintIsInclusive = false", "Light", "no 64-bit integer"),
        ("Short type MaximumLength", "Short", "the key says `MinimumLength`"),
        ("Label ValueType -> MapStringValueType", "Line", "while `Label.PropertyType` takes"),
        ("Line Constraints -> Long", "Short", "limits nothing"),
        ("Light ConstraintIntegerValue = 901; Weight DefaultValue = 10", "Grams", "is above the maximum 900"),
        ("Light ConstraintIntegerValue = 900; Light ConstraintIsInclusive = false", "Grams", "exclusive"),
        ("Grams copy Bulk.Grams; Bulk Extends -> Grams; Light copy Ton.MinimumValue; Ton ConstraintIntegerValue = 901; Bulk Constraints -> Ton", "Bulk", "is above"),
        ("Grams copy Bulk.Grams; Bulk Extends -> Grams; Heavy copy Ton.MaximumValue; Ton ConstraintIntegerValue = 901; Bulk Constraints -> Ton", "Bulk", "has no effect"),
        ("MetaValueArrayValueType AllowsAdditionalRelationships = true; Line copy Lines.ValueArrayValueType; Lines Constraints ->; Lines type MetaValueArrayValueType; Lines Extends -> ValueArrayValueType; Lines ElementValueType -> Lines", "Lines", "of its own type"),
    ]);
}

#[test]
#[rustfmt::skip]
fn enums() {
    assert_each_warns_once(&[
        ("Service Variants ->; Speed DefaultValue = \"Fast\"", "Service", "no `Variants`"),
        ("Service Variants -> Slow", "Fast", "no enum lists"),
        ("Service Variants +> Line", "Service", "takes an enum variant"),
        ("Service Variants +> Fast", "Service", "twice"),
        ("Service Variants +> Block", "Service", "of `DeletionSemantic.MapEnumValueType` too"),
        ("Service copy Pace.MapEnumValueType; Pace Variants -> Fast", "Pace", "too"),
        ("Fast TypeName = \"Slow\"", "Service", "have one name"),
        ("Fast Extends -> Slow", "Fast", "extends the variant"),
        ("Service Extends -> DeletionSemantic.MapEnumValueType", "Service", "replace those of"),
        ("Speed key Service.PropertyType; Service.PropertyType TypeName = \"Service\"; Service.PropertyType ValueType -> Line", "Service.MapEnumValueType", "no property has this"),
        ("Fast IsAbstractType = true", "Service", "is abstract"),
        ("Fast Extends -> MapEnumValueType", "Fast", "does not go with"),
    ]);
}

#[test]
fn what_is_unusual_but_right_gets_no_warning() {
    assert_none_warns(&[
        "Light ConstraintIntegerValue = -900",
        "Short ConstraintLength = 0",
        "Grams copy Bulk.IntegerValueType",
        "Grams copy Bulk.Grams; Bulk Extends -> Grams; Light copy Ton.MinimumValue; Ton ConstraintIntegerValue = 900; Bulk Constraints -> Ton",
        "Service copy Pace.Service; Pace Variants ->; Pace Extends -> Service; Speed ValueType -> Pace",
    ]);
}
