//! Deadlines, panics, skips, logs and events, and cases as data.

use std::sync::{Arc, Barrier, Mutex, mpsc};
use std::time::Duration;

use dance_test::prelude::*;
use dance_test::{CaseEvent, StepStatus};
use insta::assert_snapshot;
use serde_json::json;

use crate::loads::hand_built_set;
use crate::sabotage::doubles::{Fault, dance, storage};
use crate::support::*;

type Checked = Result<(), Box<Failure>>;

const SHORT: Duration = Duration::from_millis(20);
const LONG: Duration = Duration::from_secs(60);

fn statuses(report: &CaseReport) -> Vec<StepStatus> {
    report.steps().iter().map(|it| it.status).collect()
}

#[test]
fn a_case_that_overruns_times_out_and_is_cancelled() {
    let (noticed, notices) = mpsc::channel();
    let bootstrap = honest().with_step("wait", move |step: &StepContext| {
        while !step.is_cancelled() {
            std::thread::sleep(Duration::from_millis(1));
        }
        noticed.send(()).unwrap();
        Checked::Ok(())
    });
    for (of_bootstrap, of_case) in [(SHORT, None), (LONG, Some(SHORT))] {
        let report = play_on(&bootstrap.clone().with_deadline(of_bootstrap), |d| {
            of_case.into_iter().for_each(|it| d.deadline(it));
            d.custom("wait", (), &[]);
            d.custom("wait", (), &[]);
        });
        assert_eq!(report.verdict(), Verdict::TimedOut);
        assert_eq!(report.steps()[1].status, StepStatus::NotRun);
        let message = report.failure().unwrap().message.as_deref();
        assert_eq!(message, Some("the case ran past its deadline of 20ms"));
        notices.recv_timeout(LONG).unwrap();
    }
    drop(bootstrap);
    assert_eq!(
        notices.iter().count(),
        0,
        "a step was played after the deadline"
    );
}

#[test]
fn a_guest_that_hangs_is_reported_at_its_step() {
    let gate = Arc::new(Barrier::new(2));
    let (guest, observer) = (gate.clone(), gate.clone());
    let hanging = dance(honest(), DanceRequest::COMMIT, move |honest, request| {
        guest.wait();
        guest.wait();
        honest.send(request)
    });
    // The runner looks at the clock only once the guest is hanging, however busy the machine is.
    let hanging = hanging.on_event(move |event| {
        if matches!(event, CaseEvent::SpaceReady { .. }) {
            observer.wait();
        }
    });
    let report = play_on(&hanging.with_deadline(SHORT), |d| drop(d.commit()));
    gate.wait();
    let text = report.to_string();
    assert!(
        text.starts_with(
            "\"a case\" timed out on the memory lane\nstep 1 of 1 timed out: commit\n  --> "
        ),
        "{text}"
    );
}

#[test]
fn a_panic_is_a_failure() {
    let commits = |d: &Dance| {
        d.stage("Notes");
        d.commit();
    };
    let mut all = Controls::new();
    all.add_fault("in the guest", commits, |guest| {
        storage(guest, Fault::CreateNode(|_, _| panic!("disk on fire")))
    });
    all.add_fault("while the space is made", commits, |guest| {
        guest.wrap_transport(|_| panic!("no transport {}", 1))
    });
    let panics = |_: &StepContext| -> Checked { std::panic::panic_any(7) };
    let report = play_on(&honest().with_step("panic", panics), |d| {
        d.custom("panic", (), &[])
    });
    all.note("in an executor", &report);
    assert_snapshot!(all);
}

