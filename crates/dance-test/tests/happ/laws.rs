//! The laws of reads, of grants and of forgeries. Each fails on one function of the library, and holds on its twin.

use dance_test::CaseReport;
use rstest::rstest;

use crate::support::{assert_fails, both, library, play_with};

const BOOK: &str = "{call: add_book, input: Emma, as: book}";

fn judge(settings: &str, check: &str, steps: &str) -> CaseReport {
    play_with(
        library(settings),
        &format!("check: {check},"),
        &steps.replace("BOOK", BOOK),
    )
}

#[rstest]
#[case(
    "changed_by_another",
    "{call: <add_book|add_flyer>, input: Emma, as: it}, {forge: delete, by: bob, of: $it}",
    "bob can delete the entry flyer"
)]
#[case(
    "only_coordinator_checks",
    "{call: add_THING, input: ''}, {call: add_THING, input: Emma}, {forge: create, type: THING, entry: {title: '', added_by: $alice}}",
    "add_flyer says: the title is missing"
)]
#[case("only_coordinator_checks", "BOOK, await_agreement, {call: feature_bookWRONGLY, by: bob, input: $book}, {call: feature_bookWRONGLY, input: $book},
    {forge: create_link, by: bob, type: '#<7|8>', base: front, target: $book}", "alice may make the same call")]
#[case(
    "written_as_another",
    "{call: add_THING, input: Emma, writes_as: it}, {forge: create, by: bob, type: THING, entry: $it.0.entry}",
    "its field `added_by` has alice's key"
)]
#[case(
    "written_as_another",
    "BOOK, {call: <like_book|follow_wrongly>, input: $book}, {forge: create_link, by: bob, type: '#LINK', base: $alice, target: $book}",
    "always puts in its own caller's key"
)]
#[case(
    "signature_unchecked",
    "{call: stampWRONGLY, input: Paid}, {forge: create, type: <Stamp|LooseStamp>, entry: {text: Paid, signature: {$signature: {by: bob, of: x}}}}",
    "a false signature"
)]
#[case(
    "open_grant_writes",
    "BOOK, {call: burn_bookWRONGLY, by: bob, on: alice, input: $book}",
    "the delete of alice's entry book"
)]
#[case(
    "open_grant_leaks",
    "{call: write_diary, input: Secret}, {call: read_diaryWRONGLY, by: bob, on: alice}",
    "bob is told \"Secret\""
)]
#[case("stale_read", "BOOK, {call: rename_book, input: {book: $book, title: Two}}, {call: get_bookWRONGLY, input: $book},
    {call: rename_book, input: {book: $book, title: Three}}, {call: get_bookWRONGLY, input: $book}", "gives version 2 of 3")]
#[case(
    "remove_leaves_traces",
    "BOOK, {call: get_liked, input: $alice}, {call: like_book, input: $book}, {call: unlike_bookWRONGLY, input: $book}, {call: get_liked, input: $alice}",
    "it gave [], and now gives [$book]"
)]
#[case(
    "lookup_misses",
    "BOOK, {call: find_books, input: Emma}, {call: rename_bookWRONGLY, input: {book: $book, title: Dune}}, {call: find_books, input: Dune}",
    "by its `title`"
)]
#[case(
    "pages_disagree",
    "SHELF, {call: list_booksWRONGLY, input: {offset: 0, limit: 9}}, {call: list_booksWRONGLY, input: {offset: 0, limit: 2}}, {call: list_booksWRONGLY, input: {offset: 2, limit: 2}}",
    "the pages have [1, 2], [2, 3]"
)]
#[case("order_breaks", "{repeat: 3, steps: [{call: log_visit, input: Hi}]}, {call: recent_visitsWRONGLY}, {advance_time: 9h}, {call: log_visit, input: Hi}, {advance_time: 1h},
    {call: log_visit, input: Hi}, {call: recent_visitsWRONGLY}", "the items come as 4, 5, 3, 2, 1")]
