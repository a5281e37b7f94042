//! How fast a hApp is explored, and what that does to memory.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use dance_test::happ::{App, Exploration};
use dance_test::sweet_stage::{Happ, Stage};
use test_happs::forum_source;

use crate::sample::{median, status_mb};
use crate::table::print_table;
use crate::{Outcome, forum};

const LOOP_TIME: Duration = Duration::from_secs(20);
const PARTS: usize = 6;

/// The plain loop runs before and after, so that both meet the same machine.
pub(crate) fn measure(time: Duration) -> Outcome<()> {
    forum::build()?;
    let before = plain_loop()?;
    let (sizes, app) = (Arc::new(Mutex::new(Vec::new())), App::open(forum_source())?);
    let (noted, started) = (sizes.clone(), Instant::now());
    let note = move |_, _| {
        if let Ok(mut sizes) = noted.lock() {
            sizes.extend(status_mb("VmRSS:"));
        }
    };
    let report = Exploration::new(app).time(time).on_progress(note).run()?;
    if !report.has_passed() {
        return Err(report.to_string().into());
    }
    let rate = report.calls() as f64 / started.elapsed().as_secs_f64();
    let plain = (before + plain_loop()?) / 2.0;
    let sizes = sizes.lock().map_err(|it| it.to_string())?;
    let parts = sizes.chunks(sizes.len().div_ceil(PARTS).max(1));
    let parts = parts.map(median);
    let parts = Vec::from_iter(parts.map(|it| format!("{it:.0}")));
    print_table(
        &format!("Exploring the forum for {} s | Measured", time.as_secs()),
        &[
            format!("Baseline: calls a second in a plain loop | {plain:.1}"),
            format!(
                "Calls a second, with deliveries | {rate:.1}: {:.2} of that",
                rate / plain
            ),
            format!(
                "Resident MB, in each sixth of the run | {}",
                parts.join(", ")
            ),
        ],
    );
    Ok(())
}

/// Calls a second. One agent creates, lists and reads a post, on a new lease each time.
fn plain_loop() -> Outcome<f64> {
    let template = Stage::new(Happ::from_path(forum_source())?)
        .scripted()
        .template()?;
    forum::three_calls_by_hand(&template)?;
    let (started, mut calls) = (Instant::now(), 0.0);
    while started.elapsed() < LOOP_TIME {
        forum::three_calls_by_hand(&template)?;
        calls += 3.0;
    }
    Ok(calls / started.elapsed().as_secs_f64())
}
