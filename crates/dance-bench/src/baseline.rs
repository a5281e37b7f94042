//! What a test costs without dance-test: a new `SweetConductor`, an install and a Core load.
//! It runs on the same build and the same zomes.

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use dance_test::prelude::*;
use dance_test::sweet_stage::holochain::prelude::{DnaBundle, DnaFile, DnaModifiersOpt};
use dance_test::sweet_stage::holochain::sweettest::{
    SweetCell, SweetConductor, SweetConductorBatch, SweetConductorHandle, await_consistency_s,
};
use holon_cases::space::production_happ;
use holons_client::{
    CommitOutcome, DanceTransport, LoadOutcome, TrustChannel, client_space_manager,
    parse_content_set,
};
use holons_core::HolonSpaceManager;
use holons_model::{DanceRequestEnvelope, DanceResponseEnvelope};
use tokio::runtime::Runtime;

use crate::Outcome;

const AGREEMENT_LIMIT_SECONDS: u64 = 900;

pub(crate) static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Runtime::new().expect("a runtime starts"));

pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> T {
    RUNTIME.block_on(Box::pin(work))
}

struct SweetTransport(SweetConductorHandle, SweetCell);

impl DanceTransport for SweetTransport {
    fn send(&self, envelope: DanceRequestEnvelope) -> Result<DanceResponseEnvelope, HolonError> {
        let zome = self.1.zome(holons_happ::COORDINATOR_ZOME);
        block_on(self.0.call_fallible(&zome, "dance_adapter", envelope))
            .map_err(|error| HolonError::ConductorError(error.to_string()))
    }
}

fn client(conductor: &SweetConductor, cell: &SweetCell) -> Arc<HolonSpaceManager> {
    let transport = SweetTransport(conductor.raw_handle().into(), cell.clone());
    client_space_manager(Some(Arc::new(TrustChannel::new(Arc::new(transport)))), None)
}

fn dna() -> Outcome<DnaFile> {
    let bundle = DnaBundle::unpack(production_happ().dna_bytes(holons_happ::ROLE)?)?;
    Ok(block_on(bundle.into_dna_file(DnaModifiersOpt::none()))?.0)
}

/// Loads Core, and gives the number of its holons.
fn load_core(client: &Arc<HolonSpaceManager>, core: Option<&Path>) -> Outcome<usize> {
    let bundled = holons_happ::older_core_schema_files()
        .iter()
        .map(|(name, text)| FileData {
            filename: (*name).to_owned(),
            raw_contents: (*text).to_owned(),
        });
    let files = match core {
        Some(folder) => read_import_files(folder)?,
        None => ContentSet {
            files_to_load: bundled.collect(),
        },
    };
    let outcome = LoadOutcome::read(
        &client
            .open_transaction()
            .load_holons(parse_content_set(&files)?)?,
    )?;
    ensure(
        outcome.status == ExpectedLoadStatus::Complete,
        "Core did not load",
    )?;
    Ok(outcome.committed.try_into()?)
}

fn save_notes(client: &Arc<HolonSpaceManager>) -> Outcome<()> {
    let context = client.open_transaction();
    let mut notes = context.mutation().new_holon(Some("Notes".into()))?;
    notes.with_property_value("Title", "Notes")?;
    context.mutation().stage_new_holon(notes)?;
    ensure(
        CommitOutcome::read(&context.commit()?)?.status == ExpectedCommitStatus::Complete,
        "the commit failed",
    )
}

fn read_notes(client: &Arc<HolonSpaceManager>) -> Outcome<()> {
    let notes = client
        .open_transaction()
        .lookup()
        .get_saved_holon_by_key(&"Notes".into())?;
    ensure(
        notes.property_value("Title")? == Some("Notes".to_base_value()),
        "the holon reads back wrong",
    )
}

fn ensure(holds: bool, complaint: &str) -> Outcome<()> {
    holds.then_some(()).ok_or_else(|| complaint.into())
}

pub(crate) fn one_agent(core: Option<&Path>) -> Outcome<Duration> {
    let _context = RUNTIME.enter();
    let started = Instant::now();
    let dna = dna()?;
    let mut conductor = block_on(SweetConductor::standard());
    let app = block_on(conductor.setup_app("holons", [&dna]))?;
    let client = client(&conductor, &app.cells()[0]);
    let core_size = load_core(&client, core)?;
    save_notes(&client)?;
    ensure(
        client.open_transaction().lookup().get_all_holons()?.len() == core_size + 2,
        "the count is wrong",
    )?;
    read_notes(&client)?;
    let elapsed = started.elapsed();
    block_on(conductor.shutdown());
    Ok(elapsed)
}

pub(crate) fn two_agents(core: Option<&Path>) -> Outcome<Duration> {
    let _context = RUNTIME.enter();
    let started = Instant::now();
    let dna = dna()?;
    let mut conductors = block_on(SweetConductorBatch::standard(2));
    let cells = block_on(conductors.setup_app("holons", [&dna]))?.cells_flattened();
    block_on(conductors.exchange_peer_info());
    let (alice, bob) = (
        client(&conductors[0], &cells[0]),
        client(&conductors[1], &cells[1]),
    );
    load_core(&alice, core)?;
    save_notes(&alice)?;
    block_on(await_consistency_s(AGREEMENT_LIMIT_SECONDS, &cells))?;
    read_notes(&bob)?;
    let elapsed = started.elapsed();
    for mut conductor in conductors.into_inner() {
        block_on(conductor.shutdown());
    }
    Ok(elapsed)
}
