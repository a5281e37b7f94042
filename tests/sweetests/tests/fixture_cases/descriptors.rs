//! What types declare and inherit, and what that means for their instances.

use dance_test::prelude::*;

use super::{Case, harbour, sailor, ship};

pub fn a_type_declares_its_members() -> Case {
    Dance::plan("a type declares its members", |d| {
        d.expect_type("Book.HolonType", |book| {
            book.properties(["Title"])
                .property("Title", "MapStringValueType.StringValueType")
                .relationship("AuthoredBy", "Person.HolonType", "AuthorOf")
                .definitional("AuthoredBy", true)
                .definitional("ReferencesProperty", false)
                .allows_additional(false, false)
        });
        let authored_by = "(Book.HolonType)-[AuthoredBy]->(Person.HolonType)";
        let author_of = "(Person.HolonType)-[AuthorOf]->(Book.HolonType)";
        d.expect(authored_by).related("HasInverse", [author_of]);
        d.expect(author_of).related("InverseOf", [authored_by]);
    })
}

pub fn core_is_in_place() -> Case {
    Dance::plan("Core is in place", |d| {
        d.allow(Slip::Untyped);
        d.load_core();
        d.expect_count(1);
        d.expect("Schema.HolonType").has("TypeName", "Schema");
        d.expect_type("Schema.HolonType", |schema| {
            schema.relationship("DependsOn", "Schema.HolonType", "Dependents")
        });
        d.expect_type("MetaDeclaredRelationshipType.MetaRelationshipType", |it| {
            it.relationship(
                "HasInverse",
                "InverseRelationshipType.RelationshipType",
                "InverseOf",
            )
            .variants("DeletionSemantic", ["Allow", "Block", "Cascade"])
        });
        // Verifying Core leaves the transaction open.
        d.stage("Notes");
        d.commit();
    })
}

pub fn a_subtype_inherits_and_stands_in() -> Case {
    Dance::plan("a subtype inherits and stands in", |d| {
        d.expect_type("Vessel.HolonType", |it| {
            it.is_abstract(true).properties(["CallSign"])
        });
        d.expect_type("Ship.HolonType", |it| {
            it.is_abstract(false)
                .relationship("RegisteredAt", "Harbour.HolonType", "Registers")
                .variants("Rig", ["Sloop", "Ketch"])
        });
        let oban = harbour(d, "Oban");
        let tern = ship(d, "Tern").relate("RegisteredAt", [&oban]);
        let voyage = d.stage("South").described_by("Voyage.HolonType");
        voyage.relate("CrewedBy", [sailor(d, "Ann"), sailor(d, "Bo")]);
        voyage.relate("SailedBy", [&tern]);
        d.commit();
        d.expect(&oban).related("Registers", [&tern]);
        d.expect(&tern).related("Sails", [&voyage]);
    })
}

pub fn a_default_fills_only_what_is_unset() -> Case {
    Dance::plan("a default fills only what is unset", |d| {
        let tern = ship(d, "Tern");
        let wreck = d.stage("Wreck").with("Seaworthy", false);
        wreck.described_by("Ship.HolonType").with("CallSign", "MGY");
        d.commit();
        d.expect(&tern).has("Seaworthy", true).lacks("Decks");
        d.expect(&wreck).has("Seaworthy", false);
    })
}

pub fn an_open_type_takes_undeclared_members() -> Case {
    Dance::plan("an open type takes undeclared members", |d| {
        d.expect_type("Logbook.HolonType", |it| it.allows_additional(true, true));
        let ann = sailor(d, "Ann");
        let log = d.stage("Log").described_by("Logbook.HolonType");
        log.with("Weather", "Fog").relate("Mentions", [&ann]);
        d.commit();
        d.expect(&log)
            .has("Weather", "Fog")
            .related("Mentions", [&ann]);
        d.expect_saved();
    })
}