#[case(
    "read_breaks",
    "BOOK, {call: burn_book, input: $book}, {call: list_titlesWRONGLY}",
    "a book is missing"
)]
#[case(
    "read_breaks",
    "BOOK, {call: list_pins_wrongly}, {forge: create_link, by: bob, type: '#8', base: front, target: <$book|nowhere>}, {call: list_pins_wrongly}",
    "once peers have accepted a forged link"
)]
#[case("remove_leaves_traces", "BOOK, {call: add_book, input: Dune, as: other}, {call: like_book, input: $other}, {call: get_liked, input: $alice},
    {call: like_book, input: $book}, {call: <unlike_book|unlike_other_book_wrongly>, input: $book}, {call: get_liked, input: $alice}", "it gave [$other], and now gives [$book]")]
#[case(
    "links_left_behind",
    "BOOK, {call: like_book, input: $book}, {call: rename_book, input: {book: $book, title: Two}}, {call: is_likedWRONGLY, input: $book}",
    "so an edit loses what was linked"
)]
#[case(
    "set_ignored",
    "{call: set_mottoWRONGLY, input: Read}, {call: set_mottoWRONGLY, input: Write}, {call: get_mottoWRONGLY}",
    "still gives \"Read\""
)]
#[case(
    "listed_twice",
    "BOOK, {call: like_bookWRONGLY, input: $book}, {call: get_liked, input: $alice}, {call: like_bookWRONGLY, input: $book}, {call: get_liked, input: $alice}",
    "the item is $book"
)]
#[case(
    "link_never_found",
    "BOOK, {call: wish_for, input: $book}, {call: <list_titles|get_wishes_wrongly>}",
    "asks for links of that type from another base"
)]
#[case(
    "cost_grows",
    "{repeat: 3, steps: [BOOK, BOOK, {call: get_newest_titleWRONGLY}]}",
    "it made 3 reads, then 5, and then 7"
)]
#[case(
    "calls_collide",
    "{at_once: [{call: sign_inWRONGLY, input: A}, {call: sign_inWRONGLY, input: B}]}, {call: sign_inWRONGLY, input: B}",
    "one in strict order undoes that"
)]
fn a_law_holds_of_one_twin_and_fails_on_the_other(
    #[case] check: &str,
    #[case] steps: &str,
    #[case] text: &str,
) {
    let steps = steps.replace("SHELF", "{repeat: 3, steps: [BOOK]}");
    let twins = if steps.contains('<') {
        both(&steps)
    } else {
        [steps.clone(), steps]
    };
    let fill = |steps: &str, words: [&str; 3]| {
        steps
            .replace("WRONGLY", words[0])
            .replace("THING", words[1])
            .replace("LINK", words[2])
    };
    judge("", check, &fill(&twins[0], ["", "book", "3"])).assert_passed();
    let report = judge("", check, &fill(&twins[1], ["_wrongly", "flyer", "9"]));
    assert_fails(
        &report,
        report.steps().len(),
        &[&format!("{check}: "), text],
    );
}

#[rstest]
#[case::a_delete_by_the_author(
    "changed_by_another",
    "{call: add_flyer, input: Sale, as: own}, {forge: delete, of: $own}"
)]
#[case::an_entry_that_was_never_refused(
    "only_coordinator_checks",
    "{call: add_flyer, input: ''}, {call: add_flyer, input: Emma}, {forge: create, type: Flyer, entry: {title: Dune, added_by: $alice}}"
)]
#[case::a_write_in_ones_own_name(
    "written_as_another",
    "{call: add_flyer, input: Emma}, {forge: create, by: bob, type: Flyer, entry: {title: Emma, added_by: $bob}}"
)]
#[case::a_true_signature(
    "signature_unchecked",
    "{call: stamp_wrongly, input: Paid, writes_as: it}, {forge: create, type: LooseStamp, entry: $it.0.entry}"
)]
#[case::a_call_in_ones_own_cell(
    "open_grant_writes",
    "BOOK, {call: burn_book_wrongly, by: alice, on: alice, input: $book}"
)]
#[case::a_text_that_is_public_too(
    "open_grant_leaks",
    "BOOK, {call: write_diary, input: Emma}, {call: read_diary_wrongly, by: bob, on: alice}"
)]
#[case::a_read_of_one_version("stale_read", "BOOK, {call: rename_book, input: {book: $book, title: Two}, as: second}, {call: get_edition, input: $second},
    {call: rename_book, input: {book: $second, title: Three}}, {call: get_edition, input: $second}")]
