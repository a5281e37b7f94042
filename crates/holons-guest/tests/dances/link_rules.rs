//! The rules about relationships, each at its bound and one past it.

use holons_model::Rule::*;
use holons_model::StagedState::{ForUpdateGraphOnly, ForUpdateNewVersion};
use holons_model::{FindingSubject, Rule};

use crate::space::{META_TYPE, Space, component, files, with};

fn crewed() -> Space {
    let mut space = Space::new();
    for sailor in ["Ann", "Bo", "Cy", "Di"] {
        space.stage_a("Sailor", sailor);
    }
    space.stage_a("Harbour", "Cork");
    space.save();
    space
}

fn voyage_with(crew: &[&str]) -> Vec<Rule> {
    let mut space = crewed();
    space.stage_a("Voyage", "Out").relate("CrewedBy", crew);
    space.broken_rules()
}

#[test]
fn cardinality_counts_distinct_members_and_includes_its_bounds() {
    assert_eq!(voyage_with(&[]), [RelationshipCardinality]);
    assert_eq!(voyage_with(&["Ann"]), [RelationshipCardinality]);
    assert_eq!(voyage_with(&["Ann", "Ann"]), [RelationshipCardinality]);
    assert_eq!(voyage_with(&["Ann", "Bo"]), []);
    assert_eq!(voyage_with(&["Ann", "Bo", "Cy"]), []);
    assert_eq!(
        voyage_with(&["Ann", "Bo", "Cy", "Di"]),
        [RelationshipCardinality]
    );
}

#[test]
fn a_deleted_member_does_not_count() {
    let mut space = crewed();
    space
        .stage_a("Voyage", "Out")
        .relate("CrewedBy", &["Ann", "Bo"]);
    let bo = space.id("Bo");
    space.delete(bo).unwrap();
    assert_eq!(space.broken_rules(), [RelationshipCardinality]);
}

#[test]
fn the_inverse_maximum_counts_staged_and_saved_sources() {
    let mut space = crewed();
    space.ship("Argo").relate("CaptainedBy", &["Ann"]);
    space.ship("Hind").relate("CaptainedBy", &["Ann"]);
    assert_eq!(space.broken_rules(), [RelationshipCardinality; 2]);
    let subject = FindingSubject::Relationship {
        source_identity: "Hind".into(),
        name: "CaptainedBy".into(),
        target_identity: Some("Ann".into()),
    };
    assert_eq!(space.entry("Hind").findings[0].subject, subject);

    space.edit("Hind").relate("CaptainedBy", &["Bo"]);
    space.save();
    space.ship("Nina").relate("CaptainedBy", &["Ann"]);
    assert_eq!(space.broken_rules(), [RelationshipCardinality]);

    space
        .update("argo", "Argo", ForUpdateGraphOnly, &["CaptainedBy"])
        .relate("CaptainedBy", &[]);
    assert_eq!(space.broken_rules(), []);
    assert_eq!(space.related("Ann", "Captains"), ["Nina"]);
}

#[test]
fn versions_of_one_source_count_once() {
    let mut space = crewed();
    space.ship("Argo").relate("CaptainedBy", &["Ann"]);
    space.save();
    space
        .update("argo", "Argo", ForUpdateNewVersion, &["CaptainedBy"])
        .with("Decks", 2);
    assert_eq!(space.broken_rules(), []);
}

#[test]
fn graph_only_edits_of_one_holon_are_judged_together() {
    let mut space = crewed();
    space.ship("Argo");
    space.save();
    space
        .update("one", "Argo", ForUpdateGraphOnly, &[])
        .relate("CaptainedBy", &["Ann"]);
    space
        .update("two", "Argo", ForUpdateGraphOnly, &[])
        .relate("CaptainedBy", &["Bo"]);
    assert_eq!(space.broken_rules(), [RelationshipCardinality; 2]);
}

#[test]
fn a_namesake_relationship_does_not_count_towards_an_inverse_maximum() {
    let mut space = crewed();
    let declared = component(
        "CaptainedBy.Team",
        "MetaDeclaredRelationshipType.MetaRelationshipType",
        &[
            ("Extends", &["DeclaredRelationshipType.RelationshipType"]),
            ("HasInverse", &["Leads"]),
        ],
    );
    let inverse = component(
        "Leads",
        "MetaInverseRelationshipType.MetaRelationshipType",
        &[],
    );
    let members = [
        ("Extends", &["HolonType.TypeDescriptor"][..]),
        ("InstanceRelationships", &["CaptainedBy.Team"]),
    ];
    let team = component("Team.HolonType", META_TYPE, &members);
    space.provide(files([vec![
        with(declared, "MinCardinality", 0),
        inverse,
        team,
    ]]));
    space
        .stage_a("Team", "Rowers")
        .relate("CaptainedBy", &["Ann"]);
    space.ship("Argo").relate("CaptainedBy", &["Ann"]);
    assert_eq!(space.broken_rules(), []);
}

#[test]
fn a_target_fits_by_its_descriptors_chain_or_its_own() {
    let mut space = crewed();
    space.ship("Argo").relate("OwnedBy", &["LocalHolonSpace"]);
    space
        .stage_a("Voyage", "Out")
        .relate("CrewedBy", &["Ann", "Bo"])
        .relate("SailedBy", &["Argo"]);
    space
        .stage_a("Book", "Notes")
        .relate("ReferencesProperty", &["Title.PropertyType"]);
    assert_eq!(space.broken_rules(), []);
}

#[test]
fn a_target_of_another_type_or_of_none_does_not_fit() {
    let mut space = crewed();
    space.stage("Nobody");
    space.ship("Argo").relate("CaptainedBy", &["Cork"]);
    space
        .ship("Hind")
        .relate("CaptainedBy", &["Nobody"])
        .relate("OwnedBy", &["Ann"]);
    assert_eq!(space.broken_rules(), [RelationshipEndpointCompatibility; 3]);
}

#[test]
fn an_instance_of_a_later_version_of_the_target_type_fits() {
    let mut space = Space::new();
    let copied = ["Extends", "ComponentOf", "InstanceProperties"];
    space
        .update("type", "Sailor.HolonType", ForUpdateNewVersion, &copied)
        .with("Description", "New");
    space.save();
    space.stage_a("Sailor", "Ann");
    space.ship("Argo").relate("CaptainedBy", &["Ann"]);
    assert_eq!(space.broken_rules(), []);
}

#[test]
fn an_inverse_name_is_told_from_an_unknown_one() {
    let mut space = crewed();
    space.ship("Argo");
    space
        .stage_a("Sailor", "Eve")
        .relate("Captains", &["Argo"])
        .relate("Likes", &["Ann"]);
    space.stage_a("Sailor", "Flo").relate("Likes", &[]);
    assert_eq!(
        space.broken_rules(),
        [RelationshipOccurrenceBinding, AdditionalRelationshipPolicy]
    );
}

#[test]
fn an_open_type_writes_undeclared_links_forward_only() {
    let mut space = crewed();
    space
        .stage_a("Logbook", "Log")
        .relate("Successor", &["Ann"]);
    assert_eq!(space.broken_rules(), [RelationshipOccurrenceBinding]);

    space
        .edit("Log")
        .relate("Successor", &[])
        .relate("Mentions", &["Ann"]);
    let before = space.storage.actions_written();
    space.save();
    assert_eq!(space.related("Log", "Mentions"), ["Ann"]);
    let (node_and_indexes, described_by_both_ways) = (3, 2);
    assert_eq!(
        space.storage.actions_written() - before,
        node_and_indexes + described_by_both_ways + 1
    );
}
