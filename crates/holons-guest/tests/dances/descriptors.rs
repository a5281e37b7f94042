//! What the guest tells a client about a type.

use holons_model::*;

use crate::space::{META_TYPE, Space, staged, unknown_id};

fn describe(
    space: &mut Space,
    descriptor: HolonReferenceWire,
) -> Result<EffectiveDescriptor, HolonErrorKind> {
    let subject = DanceType::QueryMethod(vec![descriptor]);
    let request = DanceRequest::new(
        DanceRequest::GET_EFFECTIVE_DESCRIPTOR,
        subject,
        RequestBody::None,
    );
    match space.dance(request).map_err(|error| error.kind())? {
        ResponseBody::Descriptor(descriptor) => Ok(descriptor),
        other => panic!("not a descriptor: {other:?}"),
    }
}

#[test]
fn a_type_has_its_ancestors_members_first() {
    let mut space = Space::new();
    let ship = HolonReferenceWire::Smart(space.id("Ship.HolonType"));
    let ship = describe(&mut space, ship).unwrap();
    assert_eq!((ship.type_name.as_str(), ship.is_abstract), ("Ship", false));
    let names: Vec<_> = ship
        .relationships
        .iter()
        .map(|it| it.name.as_str())
        .collect();
    assert_eq!(
        names,
        [
            "DescribedBy",
            "Predecessor",
            "OwnedBy",
            "RegisteredAt",
            "CaptainedBy"
        ]
    );

    let call_sign = &ship.properties[0];
    assert_eq!(
        (call_sign.name.as_str(), call_sign.is_required),
        ("CallSign", true)
    );
    assert_eq!(
        (call_sign.value_kind, call_sign.min, call_sign.max),
        (ValueKind::String, Some(3), Some(8))
    );
    assert_eq!(
        ship.property("Seaworthy").unwrap().default,
        Some(true.to_base_value())
    );
    assert_eq!(ship.property("Rig").unwrap().variants, ["Sloop", "Ketch"]);
    let captained_by = EffectiveRelationship {
        name: "CaptainedBy".to_relationship_name(),
        inverse_name: Some("Captains".to_relationship_name()),
        is_definitional: false,
        is_ordered: false,
        allows_duplicates: false,
        min: 0,
        max: Some(1),
        inverse_max: Some(1),
        target_type: Some("Sailor.HolonType".into()),
        target_descriptor: Some(HolonReferenceWire::Smart(space.id("Sailor.HolonType"))),
    };
    assert_eq!(ship.relationship("CaptainedBy"), Some(&captained_by));
}

#[test]
fn a_staged_type_reads_as_it_will_once_saved() {
    let mut space = Space::new();
    space
        .stage("Yacht.HolonType")
        .with("TypeName", "Yacht")
        .relate("DescribedBy", &[META_TYPE])
        .relate("ComponentOf", &["RulesSchema"])
        .relate("Extends", &["Ship.HolonType"])
        .relate(
            "InstanceProperties",
            &["Name.PropertyType", "Rig.PropertyType"],
        );
    let while_staged = describe(&mut space, staged("Yacht.HolonType")).unwrap();
    assert_eq!(
        while_staged.properties.last().unwrap().name.as_str(),
        "Name"
    );
    space.save();
    let saved = HolonReferenceWire::Smart(space.id("Yacht.HolonType"));
    assert_eq!(describe(&mut space, saved), Ok(while_staged));
}

#[test]
fn a_missing_or_cyclic_type_is_an_error() {
    let mut space = Space::new();
    let missing = HolonReferenceWire::Smart(unknown_id());
    assert_eq!(
        describe(&mut space, missing),
        Err(HolonErrorKind::HolonNotFound)
    );
    space.stage("Loop").relate("Extends", &["Loop"]);
    assert_eq!(
        describe(&mut space, staged("Loop")),
        Err(HolonErrorKind::CyclicExtends)
    );
}

#[test]
fn inverse_names_are_those_that_an_instance_can_receive() {
    let mut space = Space::new();
    let sailor = RequestBody::HolonId(space.id("Sailor.HolonType").into());
    let Ok(ResponseBody::RelationshipNames(names)) =
        space.ask(DanceRequest::GET_INVERSE_NAMES, sailor)
    else {
        panic!("no names");
    };
    let has = |name: &str| names.contains(&name.to_relationship_name());
    assert!(
        has("Captains") && has("CrewOf") && has("Successor"),
        "{names:?}"
    );
    assert!(!has("Registers") && !has("CaptainedBy"), "{names:?}");
}
