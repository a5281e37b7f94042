//! Writes the built zomes to this crate's `wasm` folder, for `cargo package` to carry.

use std::path::Path;
use std::{fs, io};

use holons_happ::{PROBES_WASM, PROBES_ZOME, WASMS};

fn main() -> io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("wasm");
    fs::create_dir_all(&folder)?;
    for (file, wasm) in WASMS {
        fs::write(folder.join(file), wasm)?;
    }
    fs::write(folder.join(format!("{PROBES_ZOME}.wasm")), PROBES_WASM)
}
