//! Networks of a hApp without holons.

use std::time::{Duration, Instant};

use dance_test::sweet_stage::holochain::prelude::ActionHash;
use dance_test::sweet_stage::{Happ, Stage, Template};
use serde::{Deserialize, Serialize};

use crate::Outcome;
use crate::sample::Sample;

/// The parts of a round. The reset runs after a lease, and the next lease waits for it.
pub(crate) const PARTS: [&str; 4] = ["Reset and lease", "Write", "Deliver", "Read"];
const PATIENCE: Duration = Duration::from_secs(900);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Wiring {
    Live,
    Scripted,
}

fn template(wiring: Wiring, agents: usize) -> Outcome<Template> {
    let happ = Happ::from_dna_manifest(notes_happ::DNA_MANIFEST, notes_happ::WASMS)?;
    let stage = Stage::new(happ).agents((0..agents).map(|it| format!("agent {it}")));
    let stage = match wiring {
        Wiring::Live => stage.networked(),
        Wiring::Scripted => stage.scripted(),
    };
    Ok(stage.template()?)
}

/// In each round the first `writers` agents write a note, all agree, and the last reads the notes.
pub(crate) fn rounds(
    wiring: Wiring,
    agents: usize,
    writers: usize,
    count: usize,
) -> Outcome<Sample> {
    let template = template(wiring, agents)?;
    let round = || -> Outcome<[Instant; 5]> {
        let began = Instant::now();
        let lease = template.lease()?;
        let (leased, all) = (Instant::now(), lease.agents());
        for agent in &all[..writers] {
            let notes = agent.zome("notes");
            notes.call::<_, ActionHash>("add_note", agent.name())?;
        }
        let written = Instant::now();
        lease.wait_until_agreed(PATIENCE)?;
        let agreed = Instant::now();
        let notes: Vec<String> = all[agents - 1].zome("notes").call("list_notes", ())?;
        if notes.len() != writers {
            return Err(format!("{writers} notes were written, but it reads {notes:?}").into());
        }
        drop(lease);
        Ok([began, leased, written, agreed, Instant::now()])
    };
    round()?;
    let mut sample = Sample::start()?;
    for _ in 0..count {
        let moments = round()?;
        sample.add(moments[4] - moments[0])?;
        let parts = moments.windows(2).map(|it| (it[1] - it[0]).as_secs_f64());
        sample.parts.push(parts.collect());
    }
    Ok(sample)
}

pub(crate) fn delivery(size: usize) -> Outcome<Sample> {
    let lease = template(Wiring::Scripted, 2)?.lease()?;
    let write = |texts: Vec<String>| lease.zome("notes").call("add_notes", texts);
    // The receiver loads its zome.
    let _: Vec<ActionHash> = write(vec!["first".into()])?;
    lease.deliver_all()?;
    write((0..size).map(|it| it.to_string()).collect())?;
    let (mut sample, began) = (Sample::start()?, Instant::now());
    let delivery = lease.deliver_all()?;
    sample.add(began.elapsed())?;
    match delivery.accepted().len() == 2 * size {
        true => Ok(sample),
        false => Err(delivery.to_string().into()),
    }
}
