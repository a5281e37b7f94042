//! Cases of several agents, as far as they can be checked with no conductor.

use dance_engine::case_file::read_file;
use holon_cases::case_file::write_case_file;
use holon_cases::prelude::{Bootstrap, Verdict, play_dance_test_case};
use holon_cases::script::{Script, any_action};

use super::*;
use crate::fixture::write_fixture;
use crate::setup::Setup;
use crate::{Exploration, Reached};

fn setup(exploration: impl FnOnce(Exploration) -> Exploration) -> Setup {
    let plain = Exploration::new(Bootstrap::in_memory()).seed(1);
    exploration(plain).setup().unwrap()
}

/// The memory lane makes a dry run of a network case, and fails one that has a race.
#[track_caller]
fn assert_is_sure(plan: &mut Plan, setup: &Setup) {
    let report = play_dance_test_case(plan.case.clone(), &setup.bootstrap);
    let fixture = write_fixture(&mut plan.script);
    let verdict = report.verdict();
    assert_eq!(verdict, Verdict::NeedsConductor, "{report}\n{fixture}");
}

#[test]
fn no_case_has_a_race_and_every_fault_is_reached() {
    let mut reached = Reached::default();
    let pair = setup(|it| it.agents(2));
    let watched = setup(|it| {
        it.agents(3)
            .invariant("holds", |_: &holon_cases::prelude::StepContext| Ok(()))
    });
    for (setup, cases) in [(pair, 30), (watched, 10)] {
        for number in 1..=cases {
            let mut plan = generate(&setup.catalog, &setup.settings, number);
            assert_is_sure(&mut plan, &setup);
            reached.absorb(plan.reached);
        }
    }
    for verb in ["act_as", "await_agreement", "go_offline", "restart"] {
        assert!(reached.steps.contains_key(verb), "{reached}");
    }
    assert_eq!(reached.steps["go_offline"], reached.steps["go_online"]);
    assert!(reached.outcomes["commit while apart"] >= 10, "{reached}");
}

#[test]
fn what_shrinking_leaves_of_a_case_has_no_race() {
    let setup = setup(|it| it.agents(3));
    let mut dropped = 0;
    for number in 1..=15 {
        let plan = generate(&setup.catalog, &setup.settings, number);
        let (mut dice, mut actions) = (Dice::new(2, number), plan.actions());
        actions.retain(|(_, it)| !matches!(it, any_action!(networking)) || dice.percent(50));
        let mut smaller = plan.with(&setup.catalog, &actions);
        dropped += actions.len() - smaller.script.statements.len();
        assert_is_sure(&mut smaller, &setup);
    }
    assert!(dropped > 0);
}

#[test]
fn a_case_file_keeps_the_agents_and_what_they_do() {
    let setup = setup(|it| it.agents(5).weight(Move::Restart, 10));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("case.yaml");
    for number in 1..=5 {
        let mut script = generate(&setup.catalog, &setup.settings, number).script;
        std::fs::write(&path, write_case_file(&script, None).unwrap()).unwrap();
        let (mut read, _) = read_file::<Script>(&path).unwrap().remove(0);
        let of_agents = |script: &mut Script| {
            let words = [
                "agents(",
                "act_as(",
                "await_",
                "go_o",
                "restart(",
                "refusals(",
            ];
            let fixture = write_fixture(script);
            let lines = fixture.lines().map(str::to_owned);
            Vec::from_iter(lines.filter(|line| words.iter().any(|it| line.contains(it))))
        };
        let lines = of_agents(&mut read);
        assert_eq!(lines, of_agents(&mut script));
        assert!(lines[0].ends_with(r#""dave", "agent 5"]);"#), "{lines:?}");
    }
}
