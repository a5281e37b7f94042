//! The measurements. Each runs in a process of its own, so that none warms another.

use std::path::Path;
use std::time::{Duration, Instant};

use dance_test::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::notes::Wiring;
use crate::sample::Sample;
use crate::{Outcome, baseline, forum, notes, provisioning};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Probe {
    Baseline,
    NetworkBaseline,
    /// The first case of a process.
    First,
    /// This many cases, after one that is not timed.
    Leased(usize),
    Dedicated(usize),
    Memory(usize),
    Network(Wiring, usize),
    /// On the notes hApp: one agent writes and another reads, this many times.
    Pair(Wiring, usize),
    /// Each of five agents writes, and all read.
    Five(Wiring, usize),
    /// One delivery of this many notes.
    Delivery(usize),
    /// One exchange among five agents.
    Crowd,
    /// One commit, or one load, of this many holons.
    Commit(Lane, usize),
    Load(Lane, usize),
    /// Three calls on the forum, this many times as a case and as many through sweet-stage, in turn.
    ThreeCalls(usize),
    /// A case on the forum with this many agents, on stock sweettest.
    Stock(usize),
    /// The forum's template for one agent.
    ForumTemplate,
    /// A part of the table `provisioning`.
    Provisioning(provisioning::Part),
}

/// One type of holon that may point at another of its kind.
pub(crate) fn schema() -> ContentSet {
    let holon = |key: &str, of: &str, name: &str, edges: &[(&str, &str)]| {
        let edges = edges.iter().chain(&[("ComponentOf", "BenchSchema")]);
        let edges: Vec<_> = edges
            .map(|(name, target)| json!({ "name": name, "target": target }))
            .collect();
        json!({ "key": key, "type": of, "properties": { "TypeName": name }, "relationships": edges })
    };
    let (source, target) = (("SourceType", ITEM), ("TargetType", ITEM));
    let holons = json!({ "holons": [
        { "key": "BenchSchema", "type": "Schema.HolonType" },
        holon(ITEM, "MetaHolonType.MetaTypeDescriptor", "Item",
            &[("Extends", "HolonType.TypeDescriptor"), ("InstanceRelationships", "Follows")]),
        holon("Follows", "MetaDeclaredRelationshipType.MetaRelationshipType", "Follows",
            &[("Extends", "DeclaredRelationshipType.RelationshipType"), source, target, ("HasInverse", "Leads")]),
        holon("Leads", "MetaInverseRelationshipType.MetaRelationshipType", "Leads",
            &[("Extends", "InverseRelationshipType.RelationshipType"), source, target]),
    ] });
    ContentSet {
        files_to_load: vec![FileData {
            filename: "bench.json".to_owned(),
            raw_contents: holons.to_string(),
        }],
    }
}

const ITEM: &str = "Item.HolonType";

impl Probe {
    pub(crate) fn measure(self, core: Option<&Path>) -> Outcome<Sample> {
        let on = |bootstrap: Bootstrap| match core {
            Some(folder) => bootstrap.with_core(folder),
            None => bootstrap,
        };
        let scaled = |lane| on(Bootstrap::in_memory().on_lane(lane)).with_package_files(schema());
        match self {
            Self::Baseline => once(|| baseline::one_agent(core)),
            Self::NetworkBaseline => once(|| baseline::two_agents(core)),
            Self::First => once(|| whole_case(simplest, &on(Bootstrap::conductor()))),
            Self::Leased(cases) => repeated(cases, simplest, &on(Bootstrap::conductor())),
            Self::Dedicated(cases) => {
                repeated(cases, simplest, &on(Bootstrap::conductor().dedicated()))
            }
            Self::Memory(cases) => repeated(cases, simplest, &on(Bootstrap::in_memory())),
            Self::Network(wiring, cases) => {
                let pair = on(Bootstrap::network(["alice", "bob"]));
                match wiring {
                    Wiring::Live => repeated(cases, exchange, &pair.with_live_network()),
                    Wiring::Scripted => repeated(cases, exchange, &pair),
                }
            }
            Self::Pair(wiring, rounds) => notes::rounds(wiring, 2, 1, rounds),
            Self::Five(wiring, rounds) => notes::rounds(wiring, 5, 5, rounds),
            Self::Delivery(size) => notes::delivery(size),
            Self::ThreeCalls(rounds) => forum::three_calls(rounds),
            Self::Stock(agents) => once(|| forum::on_sweettest(agents)),
            Self::ForumTemplate => once(forum::template),
            Self::Provisioning(part) => part.measure(),
            Self::Crowd => {
                let agents = ["alice", "bob", "carol", "dan", "eve"];
                once(|| {
                    whole_case(
                        exchange,
                        &on(Bootstrap::network(agents).with_live_network()),
                    )
                })
            }
            Self::Commit(lane, holons) => last_step(&scaled(lane), |d| {
                let mut last = d.stage("item 0").described_by(ITEM);
                for number in 1..holons {
                    last = d
                        .stage(format!("item {number}"))
                        .described_by(ITEM)
                        .relate("Follows", [&last]);
                }
                d.commit();
            }),
            Self::Load(lane, holons) => last_step(&scaled(lane), |d| {
                let item = |number: usize| {
                    json!({ "key": format!("item {number}"), "type": ITEM,
                    "relationships": [{ "name": "Follows", "target": format!("item {}", number / 2) }] })
                };
                d.load_json(
                    "items.json",
                    json!({ "holons": (0..holons).map(item).collect::<Vec<_>>() }),
                );
            }),
        }
    }
}

fn simplest(d: &Dance) {
    d.stage("Notes").with("Title", "Notes");
    d.commit();
    d.expect_count(2);
    d.expect_saved();
}

fn exchange(d: &Dance) {
    d.agents(["alice", "bob"]);
    let notes = d.stage("Notes").with("Title", "Notes");
    d.commit();
    d.await_agreement();
    d.act_as("bob");
    d.expect(&notes).has("Title", "Notes");
}

fn passed(report: CaseReport) -> Outcome<CaseReport> {
    if report.verdict() == Verdict::Passed {
        Ok(report)
    } else {
        Err(report.to_string().into())
    }
}

/// From planning the case to giving its space back.
fn whole_case(fixture: fn(&Dance), bootstrap: &Bootstrap) -> Outcome<Duration> {
    let started = Instant::now();
    let report = play_dance_test_case(Dance::plan("benchmark", fixture), bootstrap);
    let elapsed = started.elapsed();
    passed(report).map(|_| elapsed)
}

fn once(work: impl FnOnce() -> Outcome<Duration>) -> Outcome<Sample> {
    let mut sample = Sample::start()?;
    sample.add(work()?)?;
    Ok(sample)
}

fn repeated(cases: usize, fixture: fn(&Dance), bootstrap: &Bootstrap) -> Outcome<Sample> {
    whole_case(fixture, bootstrap)?;
    let mut sample = Sample::start()?;
    for _ in 0..cases {
        sample.add(whole_case(fixture, bootstrap)?)?;
    }
    Ok(sample)
}

/// The time of the case's last step, with its checks, and the memory of the whole case.
fn last_step(bootstrap: &Bootstrap, fixture: impl FnOnce(&Dance)) -> Outcome<Sample> {
    whole_case(simplest, bootstrap)?;
    once(|| {
        let report = passed(play_dance_test_case(
            Dance::plan("benchmark", fixture),
            bootstrap,
        ))?;
        Ok(report
            .steps()
            .last()
            .ok_or("the case has no steps")?
            .elapsed)
    })
}
