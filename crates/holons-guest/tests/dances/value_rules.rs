//! The rules about types, properties, values and keys, each at its bound and one past it.

use holons_model::Rule::*;
use holons_model::*;

use crate::space::{Space, staged};

fn ship_with(property: &str, value: impl ToBaseValue) -> Vec<Rule> {
    let mut space = Space::new();
    space.ship("Argo").with(property, value);
    space.broken_rules()
}

#[test]
fn a_length_counts_characters_and_includes_its_bounds() {
    assert_eq!(ship_with("CallSign", "AB"), [StringLength]);
    assert_eq!(ship_with("CallSign", "ABC"), []);
    assert_eq!(ship_with("CallSign", "ÅÄÖÅÄÖÅÄ"), []);
    assert_eq!(ship_with("CallSign", "ABCDEFGHI"), [StringLength]);
}

#[test]
fn a_range_includes_its_bounds_unless_told_otherwise() {
    for (property, least, most) in [("Decks", 1, 12), ("Draught", 1, 19)] {
        assert_eq!(ship_with(property, least - 1), [IntegerRange]);
        assert_eq!(ship_with(property, least), []);
        assert_eq!(ship_with(property, most), []);
        assert_eq!(ship_with(property, most + 1), [IntegerRange]);
    }
}

#[test]
fn each_kind_of_property_takes_only_its_kind_of_value() {
    let values = [
        "Sloop".to_base_value(),
        5.to_base_value(),
        true.to_base_value(),
        MapBytes(vec![1]).to_base_value(),
        MapEnumValue("Sloop".into()).to_base_value(),
    ];
    for (property, fitting, rule) in [
        ("CallSign", &[0][..], BaseValueKindMatchesString),
        ("Decks", &[1], BaseValueKindMatchesInteger),
        ("Seaworthy", &[2], BaseValueKindMatchesBoolean),
        ("Pennant", &[3], BaseValueKindMatchesBytes),
        ("Rig", &[0, 4], BaseValueKindMatchesEnum),
        ("Soundings", &[], BaseValueKindMatchesArray),
    ] {
        for (index, value) in values.iter().enumerate() {
            let expected = Vec::from_iter((!fitting.contains(&index)).then_some(rule));
            assert_eq!(
                ship_with(property, value),
                expected,
                "{property} = {value:?}"
            );
        }
    }
    for value in values {
        assert_eq!(ship_with("Remark", value), []);
    }
}

#[test]
fn an_enum_value_names_a_variant_exactly() {
    assert_eq!(ship_with("Rig", "Ketch"), []);
    assert_eq!(ship_with("Rig", "ketch"), [EnumTokenMembership]);
    assert_eq!(
        ship_with("Rig", MapEnumValue("Junk".into())),
        [EnumTokenMembership]
    );
}

#[test]
fn only_an_open_type_takes_undeclared_properties() {
    assert_eq!(ship_with("Age", 3), [NoUndescribedProperties]);
    let mut space = Space::new();
    space.stage_a("Logbook", "Log").with("Age", 3);
    assert_eq!(space.broken_rules(), []);
}

#[test]
fn a_type_is_one_and_concrete() {
    let mut space = Space::new();
    space.stage_a("Vessel", "Raft").with("CallSign", "ABC");
    space
        .stage("Both")
        .relate("DescribedBy", &["Sailor.HolonType", "Harbour.HolonType"]);
    space
        .stage("Twice")
        .relate("DescribedBy", &["Sailor.HolonType", "Sailor.HolonType"]);
    assert_eq!(
        space.broken_rules(),
        [ConcreteDescribingType, ExactlyOneDescribedBy]
    );
}

#[test]
fn a_rejection_reports_every_finding_and_a_corrected_commit_succeeds() {
    let mut space = Space::new();
    space.ship("Argo").without("CallSign").with("Decks", 13);
    space.stage_a("Sailor", "Jason");
    space.stage("Plain");

    let response = space.commit();
    assert_eq!(response.status(), "Rejected");
    assert_eq!(response.members("RejectedHolons"), [staged("Argo")]);
    assert_eq!(response.members("SavedHolons"), []);
    let states = ["Argo", "Jason", "Plain"].map(|id| space.entry(id).validation_state);
    use ValidationState::{Invalid, NoDescriptor, Validated};
    assert_eq!(states, [Invalid, Validated, NoDescriptor]);
    let findings = space.entry("Argo").findings.clone();
    assert_eq!(
        findings.iter().map(Finding::to_string).collect::<Vec<_>>(),
        [
            "Argo lacks the required property CallSign (RequiredPropertyPresence, DS-PROP-001)",
            "Argo has a Decks that is 13; the most allowed is 12 (IntegerRange, DS-PROP-002)",
        ]
    );
    let (holon_identity, name) = ("Argo".into(), "CallSign".into());
    assert_eq!(
        findings[0].subject,
        FindingSubject::Property {
            holon_identity,
            name
        }
    );
    let (holon_identity, property) = ("Argo".into(), "Decks".into());
    assert_eq!(
        findings[1].subject,
        FindingSubject::Value {
            holon_identity,
            property
        }
    );
    assert_eq!(
        findings[1].descriptor_identity.as_deref(),
        Some("Ship.HolonType")
    );

    space.edit("Argo").with("CallSign", "ARG").with("Decks", 12);
    assert_eq!(space.broken_rules(), []);
    assert_eq!(space.entry("Argo").validation_state, Validated);
}

#[test]
fn a_key_belongs_to_one_lineage_staged_or_saved() {
    let mut space = Space::new();
    space.stage_a("Sailor", "Ann");
    space.stage_a("Sailor", "twin").with("Key", "Ann");
    assert_eq!(space.broken_rules(), [KeyUniqueness, KeyUniqueness]);

    space.entry("twin").staged_state = StagedState::Abandoned;
    space.save();
    space.stage_a("Harbour", "Ann");
    assert_eq!(space.broken_rules(), [KeyUniqueness]);
}

#[test]
fn a_lineage_keeps_its_past_keys_until_it_is_deleted() {
    let mut space = Space::new();
    space.stage_a("Sailor", "Ann");
    space.save();
    for (from, to) in [("Ann", "Anne"), ("Anne", "Ann"), ("Ann", "Annie")] {
        space
            .update("next", from, StagedState::ForUpdateNewVersion, &[])
            .with("Key", to);
        space.save();
    }
    space.stage_a("Sailor", "Anne");
    assert_eq!(space.broken_rules(), [KeyUniqueness]);

    let annie = space.id("Annie");
    space.delete(annie).unwrap();
    assert_eq!(space.broken_rules(), []);
}

#[test]
fn keyless_and_undescribed_holons_never_clash() {
    let mut space = Space::new();
    space.stage_a("Sailor", "first").without("Key");
    space.stage_a("Sailor", "second").without("Key");
    space.stage("Same");
    space.stage("other").with("Key", "Same");
    assert_eq!(space.broken_rules(), []);
}
