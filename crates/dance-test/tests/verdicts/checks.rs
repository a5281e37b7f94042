//! A failing control for each statement that only reads.

use dance_test::prelude::*;
use holon_cases::concise::Expectation;
use insta::assert_snapshot;

use crate::support::*;

/// Saves Ada, Babbage, and Notes by Ada.
fn shelf(d: &Dance) -> [PlannedHolon; 3] {
    let (ada, babbage) = (person(d, "Ada"), person(d, "Babbage"));
    let notes = book(d, "Notes").with("Title", "Notes");
    notes.relate("AuthoredBy", [&ada]);
    save(d);
    [ada, babbage, notes]
}

#[test]
fn values() {
    let mut all = Controls::new();
    all.add("has, staged", |d, t| {
        let notes = d.stage("Notes").with("Pages", 66);
        d.expect(&notes).has("Pages", t.pick(66, 67));
    });
    all.add("has, saved", |d, t| {
        shelf(d);
        d.expect("Notes").has("Title", t.pick("Notes", "notes"));
    });
    all.add("has, with a misspelt name", |d, t| {
        shelf(d);
        d.expect("Notes").has(t.pick("Title", "Titel"), "Notes");
    });
    all.add("has, with a misspelt key", |d, t| {
        shelf(d);
        d.expect(t.pick("Notes", "Ntoes")).has("Title", "Notes");
    });
    all.add("lacks", |d, t| {
        shelf(d);
        d.expect("Notes").lacks(t.pick("Name", "Title"));
    });
    let text = || "ab".to_base_value();
    for (label, other) in [
        (
            "an enum is not text",
            MapEnumValue("ab".into()).to_base_value(),
        ),
        ("bytes are not text", MapBytes(b"ab".into()).to_base_value()),
        ("a boolean is not text", true.to_base_value()),
    ] {
        all.add(label, |d, t| {
            let notes = d.transient("Notes").with("Mark", text());
            d.expect(notes).has("Mark", t.pick(text(), other.clone()));
        });
    }
    all.add("a long value is cut to where it differs", |d, t| {
        let long = |middle| format!("{}{middle}{}", "a".repeat(300), "z".repeat(300));
        let notes = d.transient("Notes").with("Text", long("é"));
        d.expect(notes).has("Text", long(t.pick("é", "è")));
    });
    assert_snapshot!(all);
}

#[test]
fn links() {
    let mut all = Controls::new();
    all.add("related, with another member", |d, t| {
        let [ada, babbage, notes] = shelf(d);
        d.expect(notes)
            .related("AuthoredBy", [t.pick(ada, babbage)]);
    });
    all.add("related, with one member twice", |d, t| {
        let [ada, _, notes] = shelf(d);
        d.expect(ada).related("AuthorOf", vec![notes; t.pick(1, 2)]);
    });
    all.add("related, with a misspelt name", |d, t| {
        let [ada, _, notes] = shelf(d);
        d.expect(ada)
            .related(t.pick("AuthorOf", "AutorOf"), [notes]);
    });
    all.add("related, in order only where that matters", |d, t| {
        let [a, b, x, y] = [book(d, "A"), book(d, "B"), person(d, "X"), person(d, "Y")];
        let notes = book(d, "Notes").relate("Cites", [&b, &a]);
        notes.relate("AuthoredBy", [&x, &y]);
        d.commit();
        d.expect(notes)
            .related("AuthoredBy", [&y, &x])
            .related("Cites", t.pick([&b, &a], [&a, &b]));
    });
    all.add("a long list shows only what differs", |d, t| {
        let pages = Vec::from_iter((0..15).map(|page| d.transient(format!("P{page}"))));
        let notes = d.transient("Notes").relate("Pages", &pages[..13]);
        d.expect(notes)
            .related("Pages", &pages[t.pick(0..13, 1..15)]);
    });
    all.add("namesakes are told apart", |d, t| {
        let [ada, ..] = shelf(d);
        let scrap = d.stage("Scrap");
        let list = d.transient("List").relate("Items", [&ada]);
        let others = vec![
            d.transient("Ada"),
            d.update(&ada),
            scrap.clone(),
            d.stage_keyless(),
        ];
        d.abandon(&scrap);
        d.expect(list).related("Items", t.pick(vec![ada], others));
    });
    all.add("saved namesakes are numbered", |d, t| {
        let twins = [d.stage("Twin"), d.stage("Twin"), d.stage("Twin")];
        save(d);
        d.delete(&twins[2]);
        let list = d.transient("List").relate("Items", &twins[..1]);
        d.expect(list).related("Items", &twins[..t.pick(1, 3)]);
    });
    all.add("unrelated", |d, t| {
        let [ada, babbage, _] = shelf(d);
        d.expect(t.pick(babbage, ada)).unrelated("AuthorOf");
    });
    all.add("links_to", |d, t| {
        let [ada, babbage, notes] = shelf(d);
        d.expect(notes).links_to("AuthoredBy", t.pick(ada, babbage));
    });
    all.add("links_to, where the member repeats", |d, t| {
        let ada = d.transient("Ada");
        let list = d
            .transient("List")
            .relate("Items", vec![&ada; t.pick(1, 2)]);
        d.expect(list).links_to("Items", ada);
    });
    all.add("does_not_link_to", |d, t| {
        let [ada, babbage, notes] = shelf(d);
        d.expect(notes)
            .does_not_link_to("AuthoredBy", t.pick(babbage, ada));
    });
    assert_snapshot!(all);
}

