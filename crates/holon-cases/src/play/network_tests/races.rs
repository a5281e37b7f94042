//! Which steps are races.

use rstest::rstest;

use super::*;

type Part = fn(&Dance, &Shelf);

fn add_book(d: &Dance, shelf: &Shelf) {
    book(d, "Sketch").relate("AuthoredBy", [&shelf.ada]);
    save(d);
}

fn revise(d: &Dance, shelf: &Shelf) {
    d.update(&shelf.notes).with("Title", "Revised");
    save(d);
}

fn rename(d: &Dance, shelf: &Shelf) {
    d.update(&shelf.notes).with("Key", "Jottings");
    save(d);
}

fn unpublish(d: &Dance, shelf: &Shelf) {
    d.update(&shelf.notes)
        .unrelate("PublishedBy", [&shelf.press]);
    save(d);
}

fn delete_ada(d: &Dance, shelf: &Shelf) {
    d.delete(&shelf.ada);
}

fn delete_title(d: &Dance, _: &Shelf) {
    d.delete("Title.PropertyType");
}

fn call(d: &Dance, _: &Shelf) {
    d.call("holons", "get_all_holon_nodes", ());
}

fn load(d: &Dance, _: &Shelf) {
    let record = serde_json::json!({"key": "Loaded", "type": "Book.HolonType"});
    d.load_json("books.json", serde_json::json!({"holons": [record]}));
}

fn hire(d: &Dance, shelf: &Shelf, ship: &str) {
    let ship = d.stage(ship).described_by("Ship.HolonType");
    ship.with("CallSign", "ABC")
        .relate("CaptainedBy", [&shelf.sailor]);
    save(d);
}

/// Alice writes, and then bob reads.
fn exchange(d: &Dance, write: Part, waits: bool, read: Part) {
    let shelf = shelf(d);
    write(d, &shelf);
    if waits {
        d.await_agreement();
    }
    d.act_as("bob");
    read(d, &shelf);
}

#[rstest]
#[case::lookup(add_book, |d: &Dance, _: &Shelf| drop(d.lookup("Sketch")), "\"Sketch\"")]
#[case::absence(add_book, |d: &Dance, _: &Shelf| drop(d.expect("Sketch").gone()), "\"Sketch\"")]
#[case::count(add_book, |d: &Dance, _: &Shelf| d.expect_count(6), "\"Sketch\"")]
#[case::whole_space(unpublish, |d: &Dance, _: &Shelf| d.expect_saved(), "the removal of")]
#[case::inverse(add_book, |d: &Dance, s: &Shelf| drop(d.query(&s.ada, "AuthorOf")), "the AuthoredBy link from \"Sketch\" to \"Ada\"")]
#[case::same_key(add_book, add_book, "\"Sketch\"")]
#[case::head(revise, |d: &Dance, _: &Shelf| drop(d.lookup("Notes")), "\"Notes (version 2)\"")]
#[case::old_key(rename, |d: &Dance, _: &Shelf| drop(d.lookup("Notes")), "\"Jottings (version 2)\"")]
#[case::successor(revise, |d: &Dance, s: &Shelf| drop(d.expect(&s.notes).unrelated("Successor")), "the Predecessor link")]
#[case::edge(unpublish, |d: &Dance, s: &Shelf| drop(d.expect(&s.press).links_to("Publishes", &s.notes)), "the removal of the PublishedBy link")]
#[case::copy(unpublish, revise, "the removal of")]
#[case::property(delete_ada, |d: &Dance, s: &Shelf| drop(d.expect(&s.ada).lacks("Name")), "the deletion of \"Ada\"")]
#[case::member(delete_ada, |d: &Dance, s: &Shelf| drop(d.query(&s.notes, "AuthoredBy")), "the deletion")]
#[case::copied_member(delete_ada, |d: &Dance, s: &Shelf| drop(d.update(&s.notes)), "the deletion")]
#[case::deleted_key(delete_ada, |d: &Dance, _: &Shelf| drop(d.expect("Ada").gone()), "the deletion")]
#[case::deleted_count(delete_ada, |d: &Dance, _: &Shelf| d.expect_count(4), "the deletion")]
#[case::target(delete_ada, add_book, "the deletion")]
#[case::second_delete(delete_ada, delete_ada, "the deletion")]
#[case::schema(delete_title, add_book, "\"Title.PropertyType\"")]
#[case::one_captain(|d: &Dance, s: &Shelf| hire(d, s, "Swift"), |d: &Dance, s: &Shelf| hire(d, s, "Heron"), "the CaptainedBy link")]
#[case::after_a_call(call, |d: &Dance, s: &Shelf| drop(d.expect(&s.ada).listed()), "a call")]
#[case::refusals(call, |d: &Dance, _: &Shelf| d.expect_refusals(0), "a call")]
#[case::a_call(revise, call, "Notes")]
#[case::after_a_load(load, |d: &Dance, _: &Shelf| drop(d.lookup("Loaded")), "\"Loaded\"")]
#[case::a_load(revise, load, "Notes")]
fn a_step_that_depends_on_a_write_needs_the_wait(
    #[case] write: Part,
    #[case] read: Part,
    #[case] named: &str,
) {
    let advice = "add `await_agreement` before this step";
    assert_refused(&["a race: bob", named, "alice wrote", advice], |d| {
        exchange(d, write, false, read)
    });
    assert_eq!(refusal(|d| exchange(d, write, true, read)), None);
}

