//! Cases with several agents.

use dance_test::prelude::*;
use holons_happ::PROBES_ZOME;
use holons_model::LinkKind;

type Case = Result<DancesTestCase, HolonError>;

pub const PAIR: [&str; 2] = ["alice", "bob"];

pub fn person(d: &Dance, name: &str) -> PlannedHolon {
    d.stage(name)
        .described_by("Person.HolonType")
        .with("Name", name)
}

pub fn book(d: &Dance, title: &str) -> PlannedHolon {
    d.stage(title)
        .described_by("Book.HolonType")
        .with("Title", title)
}

pub fn a_write_reaches_a_peer() -> Case {
    Dance::plan("a write and its inverse link reach a peer", |d| {
        d.agents(PAIR);
        let ada = person(d, "Ada");
        let notes = book(d, "Notes").relate("AuthoredBy", [&ada]);
        d.commit();
        d.await_agreement();

        d.act_as("bob");
        d.expect("Notes").is(&notes).has("Title", "Notes");
        d.expect(&notes).related("AuthoredBy", [&ada]);
        d.expect(&ada).related("AuthorOf", [&notes]);
        d.expect_saved();
    })
}

pub fn removals_reach_a_peer() -> Case {
    Dance::plan("a deleted holon and a removed link disappear", |d| {
        d.agents(PAIR);
        let ada = person(d, "Ada");
        let press = d.stage("Press").described_by("Publisher.HolonType");
        let notes = book(d, "Notes")
            .relate("AuthoredBy", [&ada])
            .relate("PublishedBy", [&press]);
        d.commit();
        d.await_agreement();

        // Bob reads first, so that a stale cache would show.
        d.act_as("bob");
        d.expect(&ada).has("Name", "Ada");
        d.expect(&notes).related("AuthoredBy", [&ada]);
        d.expect(&press).related("Publishes", [&notes]);

        d.act_as("alice");
        d.begin();
        let edit = d.update(&notes).unrelate("PublishedBy", [&press]);
        d.commit().saves(&edit, ExpectedDisposition::GraphOnly);
        d.begin();
        d.delete(&ada);
        d.await_agreement();

        d.act_as("bob");
        d.expect(&ada).gone();
        d.expect("Ada").gone();
        d.expect(&notes)
            .unrelated("AuthoredBy")
            .unrelated("PublishedBy");
        d.expect(&press).unrelated("Publishes");
        d.expect_saved();
    })
}

pub fn an_offline_agent_catches_up() -> Case {
    Dance::plan("an agent that was offline catches up", |d| {
        d.agents(PAIR);
        let ada = person(d, "Ada");
        d.commit();
        d.await_agreement();

        d.go_offline("bob");
        d.begin();
        let notes = book(d, "Notes").relate("AuthoredBy", [&ada]);
        d.commit();

        d.act_as("bob");
        d.expect(&notes).gone();
        d.expect(&ada).unrelated("AuthorOf");
        d.expect_count(2);
        d.expect_saved();

        d.go_online("bob");
        d.await_agreement();
        d.expect(&notes).has("Title", "Notes");
        d.expect(&ada).related("AuthorOf", [&notes]);
        d.expect_count(3);
        d.expect_saved();
    })
}

pub fn two_agents_fork_a_lineage() -> Case {
    Dance::plan("two agents fork a lineage, and both see both heads", |d| {
        d.agents(PAIR);
        let notes = book(d, "Notes");
        d.commit();
        d.await_agreement();

        d.go_offline("bob");
        d.begin();
        let hers = d.update(&notes).with("Title", "Alice's notes");
        d.commit();
        d.act_as("bob");
        let his = d.update(&notes).with("Title", "Bob's notes");
        d.commit();
        for (agent, own, other) in [("alice", &hers, &his), ("bob", &his, &hers)] {
            d.act_as(agent);
            d.expect("Notes").is(own);
            d.expect(other).gone();
        }

        d.go_online("bob");
        d.await_agreement();
        for agent in PAIR {
            d.act_as(agent);
            d.expect(&notes).related("Successor", [&hers, &his]);
            d.expect(&hers).has("Title", "Alice's notes");
            d.expect(&his).has("Title", "Bob's notes");
            d.lookup("Notes")
                .fails_with(HolonErrorKind::MultipleLineageHeads);
            d.expect_saved();
        }
    })
}

pub fn a_restart_keeps_what_was_complete() -> Case {
    Dance::plan("a restart loses nothing that was Complete", |d| {
        d.agents(PAIR);
        // With bob away, only alice's own disk can have kept the commit.
        d.go_offline("bob");
        let ada = person(d, "Ada");
        let notes = book(d, "Notes").relate("AuthoredBy", [&ada]);
        d.commit();
        d.begin();
        book(d, "Draft");

        d.restart("alice");
        d.expect(&ada).related("AuthorOf", [&notes]);
        let sketch = book(d, "Sketch").relate("AuthoredBy", [&ada]);
        d.commit();
        d.expect("Draft").gone();
        d.expect_saved();

        d.go_online("bob");
        d.await_agreement();
        d.act_as("bob");
        d.expect(&ada).related("AuthorOf", [&notes, &sketch]);
        d.expect_saved();
    })
}

/// Writes a link with a tag that is no SmartLink's. Reading its source's links would fail on it.
pub fn forge_link(d: &Dance, holon: &PlannedHolon) -> holon_cases::concise::PlannedCall {
    let link = (
        LinkKind::SmartLink,
        holon.id(),
        holon.id(),
        MapBytes(vec![0]),
    );
    d.call(PROBES_ZOME, "probe_create_link", link)
}

pub fn an_honest_peer_refuses_a_forgery() -> Case {
    Dance::plan("an honest peer refuses what was never validated", |d| {
        d.agents(PAIR);
        d.without_self_validation("bob");
        let ada = person(d, "Ada");
        d.commit();
        forge_link(d, &ada).fails_saying("MAP-PVL-");
        d.await_agreement();
        d.expect_refusals(0);

        d.act_as("bob");
        forge_link(d, &ada);
        d.call(PROBES_ZOME, "probe_create_nodes", [MapBytes(vec![0])]);
        let notes = book(d, "Notes").relate("AuthoredBy", [&ada]);
        d.commit();
        d.await_agreement();

        d.act_as("alice");
        d.expect_refusals(2);
        d.expect(&ada).related("AuthorOf", [&notes]);
        d.expect_saved();
    })
}

/// The refusal blocks its author, so on a live network nothing that follows is sure to arrive.
pub fn an_honest_peer_refuses_a_last_forgery() -> Case {
    Dance::plan(
        "an honest peer refuses a forgery that nothing follows",
        |d| {
            d.agents(PAIR);
            d.without_self_validation("bob");
            let ada = person(d, "Ada");
            d.commit();
            d.await_agreement();
            d.expect_refusals(0);

            d.act_as("bob");
            forge_link(d, &ada);
            d.await_agreement();

            d.act_as("alice");
            d.expect_refusals(1);
            d.expect_saved();
        },
    )
}
