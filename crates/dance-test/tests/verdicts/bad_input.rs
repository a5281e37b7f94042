//! A fixture that is wrong in itself gets a failed verdict that names the cause.

use dance_test::prelude::ExpectedCommitStatus::Complete;
use dance_test::prelude::*;
use insta::assert_snapshot;

use crate::loads::{add_load_set, hand_built_set};
use crate::support::*;

fn foreign_token() -> Planned<TestReference> {
    add_staged(&mut TestCaseInit::new("another case", ""), "Stranger")
}

#[test]
fn cases() {
    let mut all = Controls::new();
    all.add("no steps", |d, t| {
        if !t.is_wrong {
            d.expect_count(1);
        }
    });
    all.add_case("not finalized", |t| {
        let mut init = TestCaseInit::new("a case", "");
        add_staged(&mut init, "Notes")?;
        if !t.is_wrong {
            init.test_case
                .finalize(&init.fixture_context, &init.fixture_holons)?;
        }
        Ok(init.test_case)
    });
    all.add_steps("finalized twice", |init, t| {
        add_staged(init, "Notes")?;
        if t.is_wrong {
            init.test_case
                .finalize(&init.fixture_context, &init.fixture_holons)?;
        }
        Ok(())
    });
    all.add_case("a step after finalize", |t| {
        let mut case = Dance::plan("a case", |d| d.expect_count(1))?;
        if t.is_wrong {
            case.add_database_print_step()?;
        }
        Ok(case)
    });
    all.add("an expect that states nothing", |d, t| {
        let expectation = d.expect(d.stage("Notes"));
        if !t.is_wrong {
            expectation.lacks("Title");
        }
    });
    all.add("a type of which nothing is stated", |d, t| {
        d.expect_type("Book.HolonType", |it| {
            if t.is_wrong {
                it
            } else {
                it.is_abstract(false)
            }
        });
    });
    all.add("an instance in place of its type", |d, t| {
        book(d, "Notes");
        d.commit();
        d.expect_type(t.pick("Book.HolonType", "Notes"), |it| {
            it.is_abstract(false)
        });
    });
    all.add_steps("a graph of which nothing is stated", |init, t| {
        let nothing = ExpectedPersistedGraph::default();
        let expected = t.pick(nothing.clone().enumerated("Book.HolonType"), nothing);
        init.test_case
            .add_verify_persisted_graph_step(&init.fixture_holons, expected, None)
    });
    all.add_steps("a stub with another key", |init, t| {
        let stub = scratch(&init.fixture_context, t.pick("Book.HolonType", "Book"));
        add!(init.add_lookup_saved_holon_by_key_step(stub, "Book.HolonType".into(), None)).map(drop)
    });
    all.add_steps("the token of a step that must fail", |init, t| {
        let notes = add_staged(init, "Notes")?;
        let error = Some(HolonErrorKind::InvalidHolonReference);
        let failed = add!(init.add_stage_holon_step(notes.clone(), error))?;
        add!(init.add_abandon_staged_changes_step(t.pick(notes, failed), None)).map(drop)
    });
    assert_snapshot!(all);
}

#[test]
fn holons_from_elsewhere() {
    let mut all = Controls::new();
    all.add_steps("a subject from another case", |init, t| {
        let token = t.pick(add_staged(init, "Notes")?, foreign_token()?);
        add!(init.add_abandon_staged_changes_step(token, None)).map(drop)
    });
    all.add_steps("a target from another case", |init, t| {
        let (notes, name) = (add_staged(init, "Notes")?, "Cites".to_relationship_name());
        let targets = vec![t.pick(notes.clone(), foreign_token()?)];
        add!(init.add_add_related_holons_step(notes, name, targets, None)).map(drop)
    });
    all.add_steps(
        "a descriptor from another case, in a step without the ledger",
        |init, t| {
            let kind = t.pick(add_lookup(init, "Book.HolonType")?, foreign_token()?);
            let expected = ExpectedDescriptor::default().is_abstract(false);
            init.test_case.add_verify_descriptor_step(
                &init.fixture_holons,
                kind.into(),
                expected,
                None,
            )
        },
    );
    all.add_steps("the ledger of another case", |init, t| {
        if t.is_wrong {
            init.fixture_holons = FixtureHolons::default();
        }
        add!(init.add_commit_step(Complete, None))
    });
    all.add_case("a step copied from another case", |t| {
        let plan = || Dance::plan("a case", |d| drop(d.stage("Notes")));
        let mut case = plan()?;
        if t.is_wrong {
            case.steps[1] = plan()?.steps.remove(1);
        }
        Ok(case)
    });
    all.add("a holon of another plan", |d, t| {
        let mut notes = d.stage("Notes");
        if t.is_wrong {
            assert!(Dance::plan("another case", |other| notes = other.stage("Notes")).is_err());
        }
        d.abandon(notes);
    });
    all.add_case("a handle that outlives its plan", |t| {
        let mut kept = None;
        Dance::plan("a case", |d| {
            kept = Some(d.stage("Notes")).filter(|_| t.is_wrong)
        })
    });
    assert_snapshot!(all);
}