#[test]
fn a_case_that_is_not_played_is_not_a_pass() {
    struct NeedsOne;
    impl StepExecutor for NeedsOne {
        fn execute(&self, _: &StepContext<'_>) -> Checked {
            Ok(())
        }

        fn needs_conductor(&self) -> bool {
            true
        }
    }
    type Fixture = fn(&Dance);
    let fixtures: [(Verdict, Fixture); 4] = [
        (Verdict::Skipped, |d| d.skip("not today")),
        (Verdict::NeedsConductor, Dance::require_conductor),
        (Verdict::NeedsConductor, |d| {
            drop(d.call("notes", "count", ()))
        }),
        (Verdict::NeedsConductor, |d| d.custom("gossip", (), &[])),
    ];
    let texts = fixtures.map(|(verdict, fixture)| {
        let report = play_on(&honest().with_step("gossip", NeedsOne), |d| {
            d.expect_count(1);
            fixture(d);
        });
        assert_eq!(report.verdict(), verdict);
        assert!(statuses(&report).iter().all(|it| *it == StepStatus::NotRun));
        assert!(std::panic::catch_unwind(|| report.assert_passed()).is_err());
        report.to_string()
    });
    assert_snapshot!(texts.join("\n"));
}

#[test]
fn a_case_on_the_adders_takes_the_same_settings() {
    let waits = |step: &StepContext| {
        while !step.is_cancelled() {
            std::thread::sleep(Duration::from_millis(1));
        }
        Checked::Ok(())
    };
    let verdict = |set: fn(&mut DancesTestCase)| {
        let case = with_adders(|init| {
            set(&mut init.test_case);
            init.test_case.add_custom_step("wait", (), Vec::new(), None)
        });
        play_dance_test_case(case, &honest().with_step("wait", waits)).verdict()
    };
    assert_eq!(verdict(|it| it.skip("not today")), Verdict::Skipped);
    assert_eq!(
        verdict(|it| it.require_conductor()),
        Verdict::NeedsConductor
    );
    assert_eq!(verdict(|it| it.set_deadline(SHORT)), Verdict::TimedOut);
}

#[tokio::test]
async fn the_report_is_what_the_events_add_up_to() {
    let events = Arc::new(Mutex::new(Vec::new()));
    let seen = events.clone();
    let bootstrap = honest().on_event(move |event| seen.lock().unwrap().push(event.clone()));
    let case = Dance::plan("a case", |d| {
        d.describe("the second step fails");
        d.begin();
        d.expect_count(2);
        d.begin();
    });
    let report = run_dance_test_case(case, &bootstrap).await;
    assert_eq!(
        statuses(&report),
        [StepStatus::Passed, StepStatus::Failed, StepStatus::NotRun]
    );
    assert_eq!(
        Vec::from_iter(report.steps().iter().map(|it| it.zome_calls > 0)),
        [false, true, false]
    );
    assert_eq!(report.description(), "the second step fails");

    let mut events = events.lock().unwrap().clone();
    let folded = CaseReport::from_events(events.clone()).with_rerun(report.rerun().unwrap());
    assert_eq!(json!(folded), json!(report));
    assert!(matches!(events.pop(), Some(CaseEvent::Finished { .. })));
    assert_eq!(
        CaseReport::from_events(events.drain(..3)).verdict(),
        Verdict::Failed
    );
}

#[test]
fn cases_that_play_together_keep_their_logs_apart() {
    let meeting = Arc::new(Barrier::new(2));
    let bootstrap = honest().with_step("meet", move |step: &StepContext| {
        meeting.wait();
        step.log(format!("met as {}", step.payload::<String>()?));
        Checked::Ok(())
    });
    let play = |name: &str, holons| {
        let report = play_on(&bootstrap, |d| {
            d.custom("meet", name, &[]);
            (0..holons).for_each(|_| drop(d.stage(name)));
            d.commit();
            d.custom("meet", name, &[]);
        });
        report.assert_passed();
        report.log().join("\n")
    };
    let (ada, grace) = std::thread::scope(|scope| {
        let other = scope.spawn(|| play("Grace", 2));
        (play("Ada", 1), other.join().unwrap())
    });
    assert_snapshot!(format!("{ada}\n\n{grace}"));
}

