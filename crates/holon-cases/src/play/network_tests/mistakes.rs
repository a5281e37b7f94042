//! Cases that no network could play, and the report of a wait that runs out.

use holons_model::LocalId;
use rstest::rstest;

use super::*;
use crate::play::ExecutionHolons;
use crate::space::{ActionSummary, MissingAction};

#[rstest]
#[case(|d: &Dance| d.act_as("bobb"), "no agent \"bobb\"; did you mean \"bob\"?")]
#[case(|d: &Dance| d.restart("zebedee"), "it has alice, bob, carol")]
#[case(|d: &Dance| d.without_self_validation("eve"), "no agent \"eve\"")]
#[case(|d: &Dance| d.go_online("bob"), "bob is already online")]
#[case(|d: &Dance| ["bob"; 2].into_iter().for_each(|it| d.go_offline(it)), "bob is already offline")]
#[case(|d: &Dance| d.agents(["dan"]), "names its agents once")]
fn a_mistake_about_agents_stops_the_plan(#[case] fixture: fn(&Dance), #[case] words: &str) {
    let error = plan(fixture).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

#[test]
fn network_steps_need_named_agents() {
    let steps: [fn(&Dance); 3] = [
        |d| d.await_agreement(),
        |d| d.act_as("bob"),
        |d| d.expect_refusals(0),
    ];
    for step in steps {
        let error = Dance::plan("alone", step).unwrap_err().to_string();
        assert!(error.contains("names no `agents`"), "{error}");
    }
}

#[rstest]
#[case(&[], "1 to 32 agents, not 0")]
#[case(&["a"; 33], "1 to 32 agents, not 33")]
#[case(&["alice", " "], "name is empty")]
#[case(&["alice", "alice"], "named twice")]
fn a_bad_list_of_agents_is_refused(#[case] agents: &[&str], #[case] words: &str) {
    let case = Dance::plan("listed", |d| d.agents(agents.iter().copied()));
    assert!(case.unwrap_err().to_string().contains(words));
    if cfg!(feature = "conductor") {
        let checked = Bootstrap::network(agents.iter().copied()).check();
        assert!(checked.unwrap_err().to_string().contains(words));
    }
}

#[test]
fn a_case_names_only_agents_that_its_network_has() {
    let case = plan(Dance::await_agreement);
    let report = play_dance_test_case(case, &Bootstrap::network(["alice", "bob"]));
    assert!(report.to_string().contains("names the agent \"carol\""));
}

#[test]
fn the_memory_lane_has_no_network() {
    let bootstrap = Bootstrap::network(["alice"]).on_lane(Lane::Memory);
    let error = bootstrap.check().unwrap_err();
    assert_eq!(error.to_string(), "the memory lane has no network");
}

#[test]
fn an_unsaved_holon_stays_with_its_agent_and_goes_with_a_restart() {
    let edit_after = |between: fn(&Dance)| {
        refusal(|d| {
            let notes = d.stage("Notes");
            between(d);
            notes.with("Title", "Notes");
        })
    };
    assert_eq!(
        edit_after(|d| d.act_as("bob")).unwrap(),
        "\"Notes\" is not saved, so only alice has it"
    );
    assert_eq!(
        edit_after(|d| d.restart("alice")).unwrap(),
        "\"Notes\" was not saved, and alice lost it in a restart"
    );
    assert_eq!(edit_after(|d| d.restart("bob")), None);
    assert_eq!(edit_after(|d| d.go_offline("alice")), None);
}

#[test]
fn what_is_lacking_goes_by_the_authors_names_and_is_told_once() {
    let model = views::model_after(|d| drop(shelf(d)));
    let versions = ["Ada", "Notes"].map(|key| model.heads_with_key(key)[0]);
    let provisioned = init_test_runtime(&bootstrap()).unwrap().provisioned;
    let mut holons = ExecutionHolons::new(model, provisioned);
    let [ada, notes, unplanned] = [1, 2, 3].map(|byte| LocalId(vec![byte]));
    holons.record_version(versions[0], ada.clone());
    holons.record_version(versions[1], notes.clone());
    let authored_by = Some("AuthoredBy".to_relationship_name());
    let lacks = [
        ActionSummary::Node(ada.clone()),
        ActionSummary::Index(ada.clone()),
        ActionSummary::Link(notes.clone(), authored_by, ada),
        ActionSummary::Removal(notes),
        ActionSummary::Deletion(unplanned),
    ]
    .map(|action| MissingAction {
        agent: "bob".to_owned(),
        author: "alice".to_owned(),
        action,
    });
    assert_eq!(
        holons.describe_missing(&lacks),
        "bob lacks \"Ada\", which alice wrote\n\
         bob lacks the AuthoredBy link from \"Notes\" to \"Ada\", which alice wrote\n\
         bob lacks the removal of a link from \"Notes\", which alice wrote\n\
         bob lacks the deletion of an unplanned holon, which alice wrote"
    );
}

#[test]
fn a_reference_names_the_acting_agents_draft_though_another_has_its_number() {
    let model = views::model_after(|d| {
        d.transient("Alice's");
        d.act_as("bob");
        d.transient("Bob's");
    });
    let drafts = [model.drafts.len() - 2, model.drafts.len() - 1];
    let provisioned = init_test_runtime(&bootstrap()).unwrap().provisioned;
    let mut holons = ExecutionHolons::new(model, provisioned);
    let same = init_fixture_context().mutation().new_holon(None).unwrap();
    let same = HolonReference::from(same);
    for draft in drafts.into_iter().rev() {
        holons.record_draft(draft, same.clone());
    }

    holons.keep_own_drafts();

    let named = holons.node(&same.to_wire()).unwrap();
    assert_eq!(holons.model.name(named), "Bob's");
}
