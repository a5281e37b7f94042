//! The rules about relationships and inheritance: each is broken, and then kept.

use dance_test::prelude::Rule::*;
use dance_test::prelude::*;

use super::{Case, harbour, sailor, ship};

pub fn a_described_holon_refuses_a_wrong_name() -> Case {
    Dance::plan("a described holon refuses a wrong name", |d| {
        use HolonErrorKind::{DescriptorDeclarationNotFound, ValidationError};
        let (ann, tern) = (sailor(d, "Ann"), ship(d, "Tern"));
        ann.relate("Likes", [&tern])
            .fails_with(DescriptorDeclarationNotFound);
        ann.relate("Captains", [&tern]).fails_with(ValidationError);
        d.commit();
        d.expect_saved();
    })
}

pub fn a_commit_catches_names_from_before_the_type() -> Case {
    Dance::plan("a commit catches names from before the type", |d| {
        let tern = ship(d, "Tern");
        let ann = d.stage("Ann").relate("Likes", [&tern]);
        ann.relate("Captains", [&tern])
            .described_by("Sailor.HolonType");
        d.commit()
            .rejects_at(&ann, AdditionalRelationshipPolicy, "Likes")
            .rejects_at(&ann, RelationshipOccurrenceBinding, "Captains");

        d.abandon(&ann);
        let bo = sailor(d, "Bo");
        tern.relate("CaptainedBy", [&bo]);
        d.commit();
        d.expect(&bo).related("Captains", [&tern]);
    })
}

pub fn a_target_is_of_the_declared_type() -> Case {
    Dance::plan("a target is of the declared type", |d| {
        let (oban, ann) = (harbour(d, "Oban"), sailor(d, "Ann"));
        let tern = ship(d, "Tern").relate("CaptainedBy", [&oban]);
        d.commit()
            .rejects_at(&tern, RelationshipEndpointCompatibility, "CaptainedBy");

        tern.unrelate("CaptainedBy", [&oban])
            .relate("CaptainedBy", [&ann]);
        d.commit();
        d.expect(&tern).related("CaptainedBy", [&ann]);
    })
}

pub fn a_relationship_keeps_within_its_size() -> Case {
    Dance::plan("a relationship keeps within its size", |d| {
        let [ann, bo, cy, di] = ["Ann", "Bo", "Cy", "Di"].map(|key| sailor(d, key));
        let voyage = d.stage("South").described_by("Voyage.HolonType");
        voyage.relate("CrewedBy", [&ann]);
        d.commit()
            .rejects_at(&voyage, RelationshipCardinality, "CrewedBy");
        voyage.relate("CrewedBy", [&bo, &cy, &di]);
        d.commit()
            .rejects_at(&voyage, RelationshipCardinality, "CrewedBy");

        voyage.unrelate("CrewedBy", [&ann]);
        d.commit();
        d.expect(&voyage).related("CrewedBy", [&bo, &cy, &di]);
    })
}

pub fn an_inverse_keeps_within_its_size() -> Case {
    Dance::plan("an inverse keeps within its size", |d| {
        let ann = sailor(d, "Ann");
        let tern = ship(d, "Tern").relate("CaptainedBy", [&ann]);
        d.commit();

        d.begin();
        let gull = ship(d, "Gull").relate("CaptainedBy", [&ann]);
        d.commit()
            .rejects_at(&gull, RelationshipCardinality, "CaptainedBy");

        d.update(&tern).unrelate("CaptainedBy", [&ann]);
        d.commit();
        d.expect(&ann).related("Captains", [&gull]);
    })
}

fn holon_type(d: &Dance, name: &str) -> PlannedHolon {
    d.stage(format!("{name}.HolonType"))
        .described_by("MetaHolonType.MetaTypeDescriptor")
        .with("TypeName", name)
        .relate("ComponentOf", ["RulesSchema"])
}

pub fn a_type_has_one_parent_and_no_cycle() -> Case {
    Dance::plan("a type has one parent and no cycle", |d| {
        let pilot = holon_type(d, "Pilot");
        pilot.relate("Extends", ["Sailor.HolonType", "Harbour.HolonType"]);
        let marina = holon_type(d, "Marina");
        marina.relate("Extends", [&marina]);
        d.commit()
            .rejects(&pilot, AtMostOneDirectParent)
            .rejects(&marina, AcyclicExtendsLineage);

        pilot.unrelate("Extends", ["Harbour.HolonType"]);
        marina
            .unrelate("Extends", [&marina])
            .relate("Extends", ["Harbour.HolonType"]);
        d.commit();
        d.expect_type(&pilot, |it| it.properties(["Remark"]));
        d.expect_saved();
    })
}

pub fn a_relationship_type_has_an_inverse() -> Case {
    Dance::plan("a relationship type has an inverse", |d| {
        let between_sailors = |name: &str, kind: &str| {
            d.stage(format!("(Sailor.HolonType)-[{name}]->(Sailor.HolonType)"))
                .described_by(format!("Meta{kind}RelationshipType.MetaRelationshipType"))
                .with("TypeName", name)
                .relate(
                    "Extends",
                    [format!("{kind}RelationshipType.RelationshipType")],
                )
                .relate("ComponentOf", ["RulesSchema"])
                .relate("SourceType", ["Sailor.HolonType"])
                .relate("TargetType", ["Sailor.HolonType"])
        };
        let trains = between_sailors("Trains", "Declared");
        d.commit()
            .rejects_at(&trains, RelationshipInversePairing, "HasInverse");

        let trained_by = between_sailors("TrainedBy", "Inverse");
        trains.relate("HasInverse", [&trained_by]);
        d.commit();
        d.expect(&trained_by).related("InverseOf", [&trains]);
    })
}
