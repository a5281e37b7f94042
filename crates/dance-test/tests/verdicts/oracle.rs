//! The model predicts what the honest guest does, down to the edges of each rule.

use dance_test::prelude::ExpectedDisposition::{GraphOnly, NewRoot, NewVersion, NoAction};
use dance_test::prelude::HolonErrorKind::{HolonNotFound, MissingDescribedBy, PvlViolation};
use dance_test::prelude::*;
use serde_json::json;

use crate::support::*;

/// Plays the fixture, then compares the whole space with the model.
#[track_caller]
pub fn agrees(fixture: impl FnOnce(&Dance)) {
    let report = play_on(&honest(), |d| {
        fixture(d);
        d.expect_saved();
    });
    report.assert_passed();
}

pub fn typed(d: &Dance, key: &str, kind: &str) -> PlannedHolon {
    d.stage(key).described_by(format!("{kind}.HolonType"))
}

#[test]
fn staging_drops_transient_and_abandoned_members() {
    agrees(|d| {
        let (kept, scrap) = (person(d, "Ada"), person(d, "Scrap"));
        let draft = d.transient("Notes").relate("AuthoredBy", [&kept, &scrap]);
        draft
            .relate("Cites", [d.transient("Idea")])
            .relate("ReferencesProperty", ["Title.PropertyType"]);
        let lone = d.transient("Lone").relate("Cites", [&scrap]);
        d.abandon(&scrap);
        d.stage_from(&draft).described_by("Book.HolonType");
        d.stage_from(&lone);
        d.commit();
    });
}

#[test]
fn abandoning_removes_a_member_and_what_that_empties() {
    agrees(|d| {
        let (ada, scrap) = (person(d, "Ada"), person(d, "Scrap"));
        book(d, "Notes").relate("AuthoredBy", [&ada, &scrap]);
        d.stage("Lone").relate("AuthoredBy", [&scrap]);
        let emptied = d
            .stage("Emptied")
            .relate("Likes", [&ada])
            .unrelate("Likes", [&ada]);
        d.abandon(&scrap);
        d.commit().cannot_link(&emptied, MissingDescribedBy);
    });
}

#[test]
fn repeats_are_kept_only_where_they_are_allowed() {
    agrees(|d| {
        let (port, crew) = (
            typed(d, "Port", "Harbour"),
            [typed(d, "A", "Sailor"), typed(d, "B", "Sailor")],
        );
        let voyage = typed(d, "Voyage", "Voyage").relate("CallsAt", [&port, &port]);
        voyage.relate("CrewedBy", &crew).relate("CrewedBy", &crew);
        typed(d, "Log", "Logbook").relate("Mentions", [&port, &port]);
        d.transient("Idea")
            .described_by("Voyage.HolonType")
            .relate("CrewedBy", [&crew[0], &crew[0]]);
        d.abandon(d.stage("Plain").relate("Mentions", [&port, &port]));
        d.commit();
    });
}

#[test]
fn an_edit_that_changes_nothing_makes_no_version() {
    agrees(|d| {
        let (ada, other) = (person(d, "Ada"), person(d, "Other"));
        let notes = book(d, "Notes").relate("AuthoredBy", [&ada]);
        save(d);
        let same = d.update(&notes).described_by("Book.HolonType");
        same.relate("AuthoredBy", [d.update(&ada)])
            .unrelate("AuthoredBy", [&other]);
        d.commit().saves(&same, NoAction);
        d.expect(&same).is(&notes);
    });
}

#[test]
fn a_descriptor_that_changes_anything_makes_a_version() {
    agrees(|d| {
        let (ada, beagle) = (person(d, "Ada"), ship(d, "Beagle").with("CallSign", "ABC"));
        save(d);
        let ada = d.update(&ada).described_by("Publisher.HolonType");
        let beagle = d
            .update(&beagle)
            .without("Seaworthy")
            .described_by("Ship.HolonType");
        d.stage("Wreck")
            .with("Seaworthy", false)
            .with("CallSign", "XYZ")
            .described_by("Ship.HolonType");
        d.commit()
            .saves(&ada, NewVersion)
            .saves(&beagle, NewVersion);
    });
}

#[test]
fn versions_and_clones_copy_forward_links_only() {
    agrees(|d| {
        let first = book(d, "Notes").relate("AuthoredBy", [person(d, "Ada")]);
        book(d, "Review").relate("Cites", [&first]);
        save(d);
        let second = d.update(&first).with("Title", "Second");
        save(d);
        let third = d.update(&second).with("Key", "Renamed");
        d.clone_as(&second, "Copy");
        d.clone_as(&third, "Staged copy");
        d.commit();
        d.expect("Notes").gone();
        d.expect("Renamed").related("Predecessor", [&second]);
    });
}

#[test]
fn a_change_of_links_writes_only_the_difference() {
    agrees(|d| {
        let [kept, old, new] = ["Kept", "Old", "New"].map(|key| publisher(d, key));
        let notes = book(d, "Notes").relate("PublishedBy", [&kept, &old]);
        book(d, "Other").relate("PublishedBy", [&old]);
        save(d);
        let [first, second] = [d.update(&notes), d.update(&notes)];
        first.unrelate("PublishedBy", [&kept]);
        second
            .unrelate("PublishedBy", [&old])
            .relate("PublishedBy", [&new]);
        d.commit()
            .saves(&first, GraphOnly)
            .saves(&second, GraphOnly);
        d.expect(&notes).related("PublishedBy", [&new]);
    });
}