fn saves_and_deletes(d: &Dance) {
    let notes = d.stage("Notes");
    save(d);
    d.delete(notes);
}

#[test]
fn a_programs_own_subscriber_gets_the_runners_lines() {
    #[tracing_test::traced_test]
    fn traced() {
        play_on(&Bootstrap::in_memory().without_core(), saves_and_deletes).assert_passed();
        assert!(logs_contain("dance_test: step 3: commit"));
        assert!(logs_contain(
            "holons_guest::commit: commit Complete: 1 attempted"
        ));
        assert!(!logs_contain("step 6"));
    }
    // The subscriber is global, and the runner has installed its own in this process.
    if in_own_process(&[]).is_none() {
        traced();
    }
}

#[test]
fn rust_log_shows_the_client_and_the_guest() {
    let Some(terminal) = in_own_process(&[("RUST_LOG", "info"), ("NO_COLOR", "1")]) else {
        return play_on(&Bootstrap::in_memory().without_core(), saves_and_deletes).assert_passed();
    };
    for line in [
        "dance_test: step 3: commit",
        "holons_core::",
        "deleted the lineage of 842924",
    ] {
        assert!(terminal.contains(line), "{line} is not in {terminal}");
    }
}

fn every_kind_of_step(d: &Dance, count: i64) {
    let (ada, scrap) = (person(d, "Ada"), person(d, "Scrap"));
    let notes = book(d, "Notes").with("Title", "Notes").without("Title");
    notes
        .relate("AuthoredBy", [&ada, &scrap])
        .unrelate("AuthoredBy", [&scrap]);
    d.abandon(scrap);
    let beagle = ship(d, "Beagle").with("Pennant", MapBytes(vec![0, 255]));
    d.commit().rejects(&beagle, Rule::RequiredPropertyPresence);
    beagle.with("CallSign", "ABC");
    save(d);
    d.update(d.lookup("Notes"));
    d.clone_as(&notes, "Copy");
    save(d);
    d.delete(&beagle);
    d.load_core();
    d.load_json("more.json", books_file(&["More"]));
    d.begin();
    d.load_set(
        hand_built_set(&d.fixture_context()),
        [1, 0, 0, 1, 1, 1],
        ExpectedLoadStatus::Skipped,
    );
    d.query(&notes, "AuthoredBy").returns([&ada]);
    d.expect(&ada).links_to("AuthorOf", "Copy");
    d.expect_type("Book.HolonType", |it| it.is_abstract(false));
    d.call("holons", "holon_storage_get", ada.id());
    d.dance(DanceRequest::standalone(
        DanceRequest::GET_ALL_HOLONS,
        RequestBody::None,
    ));
    d.custom("look", (), &[&ada]);
    d.print_saved();
    d.expect_saved();
    d.expect_count(count);
}

#[test]
fn a_case_survives_a_round_trip_and_still_plays() {
    let look = |step: &StepContext| -> Checked {
        step.resolve(&step.tokens()[0])?;
        Ok(())
    };
    let bootstrap = honest().with_step("look", look);
    for (count, verdict) in [(5, Verdict::Passed), (6, Verdict::Failed)] {
        let case = Dance::plan("a case", |d| every_kind_of_step(d, count)).unwrap();
        let stored = serde_json::to_string(&case).unwrap();
        let restored: DancesTestCase = serde_json::from_str(&stored).unwrap();
        assert_eq!(serde_json::to_string(&restored).unwrap(), stored);
        let [before, after] = [case, restored].map(|it| play_dance_test_case(it, &bootstrap));
        assert_eq!(after.verdict(), verdict, "{after}");
        assert_eq!(after.to_string(), before.to_string());
    }
}

#[test]
fn a_stored_case_of_another_format_is_refused() {
    let mut stored = json!(Dance::plan("a case", Dance::begin).unwrap());
    stored["format"] = json!(2);
    let error = serde_json::from_value::<DancesTestCase>(stored).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the case has format 2, and this version reads 1"
    );
}