#[rstest]
#[case::property(add_book, |d: &Dance, s: &Shelf| drop(d.expect(&s.ada).lacks("Name")))]
#[case::another_edge(add_book, |d: &Dance, s: &Shelf| drop(d.expect(&s.ada).links_to("AuthorOf", &s.notes)))]
#[case::another_relationship(unpublish, |d: &Dance, s: &Shelf| drop(d.query(&s.notes, "AuthoredBy")))]
#[case::another_key(add_book, |d: &Dance, _: &Shelf| drop(d.lookup("Notes")))]
#[case::count_of_lineages(revise, |d: &Dance, _: &Shelf| d.expect_count(5))]
#[case::same_type_and_author(add_book, |d: &Dance, s: &Shelf| { book(d, "Essay").relate("AuthoredBy", [&s.ada]); save(d) })]
#[case::fork(revise, revise)]
#[case::refusals(add_book, |d: &Dance, _: &Shelf| d.expect_refusals(0))]
fn a_step_that_does_not_depend_on_it_needs_none(#[case] write: Part, #[case] read: Part) {
    assert_eq!(refusal(|d| exchange(d, write, false, read)), None);
}

#[test]
fn a_commit_races_with_what_was_written_since_its_holons_were_staged() {
    for (write, named) in [(delete_ada as Part, "the deletion"), (unpublish, "removal")] {
        assert_refused(&[named], |d| {
            let shelf = shelf(d);
            d.act_as("bob");
            d.update(&shelf.notes)
                .unrelate("PublishedBy", [&shelf.press]);
            d.act_as("alice");
            write(d, &shelf);
            d.act_as("bob");
            d.commit();
        });
    }
}

#[test]
fn a_refusal_gives_the_lines_of_the_step_and_of_the_write() {
    let first = line!() + 2;
    let case = plan(|d| {
        let notes = d.stage("Notes");
        d.commit();
        d.act_as("bob");
        d.expect(&notes).listed();
    });
    let report = play_dance_test_case(case, &bootstrap());
    let failure = report.failure().unwrap();
    assert_eq!(failure.step, Some(5));
    assert_eq!(failure.origin.as_ref().unwrap().line, first + 3);
    let write = format!("in step 3 ({}:{}:", file!(), first + 1);
    assert!(failure.message.as_ref().unwrap().contains(&write));
}

/// Plays words such as `-bob write +bob wait`, in which alice writes, and then bob reads.
fn spell(d: &Dance, words: &str) {
    for word in words.split(' ') {
        match word.split_at(1) {
            ("-", agent) => d.go_offline(agent),
            ("+", agent) => d.go_online(agent),
            ("!", agent) => d.restart(agent),
            _ if word == "wait" => d.await_agreement(),
            _ => {
                d.stage("Notes");
                d.commit();
            }
        }
    }
    d.act_as("bob");
    d.expect_saved();
}

#[rstest]
#[case("write -bob", "before bob goes offline")]
#[case("write -bob wait", "before bob goes offline")]
#[case("write -alice", "before alice goes offline")]
#[case("write -alice wait", "only a part of \"Notes\"")]
#[case("write -alice -carol wait", "before alice goes offline")]
#[case("-bob write +bob", "before this step")]
#[case("-bob write +bob -bob", "before bob goes offline")]
#[case("-alice write +alice", "before this step")]
#[case("-bob write -alice +bob", "before alice goes offline")]
#[case("-bob write wait -alice +bob", "before this step")]
#[case("write !bob", "before this step")]
#[case("write !alice", "before this step")]
fn doubt_outlasts_offline_spells_and_restarts(#[case] words: &str, #[case] advice: &str) {
    assert_refused(&["a race", advice], |d| spell(d, words));
}

#[rstest]
#[case("write wait", true)]
#[case("write wait -bob !bob", true)]
#[case("write !alice wait", true)]
#[case("write -bob +bob wait", true)]
#[case("-bob write +bob wait", true)]
#[case("-bob write wait -alice +bob wait", true)]
#[case("-bob write", false)]
#[case("-bob write wait !bob", false)]
#[case("-alice write wait", false)]
#[case("-bob write -alice -carol +bob wait", false)]
fn without_doubt_an_agent_has_a_write_or_has_not(#[case] words: &str, #[case] has_it: bool) {
    assert_eq!(refusal(|d| spell(d, words)), None);
    let model = views::model_after(|d| spell(d, words));
    assert_eq!(model.heads_with_key("Notes").len(), usize::from(has_it));
}
