//! Measures what leases, calls and networks cost, each beside plain sweettest in the same run.
//!
//! `cargo run -p sweet-stage --example costs -- [PART]...`
//!
//! With no argument it runs every part that `main` lists.
//! Memory and descriptors are read from Linux's `/proc`.

use std::time::{Duration, Instant};

use sweet_stage::holochain::prelude::{ActionHash, AppBundleSource, DnaBundle, InstallAppPayload};
use sweet_stage::holochain::sweettest::{SweetConductorBatch, await_consistency_s};
use sweet_stage::{BoxError, Cast, Happ, Stage, Template, block_on};

type Result<T = ()> = std::result::Result<T, BoxError>;

type Part = (&'static str, fn() -> Result);

/// Two actions each, which makes a chain of 2,100.
const NOTES: usize = 1050;
/// Fewer, because a peer takes far longer to validate a chain than its author took to write it.
const NETWORK_NOTES: usize = 100;
const PATIENCE: Duration = Duration::from_secs(900);

fn main() -> Result {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let parts: [Part; 6] = [
        ("leases", leases),
        ("reinstall", reinstall),
        ("dedicated", dedicated),
        ("calls", calls),
        ("network", network),
        ("crowd", crowd),
    ];
    if let Some(unknown) = wanted.iter().find(|it| parts.iter().all(|p| p.0 != *it)) {
        return Err(format!("there is no part named {unknown:?}").into());
    }
    for (name, part) in parts {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            part()?;
        }
    }
    Ok(())
}

fn happ() -> Result<Happ> {
    let (manifest, wasms) = (notes_happ::DNA_MANIFEST, notes_happ::WASMS);
    Ok(Happ::from_dna_manifest(manifest, wasms)?)
}

fn texts(count: usize) -> Vec<String> {
    (0..count).map(|n| format!("note {n}")).collect()
}

fn with_notes(stage: Stage, count: usize) -> Result<Template<Vec<ActionHash>>> {
    let stage = stage.fingerprint(format!("{count} notes"));
    Ok(stage.set_up(|cast| Ok(cast.zome("notes").call("add_notes", texts(count))?))?)
}

fn a_few_calls(cast: &Cast) -> Result {
    let notes = cast.zome("notes");
    let note: ActionHash = notes.call("add_note", "mine")?;
    for _ in 0..3 {
        let text: Option<String> = notes.call("read_note", &note)?;
        text.ok_or("the note is missing")?;
    }
    Ok(())
}

fn leases() -> Result {
    let template = with_notes(Stage::new(happ()?), NOTES)?;
    for first in (1..300).step_by(50) {
        let label = format!("leases {first} to {}, four calls each", first + 49);
        measure(&label, 50, || a_few_calls(&*template.lease()?))?;
    }
    Ok(())
}

/// The reset that leases avoid, here without even restoring any data.
fn reinstall() -> Result {
    let happ = happ()?;
    let lease = Stage::new(happ.clone()).template()?.dedicated()?;
    let alice = lease.agent("alice")?;
    for _ in 0..2 {
        measure("  uninstall and install, four calls", 5, || {
            let (conductor, app) = (alice.conductor()?, alice.name().to_owned());
            let payload = InstallAppPayload {
                source: AppBundleSource::Bytes(happ.to_bytes().to_vec().into()),
                agent_key: Some(alice.key().clone()),
                installed_app_id: Some(app.clone()),
                network_seed: None,
                roles_settings: None,
                ignore_genesis_failure: false,
                restore_from_dht: false,
            };
            block_on(async move {
                conductor.clone().uninstall_app(&app, false).await?;
                conductor.clone().install_app_bundle(payload).await?;
                conductor.enable_app(app).await.map(drop)
            })?;
            lease.zome("notes").call_raw("init", Vec::new())?;
            a_few_calls(&lease)
        })?;
    }
    Ok(())
}

fn dedicated() -> Result {
    let template = with_notes(Stage::new(happ()?), NOTES)?;
    for _ in 0..2 {
        measure("dedicated, four calls", 5, || {
            a_few_calls(&*template.dedicated()?)
        })?;
    }
    Ok(())
}

