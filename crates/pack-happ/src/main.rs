//! Writes the holons hApp as an installable file: `pack-happ dist/holons.happ`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use holons_happ::{DNAS, HAPP_MANIFEST, WASMS};
use sweet_stage::{BoxError, Happ};

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let [file] = arguments.as_slice() else {
        eprintln!("usage: pack-happ FILE.happ");
        return ExitCode::from(2);
    };
    match write(file) {
        Ok(size) => {
            println!("wrote {} ({size} bytes)", file.display());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("cannot write {}: {error}", file.display());
            ExitCode::FAILURE
        }
    }
}

fn write(file: &Path) -> Result<usize, BoxError> {
    if file.extension().is_none_or(|extension| extension != "happ") {
        return Err("its name must end in .happ".into());
    }
    let happ = Happ::from_manifests(HAPP_MANIFEST, DNAS, WASMS)?;
    file.parent().map(fs::create_dir_all).transpose()?;
    let unfinished = file.with_extension("unfinished.happ");
    fs::write(&unfinished, happ.to_bytes())?;
    fs::rename(unfinished, file)?;
    Ok(happ.to_bytes().len())
}
