//! Writes the notes hApp to the file named, for `dance serve --happ`.

use std::path::PathBuf;

use sweet_stage::{BoxError, Happ};

fn main() -> Result<(), BoxError> {
    let file: PathBuf = std::env::args_os()
        .nth(1)
        .ok_or("name the .happ file to write")?
        .into();
    let happ = Happ::from_dna_manifest(notes_happ::DNA_MANIFEST, notes_happ::WASMS)?;
    file.parent().map(std::fs::create_dir_all).transpose()?;
    Ok(std::fs::write(file, happ.to_bytes())?)
}
