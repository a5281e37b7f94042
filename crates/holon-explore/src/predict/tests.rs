//! Corners in which generated cases showed a prediction to be wrong.

use holon_cases::prelude::{Bootstrap, play_dance_test_case};
use holons_model::{Rule, ToBaseValue, ToPropertyName, ToRelationshipName};

use super::*;
use crate::sample_schema;

/// Plans `actions`, lets `check` see the predictions, and plays the case on the honest guest.
fn agrees(actions: Vec<Action>, check: impl FnOnce(&Planner)) {
    let bootstrap = Bootstrap::in_memory().with_package_files(sample_schema());
    let prepared = bootstrap.space_config.prepare().unwrap();
    let catalog = Catalog::read(prepared.model(), 1 + prepared.core_size());
    let mut planner = Planner::new(&catalog, "a corner", &[]);
    let last = actions.len();
    for (id, action) in actions.into_iter().enumerate() {
        planner.add(id, action).unwrap();
    }
    check(&planner);
    planner.add(last, commit()).unwrap();
    play_dance_test_case(planner.finish().case, &bootstrap).assert_passed();
}

fn describe(holon: Var, type_name: &str) -> Action {
    Action::DescribedBy(
        Ref::Holon(holon),
        Ref::Key(format!("{type_name}.HolonType")),
    )
}

fn relate(source: Var, name: &str, target: Var) -> Action {
    Action::Relate(
        Ref::Holon(source),
        name.to_relationship_name(),
        vec![Ref::Holon(target)],
    )
}

fn commit() -> Action {
    Action::Commit(CommitPlan::default())
}

#[test]
fn an_update_is_judged_with_the_links_that_its_holon_still_lacks() {
    let (ada, row) = (0, 1);
    let actions = vec![
        Action::Stage(Some("Ada".into())),
        // Too long a key to be linked, so the commit is incomplete.
        Action::Stage(Some("k".repeat(257))),
        describe(ada, "Gardener"),
        describe(row, "Row"),
        relate(row, "PlantedBy", ada),
        commit(),
        Action::Delete(Ref::Holon(ada)),
        Action::Update(Ref::Holon(row)),
    ];
    agrees(actions, |planner| {
        let rules = Vec::from_iter(planner.findings().iter().map(|it| it.rule));
        assert_eq!(rules, [Rule::RelationshipCardinality]);
    });
}

#[test]
fn an_untouched_update_of_a_deleted_member_is_no_namesake() {
    let (diary, untouched, edited) = (0, 5, 6);
    let actions = vec![
        Action::Stage(Some("Notes".into())),
        describe(diary, "Diary"),
        relate(diary, "Shuns", diary),
        commit(),
        Action::Begin,
        Action::Update(Ref::Holon(diary)),
        Action::Update(Ref::Holon(diary)),
        Action::With(
            Ref::Holon(edited),
            "Jotting".to_property_name(),
            "x".to_base_value(),
        ),
        Action::Delete(Ref::Holon(diary)),
        relate(edited, "Shuns", edited),
        relate(edited, "Shuns", untouched),
    ];
    agrees(actions, |planner| {
        assert_eq!(planner.script.statements.last().unwrap().fails_with, None);
    });
}

#[test]
fn a_refusal_is_in_the_statement_and_the_model_alone_does_not_know_it() {
    let bootstrap = Bootstrap::in_memory();
    let prepared = bootstrap.space_config.prepare().unwrap();
    let catalog = Catalog::read(prepared.model(), 0);
    let mut planner = Planner::new(&catalog, "too late", &[]);
    planner.add(0, commit()).unwrap();
    planner.add(1, Action::Stage(Some("A".into()))).unwrap();
    let mut script = planner.finish().script;
    let play = |script: &Script| {
        play_dance_test_case(script.compile(&init_fixture_context()).unwrap(), &bootstrap)
    };
    play(&script).assert_passed();

    script.statements[1].fails_with = None;
    let unstated = play(&script);
    let difference = &unstated.failure().unwrap().differences[0];
    assert_eq!(difference.expected, "success");
}