#[test]
fn holons_that_the_fixture_staged_itself() {
    fn relate(init: &TestCaseInit, holon: &mut TransientReference, is_staged: bool) -> Planned {
        let context = &init.fixture_context;
        let member: HolonReference = match is_staged {
            true => context
                .mutation()
                .stage_new_holon(scratch(context, "Ada"))?
                .into(),
            false => scratch(context, "Ada").into(),
        };
        holon.add_related_holons("Mentions", vec![member]).map(drop)
    }
    let mut all = Controls::new();
    for (label, is_staged) in [("a staged member", true), ("a transient member", false)] {
        all.add_steps(label, |init, t| {
            let mut source = scratch(&init.fixture_context, "Notes");
            if t.is_wrong {
                relate(init, &mut source, is_staged)?;
            }
            add!(init.add_new_holon_step(source, PropertyMap::new(), None, None)).map(drop)
        });
    }
    all.add_steps("a staged member, added after the load step", |init, t| {
        let mut set = hand_built_set(&init.fixture_context);
        add_load_set(init, &set, ExpectedLoadStatus::Complete)?;
        relate(init, &mut set, t.is_wrong)
    });
    assert_snapshot!(all);
}

#[test]
fn a_race_is_refused_before_any_lane_is_chosen() {
    let play = |waits: bool| {
        play_on(&honest(), |d| {
            d.agents(["alice", "bob"]);
            let fitzroy = d.stage("FitzRoy").described_by("Sailor.HolonType");
            d.commit();
            d.await_agreement();
            for agent in ["alice", "bob"] {
                d.act_as(agent);
                d.begin();
                ship(d, agent)
                    .with("CallSign", "ABC")
                    .relate("CaptainedBy", [&fitzroy]);
                d.commit();
                if waits {
                    d.await_agreement();
                }
            }
        })
    };
    assert_eq!(play(true).verdict(), Verdict::NeedsConductor);
    assert_snapshot!(without_places(&cause(&play(false))));
}

#[test]
fn a_fixture_context_cannot_dance() {
    let context = init_fixture_context();
    let request = DanceRequest::standalone(DanceRequest::GET_ALL_HOLONS, RequestBody::None);
    let errors = [
        context.dance(request).unwrap_err(),
        context.lookup().get_all_holons().unwrap_err(),
        context.commit().unwrap_err(),
    ];
    assert_eq!(
        errors.map(|it| it.kind()),
        [HolonErrorKind::ServiceNotAvailable; 3]
    );
    assert!(context.is_open());
}

#[test]
fn expectations_that_contradict_each_other() {
    let (error, mut all) = (HolonErrorKind::HolonNotFound, Controls::new());
    let mut refused =
        |label, fixture: &dyn Fn(&Dance)| all.note(label, &play_on(&honest(), fixture));
    refused("rejected and incomplete", &|d| {
        let beagle = ship(d, "Beagle");
        d.commit()
            .incomplete()
            .rejects(&beagle, Rule::RequiredPropertyPresence);
    });
    refused("incomplete and refused", &|d| {
        d.commit().incomplete().fails_with(error);
    });
    all.add_steps("a dance that returns and is refused", |init, t| {
        let request = DanceRequest::standalone(DanceRequest::GET_ALL_HOLONS, RequestBody::None);
        let refusal = ExpectedResult::FailsSaying("not found".to_owned());
        let expected = t.pick(ExpectedResult::Succeeds, refusal);
        init.test_case
            .add_dance_step(request, expected, t.pick(None, Some(error)), None)
    });
    all.add_steps("defaults of a step that fails", |init, t| {
        let (notes, kind) = (
            add_staged(init, "Notes")?,
            add_lookup(init, "Ship.HolonType")?,
        );
        let defaults = properties(&[("Seaworthy", true.to_base_value())]);
        add!(init.add_with_descriptor_step(notes, kind, defaults, t.pick(None, Some(error))))
            .map(drop)
    });
    all.add_steps("a staging error of an update that fails", |init, t| {
        let notes = add_described(init, "Notes", "Book")?;
        add_save(init)?;
        let error = t.pick(None, Some(error));
        add!(init.add_stage_new_version_step(notes, error, MapInteger(1), error)).map(drop)
    });
    assert_snapshot!(all);
}