#[test]
fn a_misspelling_cannot_satisfy_a_claim_of_absence() {
    let mut all = Controls::new();
    all.add("lacks", |d, t| {
        d.expect(d.stage("Notes")).lacks(t.pick("Title", "Titel"));
    });
    all.add("lacks, given a relationship", |d, t| {
        d.expect(d.stage("Notes"))
            .lacks(t.pick("Title", "AuthoredBy"));
    });
    all.add("lacks, after a misspelt removal", |d, t| {
        let name = t.pick("Pages", "Pagse");
        let notes = d.stage("Notes").with("Pages", 1).without(name);
        d.expect(notes).lacks(name);
    });
    all.add("unrelated", |d, t| {
        d.expect(d.stage("Ada"))
            .unrelated(t.pick("AuthorOf", "AutorOf"));
    });
    all.add("unrelated, given a property", |d, t| {
        d.expect(d.stage("Ada"))
            .unrelated(t.pick("Successor", "Title"));
    });
    all.add("does_not_link_to", |d, t| {
        let (ada, list) = (d.transient("Ada"), d.transient("List"));
        list.relate("Items", [&ada]).unrelate("Items", [&ada]);
        d.expect(list)
            .does_not_link_to(t.pick("Items", "Itmes"), ada);
    });
    all.add("a query", |d, t| {
        d.query(d.stage("Ada"), t.pick("AuthorOf", "AutorOf"));
    });
    all.add("gone", |d, t| {
        d.stage("Notes");
        d.expect(t.pick("Notes", "Ntoes")).gone();
    });
    all.add("gone, of a clone", |d, t| {
        d.clone_as(d.stage("Notes"), "Second");
        d.expect(t.pick("Second", "Secnod")).gone();
    });
    all.add("after a call that only reads", |d, t| {
        d.call("holons", "holon_storage_get_many", [0; 0]);
        d.expect(d.stage("Notes")).lacks(t.pick("Title", "Titel"));
    });
    assert_snapshot!(all);
}

#[test]
fn presence() {
    let mut all = Controls::new();
    all.add("expect_count", |d, t| {
        shelf(d);
        d.expect_count(t.pick(4, 3));
    });
    all.add("expect_count, of many", |d, t| {
        (1..=14).for_each(|number| drop(d.stage(number.to_string())));
        d.commit();
        d.expect_count(t.pick(15, 14));
    });
    all.add("listed", |d, t| {
        let [.., notes] = shelf(d);
        let second = d.update(&notes).with("Title", "More notes");
        d.commit();
        d.expect(t.pick(notes, second)).listed();
    });
    all.add("gone", |d, t| {
        let [ada, babbage, _] = shelf(d);
        d.delete(&babbage);
        d.expect(t.pick(babbage, ada)).gone();
    });
    all.add("gone, by key", |d, t| {
        shelf(d);
        d.delete("Babbage");
        d.expect(t.pick("Babbage", "Ada")).gone();
    });
    all.add("gone, by a key that several have", |d, t| {
        d.stage("Twin");
        d.stage("Twin");
        if t.is_wrong {
            d.commit();
        }
        d.expect("Twin").gone();
    });
    all.add("gone, though never saved", |d, t| {
        let [ada, ..] = shelf(d);
        d.delete(&ada);
        d.expect(t.pick(ada, d.stage("Draft"))).gone();
    });
    all.add("is", |d, t| {
        let [ada, ..] = shelf(d);
        d.expect(ada).is(t.pick("Ada", "Babbage"));
    });
    all.add("is_not", |d, t| {
        let [ada, ..] = shelf(d);
        d.expect(ada).is_not(t.pick("Babbage", "Ada"));
    });
    assert_snapshot!(all);
}

