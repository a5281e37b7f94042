//! The step `forge`.

use dance_test::happ::Case;
use dance_test::sweet_stage::holochain::prelude::{
    ActionHash, AppEntryDef, EntryVisibility, encode,
};
use dance_test::sweet_stage::{Forgery, Happ, PeerValidation, Stage};
use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{assert_fails, forum, library, play, play_file, play_with};

const POST: &str =
    "{call: create_post, input: {title: Hello, author: $alice}, as: post, writes_as: made}";

#[test]
fn peers_refuse_each_kind_of_forgery_in_one_case_and_accept_what_the_rules_allow() {
    let steps = format!(
        "{POST},
        {{forge: create, by: bob, type: Comment, entry: {{post: $post.hash, text: Hi}}, as: comment}},
        {{forge: create_link, by: bob, type: PostToComments, base: $post.hash, target: $comment.hash, tag: new}},
        {{call: list_comments, input: $post.hash, returns: [{{hash: $comment.hash, author: $bob}}]}},
        {{forge: create, by: bob, type: post, entry: $post.entry, rejected: names its true author}},
        {{forge: update, by: bob, of: $post.hash, entry: {{title: Mine, author: $bob}}, rejected: only its author edits}},
        {{forge: delete, by: bob, of: $post.hash, rejected: only its author deletes an entry}},
        {{forge: create_link, by: bob, type: HiddenPosts, base: all_posts, target: $post.hash, rejected: the moderator}},
        {{forge: delete_link, by: bob, of: $made.1.hash, rejected: true}},
        {{expect_refusals: 5, by: alice}}"
    );
    play(forum(), &steps).assert_passed();
}

#[test]
fn a_text_is_the_path_that_a_zome_makes_of_it() {
    let steps = "{forge: create, type: Post, entry: {title: Hello, author: $alice}, as: post},
        {forge: create_link, type: AllPosts, base: all_posts, target: $post.hash},
        {call: list_posts, by: bob, returns: [$post.hash]}";
    play(forum(), steps).assert_passed();
}

#[rstest]
#[case("{forge: delete, by: bob, of: $post.hash}", &["accepted by peers", "at alice it is refused: only its author deletes"])]
#[case("{forge: delete, of: $post.hash, rejected: true}", &["refused by peers", "at bob it is accepted", "validate is at"])]
#[case("{forge: delete, by: bob, of: $post.hash, rejected: too late}", &["saying \"too late\""])]
#[case("{forge: create, type: Post, entry: {titel: Hi}, rejected: true}", &["does not decode as its type"])]
#[case("{forge: create, type: Message, entry: {from: $bob, text: ''}, rejected: true}", &["never see a private entry"])]
#[case("{forge: create, type: Comment, entry: {post: $alice, text: Hi}, rejected: is on a post}", &["Deserialize"])]
#[case("{forge: create, type: Post, entry: {titel: Hi}, rejected: title}", &["does not decode as its type"])]
#[case("{forge: create, type: Psot, entry: {}}", &["there is no entry type `Psot`"])]
#[case("{forge: delete, of: $post}", &["its hash is `$post.hash`"])]
#[case("{forge: delete_link, of: $post.hash}", &["only the action that made a link"])]
#[case("{forge: create_link, type: AllPosts, base: 5, target: $post.hash}", &["an end of a link"])]
fn a_forgery_fails_its_case_for(#[case] step: &str, #[case] texts: &[&str]) {
    assert_fails(&play(forum(), &format!("{POST}, {step}")), 2, texts);
}

#[test]
fn a_forgery_that_no_peer_can_judge_is_no_pass() {
    let steps = format!("{POST}, {{go_offline: bob}}, {{forge: delete, of: $post.hash}}");
    assert_fails(&play(forum(), &steps), 3, &["reaches no peer"]);
}

#[rstest]
#[case(
    "agents: [alice], steps: [{forge: delete, of: $alice}]",
    "the case has one agent"
)]
#[case(
    "agents: [alice, bob], steps: [{forge: remove, of: $alice}]",
    "unknown kind of write"
)]
#[case("agents: [alice, bob], steps: [{forge: delete}]", "`of`")]
#[case(
    "agents: [alice, bob], steps: [{forge: delete, of: $alice, entry: 1}]",
    "`forge: delete` has no `entry`"
)]
fn a_case_file_is_refused_for(#[case] fields: &str, #[case] text: &str) {
    let report = play_file(forum(), &format!("cases: [{{name: a, {fields}}}]")).remove(0);
    assert!(
        report.failure().is_some() && report.to_string().contains(text),
        "{report}"
    );
}

#[test]
fn an_honest_write_that_is_refused_before_a_forgery_is_still_a_fault() {
    let steps = "{call: log_visit, input: Twin, as: visit}, {call: write_diary, input: Twin},
        {forge: create, type: Book, entry: {title: '', added_by: $alice}, rejected: true}";
    assert_fails(&play(library(""), steps), 3, &["honest_write_refused"]);
}