#[test]
fn a_delete_hides_links_and_frees_the_key() {
    agrees(|d| {
        let ada = person(d, "Ada");
        let notes = book(d, "Notes").relate("AuthoredBy", [&ada]);
        save(d);
        let early = book(d, "Early").relate("AuthoredBy", [&ada]);
        d.delete(&ada);
        d.clone_as(&notes, "Late");
        let again = person(d, "Ada");
        d.commit();
        d.expect(&early).unrelated("AuthoredBy");
        d.expect("Ada").is(&again);
    });
}

#[test]
fn an_update_of_a_deleted_holon_fails_unless_it_is_untouched() {
    agrees(|d| {
        let (notes, other) = (book(d, "Notes"), book(d, "Other"));
        save(d);
        let (idle, edited) = (d.update(&other), d.update(&notes).with("Title", "Late"));
        d.delete(&notes);
        d.delete(&other);
        d.commit().incomplete().saves(&idle, NoAction);
        d.commit().cannot_save(&edited, HolonNotFound);
        d.abandon(&edited);
        d.commit();
    });
}

#[test]
fn a_retry_writes_the_links_that_a_failed_node_held_up() {
    agrees(|d| {
        let (ada, doomed) = (person(d, "Ada"), book(d, "Doomed"));
        let notes = book(d, "Notes").relate("AuthoredBy", [&ada]);
        let tome = book(d, "Tome").with("Title", "a".repeat(16_385));
        d.commit().incomplete().saves(&notes, NewRoot);
        d.expect(&ada).unrelated("AuthorOf");
        d.delete(&doomed);
        tome.with("Title", "Shorter");
        d.commit();
        d.expect(&ada).related("AuthorOf", [&notes]);
    });
}

#[test]
fn an_undescribed_version_is_the_head_without_its_links() {
    agrees(|d| {
        let first = d.stage("Notes");
        save(d);
        let second = d.update(&first).with("Title", "Second");
        d.commit().incomplete();
        d.expect("Notes").is(&second).unrelated("Predecessor");
    });
}

#[test]
fn what_a_transaction_left_staged_is_not_saved() {
    agrees(|d| {
        d.stage("First");
        d.begin();
        d.stage("Second");
        d.begin();
        let keyless = d.stage_keyless();
        d.commit();
        d.expect_count(2);
        d.expect(keyless).listed().lacks("Key");
    });
}

#[test]
fn a_node_is_refused_just_past_each_limit() {
    let text = |length| "a".repeat(length).to_base_value();
    let bytes = |length| MapBytes(vec![0; length]).to_base_value();
    let token = |length| MapEnumValue("a".repeat(length).into()).to_base_value();
    let one = |name: &str, value| vec![(name.to_owned(), value)];
    let many = |count, value: BaseValue| {
        Vec::from_iter((0..count).map(|it| (format!("P{it}"), value.clone())))
    };
    // 76 bytes of the entry are the key, the names and MessagePack's framing.
    let entry_of = |size: usize| {
        [
            one("A", bytes(131_072)),
            one("B", bytes(size - 131_072 - 76)),
        ]
        .concat()
    };
    let (yes, long) = (true.to_base_value(), "A".repeat(128));
    for (fits, does_not) in [
        (one("A", text(16_384)), one("A", text(16_385))),
        (one("A", bytes(131_072)), one("A", bytes(131_073))),
        (one("A", token(256)), one("A", token(257))),
        (one("A", token(1)), one("A", token(0))),
        (one(&long, text(0)), one(&format!("{long}A"), text(0))),
        (one("A b", text(0)), one("Ab ", text(0))),
        (one("A", text(0)), one("A\u{1}b", text(0))),
        (one("A", text(0)), one("", text(0))),
        (many(255, yes.clone()), many(256, yes.clone())),
        (entry_of(262_144), entry_of(262_145)),
    ] {
        for (pairs, status) in [
            (fits, ExpectedCommitStatus::Complete),
            (does_not, ExpectedCommitStatus::Incomplete),
        ] {
            let case = with_adders(|init| {
                let notes = add_staged(init, "Notes")?;
                let pairs = pairs
                    .into_iter()
                    .map(|(name, value)| (PropertyName(name.into()), value));
                add!(init.add_with_properties_step(notes, pairs.collect(), None))?;
                add!(init.add_commit_step(status, None))
            });
            play_dance_test_case(case, &honest()).assert_passed();
        }
    }
}

#[test]
fn a_link_is_refused_if_either_key_does_not_fit_in_a_tag() {
    agrees(|d| {
        book(d, &"a".repeat(256));
        book(d, "nul\0");
        let long = book(d, &"b".repeat(257));
        let notes = book(d, "Notes").relate("Cites", [&long]);
        d.commit().cannot_link(&notes, PvlViolation);
    });
}

#[test]
fn a_load_saves_records_defaults_and_the_authors_own_holons() {
    agrees(|d| {
        let own = book(d, "Own");
        save(d);
        let cites = json!([{ "name": "Cites", "target": ["Second", "Second"] }]);
        let holons = json!([
            { "key": "First", "type": "Book.HolonType", "relationships": cites },
            { "key": "Second", "type": "Book.HolonType" },
            { "key": "Beagle", "type": "Ship.HolonType", "properties": { "CallSign": "ABC" } },
        ]);
        d.load_json("shelf.json", json!({ "holons": holons }))
            .saves(3, 4);
        d.expect(own).listed();
        d.expect("Beagle").has("Seaworthy", true);
    });
}