#[test]
fn queries() {
    let mut all = Controls::new();
    all.add("returns", |d, t| {
        let [ada, babbage, notes] = shelf(d);
        d.query(notes, "AuthoredBy").returns([t.pick(ada, babbage)]);
    });
    all.add("returns_nothing", |d, t| {
        let [ada, babbage, _] = shelf(d);
        d.query(t.pick(babbage, ada), "AuthorOf").returns_nothing();
    });
    all.add("from a staged holon", |d, t| {
        let [ada, babbage, _] = shelf(d);
        let draft = book(d, "Draft").relate("AuthoredBy", [&ada]);
        d.query(draft, "AuthoredBy").returns([t.pick(ada, babbage)]);
    });
    assert_snapshot!(all);
}

#[test]
fn types() {
    type Claim = fn(ExpectedDescriptor, Twist) -> ExpectedDescriptor;
    const HARBOUR: &str = "Harbour.HolonType";
    const STRING: &str = "MapStringValueType.StringValueType";
    let claims: [(&str, &str, Claim); 12] = [
        ("properties", "Book", |it, t| {
            it.properties([t.pick("Title", "Name")])
        }),
        ("relationships", "Person", |it, t| {
            it.relationships(["Predecessor", "OwnedBy", t.pick("DescribedBy", "AuthorOf")])
        }),
        ("property", "Book", |it, t| {
            it.property("Title", t.pick(STRING, "Text"))
        }),
        ("property, misspelt", "Book", |it, t| {
            it.property(t.pick("Title", "Titel"), STRING)
        }),
        ("variants", "Ship", |it, t| {
            it.variants("Rig", [t.pick("Sloop", "Junk"), "Ketch"])
        }),
        ("relationship, target", "Ship", |it, t| {
            it.relationship(
                "RegisteredAt",
                t.pick(HARBOUR, "Ship.HolonType"),
                "Registers",
            )
        }),
        ("relationship, inverse", "Ship", |it, t| {
            it.relationship("RegisteredAt", HARBOUR, t.pick("Registers", "Captains"))
        }),
        ("definitional", "Book", |it, t| {
            it.definitional("Cites", t.pick(true, false))
        }),
        ("definitional, misspelt", "Book", |it, t| {
            it.definitional(t.pick("Cites", "Cits"), true)
        }),
        ("is_abstract", "Vessel", |it, t| {
            it.is_abstract(t.pick(true, false))
        }),
        ("allows_additional properties", "Logbook", |it, t| {
            it.allows_additional(!t.is_wrong, true)
        }),
        ("allows_additional relationships", "Ship", |it, t| {
            it.allows_additional(false, t.is_wrong)
        }),
    ];
    let mut all = Controls::new();
    for (label, kind, claim) in claims {
        all.add(label, |d, t| {
            d.expect_type(format!("{kind}.HolonType"), |it| claim(it, t))
        });
    }
    assert_snapshot!(all);
}

#[test]
fn a_difference_lists_what_is_missing_and_what_is_unexpected() {
    type Claim = fn(Expectation) -> Expectation;
    let claims: [(Claim, &[&str], &[&str]); 3] = [
        (
            |it| it.related("AuthoredBy", ["Babbage"]),
            &["Babbage"],
            &["Ada"],
        ),
        (|it| it.links_to("AuthoredBy", "Babbage"), &["Babbage"], &[]),
        (|it| it.does_not_link_to("AuthoredBy", "Ada"), &[], &["Ada"]),
    ];
    for (claim, missing, unexpected) in claims {
        let report = play_on(&honest(), |d| drop(claim(d.expect(&shelf(d)[2]))));
        let failure = report.failure().unwrap();
        assert_eq!(failure.holon.as_deref(), Some("Notes"));
        assert_eq!(failure.differences[0].missing, missing);
        assert_eq!(failure.differences[0].unexpected, unexpected);
    }
}

#[test]
fn what_a_later_step_makes_may_be_expected_absent_before_it() {
    let case = |d: &Dance| {
        d.expect("Notes").gone();
        d.expect("First").gone();
        d.stage("Notes");
        d.load_json("books.json", books_file(&["First"]));
    };
    play_on(&honest(), case).assert_passed();
}
