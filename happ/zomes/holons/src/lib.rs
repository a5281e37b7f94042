//! The coordinator zome of the holons hApp: the guest, over the cell that it runs in.

use hdk::prelude::*;
use holons_guest::call_zome_function;
use zome_storage::{CellStorage, guest_error};

/// Exports functions that hand their input to the guest undecoded. `#[hdk_extern]` would decode it
/// with no limit on nesting, and answer bad input by sending all of it back.
macro_rules! export {
    ($($function:ident),* $(,)?) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $function(input: usize, length: usize) -> DoubleUSize {
            call(stringify!($function), input, length)
        }
    )*};
}

export![
    dance,
    dance_adapter,
    get_all_holon_nodes,
    holon_storage_get,
    holon_storage_get_many,
    holon_storage_persist,
    smartlink_delete,
    smartlink_expand,
    smartlink_expand_all,
    smartlink_expand_by_key,
    smartlink_put,
];

fn call(function: &str, input: usize, length: usize) -> DoubleUSize {
    let input: ExternIO = match host_args(input, length) {
        Ok(input) => input,
        Err(error) => return error,
    };
    match call_zome_function(&CellStorage, function, &input.0) {
        Ok(output) => return_ptr(ExternIO(output)),
        Err(error) => return_err_ptr(guest_error(error)),
    }
}
