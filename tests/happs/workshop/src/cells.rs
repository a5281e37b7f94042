//! What a cell knows of itself, its clones, and the ends of its chain.

use hdk::prelude::*;

// The hdk has no function for these.
#[link(wasm_import_module = "env")]
unsafe extern "C" {
    fn __hc__dna_info_1(place: usize, length: usize) -> DoubleUSize;
    fn __hc__capability_claims_1(place: usize, length: usize) -> DoubleUSize;
    fn __hc__capability_grants_1(place: usize, length: usize) -> DoubleUSize;
    fn __hc__capability_info_1(place: usize, length: usize) -> DoubleUSize;
}

#[hdk_extern]
fn about(_: ()) -> ExternResult<(AgentInfo, DnaInfo, DnaInfoV1, ZomeInfo, CallInfo)> {
    Ok((
        agent_info()?,
        dna_info()?,
        host_call(__hc__dna_info_1, ())?,
        zome_info()?,
        call_info()?,
    ))
}

#[hdk_extern]
fn init_properties(_: ()) -> ExternResult<Option<InitProperties>> {
    get_init_properties()
}

/// Holochain offers these three, and implements none.
#[hdk_extern]
fn capabilities(which: u8) -> ExternResult<()> {
    // Each has its own type, so that the compiler makes each a direct call.
    match which {
        0 => host_call(__hc__capability_claims_1, ()),
        1 => host_call(__hc__capability_grants_1, ()).map(drop::<u8>),
        _ => host_call(__hc__capability_info_1, ()).map(drop::<u16>),
    }
}

#[hdk_extern]
fn call_by_pointer(_: ()) -> ExternResult<DnaInfoV1> {
    let function: unsafe extern "C" fn(usize, usize) -> DoubleUSize = __hc__dna_info_1;
    host_call(std::hint::black_box(function), None::<()>)
}

#[hdk_extern]
fn make_clone(seed: String) -> ExternResult<ClonedCell> {
    // The hdk has this input only with a feature that would build Holochain again.
    #[derive(Debug, Serialize)]
    struct Wanted {
        cell_id: CellId,
        modifiers: DnaModifiersOpt<()>,
    }
    let wanted = Wanted {
        cell_id: CellId::new(dna_info()?.hash, agent_info()?.agent_initial_pubkey),
        modifiers: DnaModifiersOpt {
            network_seed: Some(seed),
            properties: None,
        },
    };
    host_call(__hc__create_clone_cell_1, wanted)
}

#[hdk_extern]
fn change_clone((id, change): (CloneId, String)) -> ExternResult<()> {
    let input = DisableCloneCellInput {
        clone_cell_id: CloneCellId::CloneId(id),
    };
    match &*change {
        "disable" => disable_clone_cell(input),
        "enable" => enable_clone_cell(input).map(drop),
        _ => delete_clone_cell(input),
    }
}

#[hdk_extern]
fn open(closed: ActionHash) -> ExternResult<ActionHash> {
    open_chain(MigrationTarget::Dna(dna_info()?.hash), closed)
}

#[hdk_extern]
fn close(_: ()) -> ExternResult<ActionHash> {
    close_chain(None)
}
