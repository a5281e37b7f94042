//! Names every public path of that release, calls each function with the types that it took, and
//! takes each struct and enum apart. The test is that it compiles.
//!
//! The lists were made from rustdoc's JSON of that commit. They serve the compiler, not a reader.
#![allow(unused, clippy::all, reason = "it is only compiled")]

use dance_test::{holons_client, holons_core, holons_guest, holons_model};

/// Gives an item a scope of its own.
macro_rules! check {
    ($item:item) => {
        const _: () = { $item };
    };
}

macro_rules! implements {
    ($type:ty: $($bound:path),*) => {
        check! { fn f() where $($type: $bound),* {} }
    };
}

include!("interface/dance_test.in");
include!("interface/holons_client.in");
include!("interface/holons_core.in");
include!("interface/holons_guest.in");
include!("interface/holons_happ.in");
include!("interface/holons_model.in");
include!("interface/sweet_stage.in");
include!("interface/zome_builder.in");
