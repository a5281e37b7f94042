//! The structural rules, which are all that schema content gets.

use holons_model::Rule::*;
use holons_model::{FindingKind, HolonErrorKind, LoadRecord, Rule};

use crate::space::{META_TYPE, Space, component, files, record, with};

const DECLARED: &str = "DeclaredRelationshipType.RelationshipType";
const CAPTAINS: &str = "(Sailor.HolonType)-[Captains]->(Ship.HolonType)";

fn subtype(key: &str, parent: &str) -> LoadRecord {
    component(key, META_TYPE, &[("Extends", &[parent])])
}

fn relationship(key: &str, inverses: &[&str]) -> LoadRecord {
    let edges = [("Extends", &[DECLARED][..]), ("HasInverse", inverses)];
    let edges = &edges[..1 + usize::from(!inverses.is_empty())];
    component(
        key,
        "MetaDeclaredRelationshipType.MetaRelationshipType",
        edges,
    )
}

fn inverse(key: &str) -> LoadRecord {
    let edges = [("Extends", &["InverseRelationshipType.RelationshipType"][..])];
    component(
        key,
        "MetaInverseRelationshipType.MetaRelationshipType",
        &edges,
    )
}

/// The keys that a load is rejected for, each of which must break `rule`.
#[track_caller]
fn rejected_for(rule: Rule, records: Vec<LoadRecord>) -> Vec<String> {
    let response = Space::new().load(files([records]));
    assert_eq!(response.status(), "Rejected");
    let key = |error: holons_model::LoadError| {
        assert!(error.message.contains(rule.as_str()), "{error}");
        error.key.unwrap()
    };
    response.errors().into_iter().map(key).collect()
}

#[test]
fn a_type_has_at_most_one_parent() {
    let mut space = Space::new();
    space
        .stage("Hybrid")
        .relate("DescribedBy", &[META_TYPE])
        .relate("ComponentOf", &["RulesSchema"])
        .relate("Extends", &["Sailor.HolonType", "Harbour.HolonType"]);
    assert_eq!(space.broken_rules(), [AtMostOneDirectParent]);
    space
        .edit("Hybrid")
        .relate("Extends", &["Sailor.HolonType"]);
    assert_eq!(space.broken_rules(), []);
}

#[test]
fn no_type_extends_itself() {
    assert_eq!(
        rejected_for(AcyclicExtendsLineage, vec![subtype("A", "A")]),
        ["A"]
    );
    let ring = vec![subtype("A", "B"), subtype("B", "C"), subtype("C", "A")];
    assert_eq!(rejected_for(AcyclicExtendsLineage, ring), ["A", "B", "C"]);
}

#[test]
fn a_chain_holds_sixty_four_types() {
    let below_the_root = |count: usize| {
        let deeper = (2..=count).map(|it| subtype(&format!("T{it}"), &format!("T{}", it - 1)));
        deeper.chain([subtype("T1", "TypeDescriptor")]).collect()
    };
    Space::new().provide(files([below_the_root(63)]));
    assert_eq!(
        rejected_for(AcyclicExtendsLineage, below_the_root(64)),
        ["T64"]
    );
}

#[test]
fn a_concrete_declared_relationship_has_one_inverse() {
    let pairing = |records| rejected_for(RelationshipInversePairing, records);
    assert_eq!(pairing(vec![relationship("R", &[])]), ["R"]);
    assert_eq!(
        pairing(vec![
            relationship("R", &["I", "J"]),
            inverse("I"),
            inverse("J")
        ]),
        ["R"]
    );
    assert_eq!(pairing(vec![relationship("R", &[CAPTAINS])]), ["R"]);
    let abstract_one = with(relationship("S", &[]), "IsAbstractType", true);
    Space::new().provide(files([vec![
        relationship("R", &["I"]),
        inverse("I"),
        abstract_one,
    ]]));
}

#[test]
fn two_files_that_share_an_inverse_are_both_named() {
    let set = files([
        vec![relationship("R", &["I"]), inverse("I")],
        vec![relationship("S", &["I"])],
    ]);
    let errors = Space::new().load(set).errors();
    let shown: Vec<_> = errors.iter().map(ToString::to_string).collect();
    assert!(
        shown[0].starts_with("0.json: R shares its inverse I with S"),
        "{shown:?}"
    );
    assert!(
        shown[1].starts_with("1.json: S shares its inverse I with R"),
        "{shown:?}"
    );
    assert_eq!(errors.len(), 2);
    assert_eq!(errors[0].kind, HolonErrorKind::ValidationError);
}

#[test]
fn schema_content_is_spared_the_rules_on_values_but_not_on_edges() {
    let odd = || with(subtype("Odd", "Sailor.HolonType"), "Colour", "red");
    let schema = with(record("Bare", "Schema.HolonType", &[]), "Colour", "red");
    Space::new().provide(files([vec![odd(), schema]]));

    let mut outside_any_schema = odd();
    outside_any_schema.relationships.pop();
    assert_eq!(
        Space::new()
            .load(files([vec![outside_any_schema]]))
            .count("ErrorCount"),
        2
    );

    let unknown = component("Odd", META_TYPE, &[("Likes", &["RulesSchema"])]);
    assert_eq!(
        rejected_for(AdditionalRelationshipPolicy, vec![unknown]),
        ["Odd"]
    );
    let backwards = component("Odd", META_TYPE, &[("ExtendedBy", &["Ship.HolonType"])]);
    assert_eq!(
        rejected_for(RelationshipOccurrenceBinding, vec![backwards]),
        ["Odd"]
    );
}

#[test]
fn an_instance_of_a_malformed_type_cannot_be_checked() {
    let mut space = Space::new();
    let property = component("Remark.Again", "MetaPropertyType.MetaTypeDescriptor", &[]);
    let members = [
        ("Extends", &["Sailor.HolonType"][..]),
        ("InstanceProperties", &["Remark.Again"]),
    ];
    space.provide(files([vec![
        property,
        component("Mate.HolonType", META_TYPE, &members),
    ]]));
    space.stage_a("Mate", "Ann");
    assert_eq!(space.commit().status(), "Rejected");
    let finding = &space.entry("Ann").findings[0];
    assert_eq!(finding.kind, FindingKind::UnresolvedLocalDependency);
    assert!(
        finding
            .message
            .contains("two InstanceProperties named Remark"),
        "{finding}"
    );
}

#[test]
fn a_constraint_that_cannot_be_applied_rejects_only_values_that_it_covers() {
    let mut space = Space::new();
    let edges = [
        ("Extends", &["StringValueType.ValueType"][..]),
        ("Constraints", &["FromOne.MinimumValue"]),
    ];
    let text = component("Text", "MetaStringValueType.MetaValueType", &edges);
    let motto = component(
        "Motto",
        "MetaPropertyType.MetaTypeDescriptor",
        &[("ValueType", &["Text"])],
    );
    let members = [
        ("Extends", &["Sailor.HolonType"][..]),
        ("InstanceProperties", &["Motto"]),
    ];
    space.provide(files([vec![
        text,
        motto,
        component("Mate.HolonType", META_TYPE, &members),
    ]]));
    space.stage_a("Mate", "Ann").with("Motto", "Onward");
    assert_eq!(space.commit().status(), "Rejected");
    let finding = &space.entry("Ann").findings[0];
    assert!(
        finding.message.contains("does not apply to String values"),
        "{finding}"
    );
    space.edit("Ann").without("Motto");
    space.save();
}
