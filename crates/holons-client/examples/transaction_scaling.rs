//! Prints how the cost of each client-side operation grows with ten times the holons.
//!
//! Run it with `cargo run -p holons-client --example transaction_scaling`.

use std::time::{Duration, Instant};

use holons_client::client_space_manager;
use holons_core::{StagedReference, WritableHolon};
use holons_model::HolonError;

const SMALL: usize = 1000;
const ROUNDS: usize = 9;
const PHASES: [&str; 6] = ["stage", "look up", "add", "re-add", "remove", "abandon"];

fn main() -> Result<(), HolonError> {
    let mut best = [[Duration::MAX; PHASES.len()]; 2];
    for _ in 0..ROUNDS {
        for (best, size) in best.iter_mut().zip([SMALL, SMALL * 10]) {
            for (best, time) in best.iter_mut().zip(measure(size)?) {
                *best = time.min(*best);
            }
        }
    }
    println!("{:8} {SMALL:>10} {:>10} ratio", "holons", SMALL * 10);
    for (index, phase) in PHASES.iter().enumerate() {
        let (small, large) = (best[0][index], best[1][index]);
        let ratio = large.div_duration_f64(small);
        println!("{phase:8} {small:>10.1?} {large:>10.1?} {ratio:5.1}");
    }
    Ok(())
}

/// Times each phase on `size` holons, which join and leave one relationship one at a time.
fn measure(size: usize) -> Result<Vec<Duration>, HolonError> {
    let context = client_space_manager(None, None).open_transaction();
    let (mutation, lookup) = (context.mutation(), context.lookup());
    let stage = |key: &str| mutation.stage_new_holon(mutation.new_holon(Some(key.into()))?);
    let (mut hub, mut kind, mut holds) = (stage("hub")?, stage("Hub")?, stage("Holds")?);
    holds.with_property_value("TypeName", "Holds")?;
    kind.add_related_holons("InstanceRelationships", vec![holds.into()])?;
    hub.with_descriptor(kind)?;

    let mut times = Vec::new();
    let mut time = |step: &mut dyn FnMut(usize) -> Result<(), HolonError>| {
        let start = Instant::now();
        (0..size).try_for_each(step)?;
        times.push(start.elapsed());
        Ok::<_, HolonError>(())
    };
    let mut holons: Vec<StagedReference> = Vec::new();
    time(&mut |n| stage(&n.to_string()).map(|holon| holons.push(holon)))?;
    time(&mut |n| {
        lookup
            .get_staged_holon_by_base_key(&n.to_string().into())
            .map(drop)
    })?;
    let one = |n: usize| vec![(&holons[n]).into()];
    time(&mut |n| hub.add_related_holons("Holds", one(n)).map(drop))?;
    time(&mut |n| hub.add_related_holons("Holds", one(n)).map(drop))?;
    time(&mut |n| hub.remove_related_holons("Holds", one(n)).map(drop))?;
    hub.add_related_holons("Holds", holons.iter().map(Into::into).collect())?;
    time(&mut |n| holons[n].abandon_staged_changes())?;
    Ok(times)
}