#[test]
fn rust_has_the_same_step() {
    let case = |is_rejected: bool| {
        Case::new("a").agents(["alice", "bob"]).steps(move |d| {
            let [alice, bob] = d.agents();
            let entry = json!({"title": "Hello", "author": alice.key()});
            let post = alice.forge().create("Post", &entry).accepted();
            let link = alice
                .forge()
                .create_link("AllPosts", "all_posts", &post)
                .tag("new")
                .accepted();
            bob.call("list_posts", ()).returns([&post]);
            bob.forge()
                .update(&post, &entry)
                .rejected("only its author edits");
            bob.forge().delete_link(link).is_rejected();
            let forgery = bob.forge().delete(post);
            if is_rejected {
                forgery.is_rejected()
            } else {
                drop(forgery.accepted())
            }
        })
    };
    forum().play(case(true)).assert_passed();
    assert_fails(
        &forum().play(case(false)),
        6,
        &["only its author deletes", "forge.rs"],
    );
}

#[test]
fn live_peers_give_the_same_verdicts() {
    let steps = "{call: add_book, input: Emma, as: book}, {call: add_flyer, input: Sale, as: flyer},
        {forge: delete, by: bob, of: $flyer}, {forge: delete, by: bob, of: $book, rejected: only its author}";
    play(library("").live_network(), steps).assert_passed();
}

#[test]
fn holochain_itself_sends_out_a_private_entry_that_has_a_public_twin() {
    let steps = |diary: &str| {
        format!(
            "{{call: log_visit, input: Twin}}, {{call: write_diary, input: {diary}}}, await_agreement"
        )
    };
    play(library(""), &steps("Other")).assert_passed();
    assert_fails(
        &play(library(""), &steps("Twin")),
        3,
        &["This is a fault of Holochain, and not of write_diary"],
    );
    let counted = steps("Twin") + ", {expect_refusals: 1, by: bob, reason: Private entry data}";
    play_with(library("").live_network(), "", &counted).assert_passed();
}

/// The explorer's trials stand in for peers.
#[test]
fn a_trial_has_the_verdict_that_a_peer_gives() {
    let folder = tempfile::tempdir().unwrap();
    test_happs::lay_out_library(folder.path(), "").unwrap();
    let stage = Stage::new(Happ::from_path(folder.path().join("happ.yaml")).unwrap());
    let template = stage
        .agents(["alice", "bob"])
        .scripted()
        .set_up(|_| Ok(()))
        .unwrap();
    let lease = template.lease().unwrap();
    let [alice, bob] = ["alice", "bob"].map(|it| lease.agent(it).unwrap());
    let add = |function| {
        alice
            .zome("library")
            .call::<_, ActionHash>(function, "Emma")
            .unwrap()
    };
    let [book, flyer, diary] = ["add_book", "add_flyer", "write_diary"].map(add);
    lease.deliver_all().unwrap();
    let pack = |entry: Value| encode(&entry).unwrap();
    let titled = |title: &str| pack(json!({"title": title, "added_by": bob.key()}));
    let create = |index: u8, visibility, entry| Forgery::Create {
        entry_type: AppEntryDef::new(index.into(), 0.into(), visibility),
        entry,
    };
    let link = |kind: u8, target: &ActionHash, tag: usize| Forgery::CreateLink {
        zome: 0.into(),
        link_type: kind.into(),
        base: book.clone().into(),
        target: target.clone().into(),
        tag: vec![0; tag],
    };
    let forgeries = [
        create(0, EntryVisibility::Public, titled("Dune")),
        create(0, EntryVisibility::Public, titled("")),
        create(0, EntryVisibility::Public, pack(json!(5))),
        create(5, EntryVisibility::Private, pack(json!(6))),
        Forgery::Update {
            of: book.clone(),
            entry: titled("Mine"),
        },
        Forgery::Update {
            of: flyer.clone(),
            entry: titled("Ours"),
        },
        Forgery::Update {
            of: diary,
            entry: pack(json!({"text": "Mine"})),
        },
        Forgery::Delete { of: book.clone() },
        Forgery::Delete { of: flyer },
        link(0, &book, 0),
        link(8, &book, 0),
        link(8, &book, 2000),
        link(0, &ActionHash::from_raw_32(vec![0; 32]), 0),
    ];
    let mut kinds = Vec::new();
    for forgery in forgeries {
        let tried = bob.try_forgery("library", forgery.clone()).unwrap();
        let record = bob.forge("library", forgery.clone()).unwrap();
        let arrivals = bob.deliver_past_blocks().unwrap().arrivals;
        let verdict = &arrivals
            .iter()
            .find(|it| it.action_hash == *record.action_address())
            .unwrap()
            .verdict;
        assert_eq!(tried, *verdict, "{forgery:?}");
        kinds.push(match tried {
            PeerValidation::Accepted => 'a',
            PeerValidation::Refused { .. } => 'r',
            _ => 'w',
        });
    }
    assert_eq!(String::from_iter(kinds), "arraraarararw");
}