fn calls() -> Result {
    let lease = with_notes(Stage::new(happ()?), NOTES)?.lease()?;
    let (alice, notes) = (lease.agent("alice")?, lease.zome("notes"));
    let note = &lease.output()[0];
    a_few_calls(&lease)?;
    measure("a read on 2,100 actions", 100, || {
        Ok(notes
            .call::<_, Option<String>>("read_note", note)
            .map(drop)?)
    })?;
    measure("  through the conductor's own entry point", 100, || {
        let (conductor, cell, note) = (alice.conductor()?, alice.cell_id("notes")?, note.clone());
        Ok(block_on(async move {
            let key = cell.agent_pubkey().clone();
            let call = conductor.easy_call_zome(&key, None, cell, "notes", "read_note", note);
            call.await.map(|_: Option<String>| ())
        })?)
    })?;
    measure("writing 100 actions", 10, || {
        let written = notes.call::<_, Vec<ActionHash>>("add_notes", texts(50));
        Ok(written.map(drop)?)
    })
}

fn exchange(template: &Template<impl Sized>) -> Result {
    let network = template.lease()?;
    let note: ActionHash = network.zome("notes").call("add_note", "hello")?;
    network.wait_until_agreed(PATIENCE)?;
    for agent in network.agents() {
        let text: Option<String> = agent.zome("notes").call("read_note", &note)?;
        text.ok_or("the note did not arrive")?;
    }
    network.discard();
    Ok(())
}

fn network() -> Result {
    let template = with_notes(
        Stage::new(happ()?).agents(["alice", "bob"]).networked(),
        NETWORK_NOTES,
    )?;
    measure("two agents, one exchange", 3, || exchange(&template))?;
    measure(
        "  SweetConductorBatch, set-up, await_consistency",
        1,
        || {
            let bundle = DnaBundle::unpack(happ()?.dna_bytes("notes")?)?;
            block_on(async move {
                let dna = bundle.to_dna_file().await?.0;
                let mut batch = SweetConductorBatch::standard(2).await;
                let ((alice,), (bob,)) = batch.setup_app("notes", [&dna]).await?.into_tuples();
                let notes = alice.zome("notes");
                let _: Vec<ActionHash> = batch[0]
                    .call(&notes, "add_notes", texts(NETWORK_NOTES))
                    .await;
                let note: ActionHash = batch[0].call(&notes, "add_note", "hello").await;
                await_consistency_s(PATIENCE, [&alice, &bob]).await?;
                let text: Option<String> =
                    batch[1].call(&bob.zome("notes"), "read_note", note).await;
                text.map(drop).ok_or("the note did not arrive".into())
            })
        },
    )
}

fn crowd() -> Result {
    let stage = Stage::new(happ()?).agents(["a", "b", "c", "d", "e"]);
    let template = stage.networked().template()?;
    measure("five agents, one exchange", 1, || exchange(&template))
}

fn measure(label: &str, rounds: u32, mut work: impl FnMut() -> Result) -> Result {
    let cpu_before = cpu_time();
    let mut times = Vec::new();
    for _ in 0..rounds {
        let started = Instant::now();
        work()?;
        times.push(started.elapsed());
    }
    times.sort();
    let (median, cpu) = (times[times.len() / 2], (cpu_time() - cpu_before) / rounds);
    let status = std::fs::read_to_string("/proc/self/status")?;
    let megabytes = |field| {
        let value = status.lines().find_map(|line| line.strip_prefix(field))?;
        Some(value.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
    };
    println!(
        "{label:<50} median {median:>8.1?}  cpu {cpu:>8.1?}  {} MB (peak {})  {} descriptors",
        megabytes("VmRSS:").ok_or("no VmRSS")?,
        megabytes("VmHWM:").ok_or("no VmHWM")?,
        std::fs::read_dir("/proc/self/fd")?.count(),
    );
    Ok(())
}

fn cpu_time() -> Duration {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: `time` is valid for writing.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