#[case::an_update_that_has_not_arrived("stale_read", "BOOK, {call: rename_book, input: {book: $book, title: Two}}, await_agreement, {call: get_book, by: bob, input: $book},
    {call: rename_book, input: {book: $book, title: Three}}, {call: get_book, by: bob, input: $book}")]
#[case::a_remove_of_something_else("remove_leaves_traces", "BOOK, {call: add_book, input: Dune, as: other}, {call: get_liked, input: $alice}, {call: like_book, input: $book},
    {call: unlike_book, input: $other}, {call: get_liked, input: $alice}")]
#[case::a_title_that_no_book_has(
    "lookup_misses",
    "BOOK, {call: find_books, input: Emma}, {call: find_books, input: Dune}"
)]
#[case::pages_that_are_meant_to_overlap("pages_disagree", "{repeat: 4, steps: [BOOK]}, {call: list_books_from, input: {from: null, limit: 9}},
    {call: list_books_from, input: {from: null, limit: 2}, as: one}, {call: list_books_from, input: {from: $one.1, limit: 2}}")]
#[case::a_page_that_does_not_follow("pages_disagree", "{repeat: 3, steps: [BOOK]}, {call: list_books, input: {offset: 0, limit: 9}},
    {call: list_books, input: {offset: 0, limit: 2}}, {call: list_books, input: {offset: 1, limit: 2}}")]
#[case::too_few_items_to_show_an_order("order_breaks", "{call: log_visit, input: Hi}, {advance_time: 9h}, {call: log_visit, input: Hi}, {call: recent_visits_wrongly},
    {advance_time: 1h}, {repeat: 2, steps: [{call: log_visit, input: Hi}]}, {call: recent_visits_wrongly}")]
#[case::an_entry_that_differs_in_more(
    "lookup_misses",
    "BOOK, {call: find_books, input: Emma}, {call: add_flyer, input: Dune}, {call: find_books, input: Dune}"
)]
#[case::a_read_that_is_given_the_new_version(
    "links_left_behind",
    "BOOK, {call: like_book, input: $book}, {call: rename_book, input: {book: $book, title: Two}, as: new}, {call: is_liked, input: $new}"
)]
#[case::another_agents_setting(
    "set_ignored",
    "{call: set_motto, input: Read}, {call: set_motto, by: bob, input: Write}, await_agreement, {call: get_motto}"
)]
#[case::another_type_with_the_same_text(
    "lookup_misses",
    "BOOK, {call: add_flyer, input: Emma}, {call: find_book_titles, input: Emma}, {call: add_flyer, input: Dune}, {call: find_book_titles, input: Dune}"
)]
#[case::two_things_that_are_alike(
    "listed_twice",
    "BOOK, {call: list_titles}, {call: add_book, input: Emma}, {call: list_titles}"
)]
#[case::a_read_of_another_agents_links(
    "link_never_found",
    "BOOK, {call: like_book, input: $book}, {call: get_liked, input: $bob}"
)]
#[case::a_list_that_grows_with_its_cost(
    "cost_grows",
    "{repeat: 3, steps: [BOOK, BOOK, {call: list_titles}]}"
)]
#[case::writes_that_are_all_strict(
    "calls_collide",
    "{at_once: [{call: log_visit, input: A}, {call: log_visit, input: B}]}, {call: log_visit, input: B}"
)]
fn no_law_fails_for(#[case] check: &str, #[case] steps: &str) {
    judge("", check, steps).assert_passed();
}

#[test]
fn a_forged_link_is_allowed_by_its_type() {
    let steps = "BOOK, {call: follow_wrongly, input: $book}, {forge: create_link, by: bob, type: '#9', base: $alice, target: $book}";
    let line = "- {check: written_as_another, link_type: \"#9\", reason: it is intended}";
    assert_fails(&judge("", "written_as_another", steps), 3, &[line]);
    judge(&format!("allow:\n  {line}"), "written_as_another", steps).assert_passed();
}
