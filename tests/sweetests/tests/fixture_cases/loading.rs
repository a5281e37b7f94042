//! Import files: what loads, and what is refused.

use dance_test::prelude::HolonErrorKind::*;
use dance_test::prelude::*;
use serde_json::{Value, json};

use super::{Case, book, person};

pub const GARDEN: &str = "tests/fixture_cases/garden";

fn file(holons: impl IntoIterator<Item = Value>) -> Value {
    json!({ "holons": Vec::from_iter(holons) })
}

fn record(key: &str, descriptor: &str, edges: &[(&str, &str)]) -> Value {
    let edges = edges
        .iter()
        .map(|(name, target)| json!({ "name": name, "target": target }));
    json!({ "key": key, "type": descriptor, "relationships": Vec::from_iter(edges) })
}

/// A relationship type between people, whose key is its name.
fn relationship_type(name: &str, kind: &str, inverse: Option<&str>) -> Value {
    let parent = format!("{kind}RelationshipType.RelationshipType");
    let mut edges = vec![
        ("Extends", parent.as_str()),
        ("ComponentOf", "LibrarySchema"),
        ("SourceType", "Person.HolonType"),
        ("TargetType", "Person.HolonType"),
    ];
    edges.extend(inverse.map(|inverse| ("HasInverse", inverse)));
    let descriptor = format!("Meta{kind}RelationshipType.MetaRelationshipType");
    let mut record = record(name, &descriptor, &edges);
    record["properties"] = json!({ "TypeName": name });
    record
}

pub fn a_loaded_schema_describes_new_holons() -> Case {
    Dance::plan("a loaded schema describes new holons", |d| {
        d.load(GARDEN).saves(4, 17);
        d.expect_type("Plant.HolonType", |it| {
            it.relationship("Shades", "Plant.HolonType", "ShadedBy")
        });

        d.begin();
        let fern = d.stage("Fern").described_by("Plant.HolonType");
        let oak = d.stage("Oak").described_by("Plant.HolonType");
        oak.relate("Shades", [&fern]);
        d.commit();
        d.expect(&fern).related("ShadedBy", [&oak]);
        d.expect_count(7);
        d.expect_saved();
    })
}

pub fn records_link_across_files_and_to_saved_holons() -> Case {
    Dance::plan("records link across files and to saved holons", |d| {
        let ada = person(d, "Ada");
        d.commit();

        d.begin();
        let authors = [("AuthoredBy", "Luigi"), ("AuthoredBy", "Ada")];
        d.load_json(
            "books.json",
            file([record("Notes", "Book.HolonType", &authors)]),
        )
        .and_json(
            "people.json",
            file([record("Luigi", "Person.HolonType", &[])]),
        )
        .saves(2, 4);
        d.expect(&ada).related("AuthorOf", ["Notes"]);
        d.expect("Notes").related("AuthoredBy", ["Ada", "Luigi"]);
        d.commit().fails_with(TransactionAlreadyCommitted);
    })
}

pub fn a_saved_key_is_not_loaded_again() -> Case {
    Dance::plan("a saved key is not loaded again", |d| {
        book(d, "Notes");
        d.commit();

        d.begin();
        let books = ["Letters", "Notes"].map(|key| record(key, "Book.HolonType", &[]));
        d.load_json("books.json", file(books))
            .refuses(DuplicateError, "Notes", "books.json")
            .ends(ExpectedLoadStatus::Skipped);
        d.expect("Letters").gone();

        book(d, "Letters");
        d.commit();
        d.expect_count(3);
    })
}

pub fn a_load_reports_every_error() -> Case {
    Dance::plan("a load reports every error", |d| {
        let notes = record("Notes", "Book.HolonType", &[("AuthoredBy", "Nobody")]);
        let unknown = ExpectedLoadError::new(HolonNotFound).key("Notes");
        d.load_json("books.json", file([notes]))
            .and_json("people.json", file([json!({ "key": "Ada" })]))
            .reports(unknown.file("books.json").mentions("Nobody"))
            .refuses(MissingDescribedBy, "Ada", "people.json");
        d.expect_count(1);
    })
}

pub fn a_malformed_file_is_not_loaded() -> Case {
    Dance::plan("a malformed file is not loaded", |d| {
        d.load_json("cut.json", r#"{"holons": ["#)
            .fails_with(LoaderParsingError);
        let ada = |name| json!({ "key": "Ada", "type": "Person.HolonType", "properties": { "Name": name } });
        d.load_json("list.json", file([ada(json!(["Ada"]))]))
            .fails_with(LoaderParsingError);
        d.load_json("null.json", file([ada(Value::Null)]))
            .saves(1, 1);
        d.expect("Ada").lacks("Name");
    })
}

pub fn a_record_may_not_write_an_inverse() -> Case {
    Dance::plan("a record may not write an inverse", |d| {
        let notes = record("Notes", "Book.HolonType", &[]);
        let ada = record("Ada", "Person.HolonType", &[("AuthorOf", "Notes")]);
        let backwards = ExpectedLoadError::new(ValidationError).key("Ada");
        d.load_json("library.json", file([notes, ada]))
            .reports(backwards.file("library.json").mentions("AuthorOf"));
        d.expect_count(1);
    })
}

pub fn a_relationship_type_loads_only_with_its_own_inverse() -> Case {
    Dance::plan("a relationship type loads only with its own inverse", |d| {
        let declared = |name, inverse| file([relationship_type(name, "Declared", inverse)]);
        let inverse = file([relationship_type("KnownBy", "Inverse", None)]);
        d.load_json("knows.json", declared("Knows", None)).refuses(
            ValidationError,
            "Knows",
            "knows.json",
        );

        d.load_json("knows.json", declared("Knows", Some("KnownBy")))
            .and_json("likes.json", declared("Likes", Some("KnownBy")))
            .and_json("known_by.json", &inverse)
            .refuses(ValidationError, "Knows", "knows.json")
            .refuses(ValidationError, "Likes", "likes.json")
            .ends(ExpectedLoadStatus::Rejected);
        d.expect_count(1);

        d.load_json("knows.json", declared("Knows", Some("KnownBy")))
            .and_json("known_by.json", &inverse);
        d.expect("KnownBy").related("InverseOf", ["Knows"]);
    })
}
