//! Every spelling of a name and a value reaches the same holon.

use holons_core::*;
use holons_model::{HolonErrorKind as Kind, *};

use crate::support::*;

fn edit_properties(holon: &mut (impl WritableHolon + ReadableHolon)) -> Outcome {
    let verbatim = |name: &str| PropertyName(name.into());
    holon
        .with_property_value("first name", "Ada")?
        .with_property_value("LAST_NAME".to_owned(), "King".to_owned())?
        .with_property_value(MapString::from("year_born"), 1815)?
        .with_property_value(verbatim("is_countess"), true)?
        .with_property_value(
            CorePropertyTypeName::Description,
            MapString::from("A poet's child"),
        )?
        .with_property_value("mood", MapEnumValue("Curious".into()))?
        .with_property_value("seal", MapBytes(vec![1, 2]))?;
    let mut expected: PropertyMap = [
        ("Key", "Ada".to_base_value()),
        ("FirstName", "Ada".to_base_value()),
        ("LastName", "King".to_base_value()),
        ("YearBorn", BaseValue::IntegerValue(MapInteger(1815))),
        ("is_countess", BaseValue::BooleanValue(MapBoolean(true))),
        ("Description", "A poet's child".to_base_value()),
        ("Mood", BaseValue::EnumValue(MapEnumValue("Curious".into()))),
        ("Seal", BaseValue::BytesValue(MapBytes(vec![1, 2]))),
    ]
    .map(|(name, value)| (verbatim(name), value))
    .into();
    assert_eq!(holon.into_model()?.property_map, expected);

    holon
        .remove_property_value("FIRST_NAME")?
        .remove_property_value(MapString::from("last name"))?
        .remove_property_value(CorePropertyTypeName::Description)?
        .remove_property_value("is_countess")?
        .remove_property_value("never set")?;
    for name in ["FirstName", "LastName", "Description"] {
        expected.remove(name);
    }
    assert_eq!(holon.into_model()?.property_map, expected);
    Ok(())
}

#[test]
fn ergonomic_add_remove_properties() -> Outcome {
    let tx = offline();
    edit_properties(&mut transient(&tx, "Ada")?)?;
    edit_properties(&mut staged(&tx, "Ada")?)
}

fn edit_relationships(
    holon: &mut (impl WritableHolon + ReadableHolon),
    state: CollectionState,
    [a, b]: [HolonReference; 2],
) -> Outcome {
    let verbatim = |name: &str| RelationshipName(name.into());
    holon
        .add_related_holons("AUTHORED_BY", vec![a.clone(), b.clone()])?
        .add_related_holons("authored by".to_owned(), vec![a.clone()])?
        .add_related_holons(MapString::from("edited_by"), vec![b.clone()])?
        .add_related_holons(verbatim("read_by"), vec![a.clone()])?
        .add_related_holons(CoreRelationshipTypeName::Contains, vec![b.clone()])?
        .add_related_holons("Ignored", Vec::new())?;
    let mut expected = EssentialRelationshipMap::default();
    for (name, members) in [
        ("AuthoredBy", vec![a.clone(), b.clone(), a.clone()]),
        ("EditedBy", vec![b.clone()]),
        ("read_by", vec![a.clone()]),
        ("Contains", vec![b.clone()]),
    ] {
        expected.add_related_holons(state, verbatim(name), members)?;
    }
    assert_eq!(expected, holon.all_related_holons()?.into());

    holon
        .remove_related_holons("AuthoredBy", vec![a.clone()])?
        .remove_related_holons("EDITED_BY", vec![a.clone(), b.clone()])?;
    assert_ne!(expected, holon.all_related_holons()?.into());
    expected.remove_related_holons(&verbatim("AuthoredBy"), vec![a.clone()])?;
    expected.remove_related_holons(&verbatim("EditedBy"), vec![b.clone()])?;
    assert_eq!(expected, holon.all_related_holons()?.into());
    assert_eq!(holon.related_holons("AuthoredBy")?.members(), [b]);

    let absent = verbatim("Absent");
    refused(
        holon
            .remove_related_holons(&absent, vec![a.clone()])
            .map(drop),
        Kind::InvalidRelationship,
    );
    refused(
        expected.remove_related_holons(&absent, vec![a]),
        Kind::InvalidRelationship,
    );
    Ok(())
}

#[test]
fn ergonomic_add_remove_related_holons() -> Outcome {
    let tx = offline();
    let members = [transient(&tx, "a")?.into(), staged(&tx, "b")?.into()];
    edit_relationships(
        &mut transient(&tx, "Notes")?,
        CollectionState::Transient,
        members,
    )?;
    let members = [staged(&tx, "a")?.into(), staged(&tx, "b")?.into()];
    edit_relationships(&mut staged(&tx, "Notes")?, CollectionState::Staged, members)
}
