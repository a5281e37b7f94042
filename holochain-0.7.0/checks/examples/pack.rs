//! Writes `granting.happ` and `plain.happ` into the folder that it is given.

fn main() -> Result<(), sweet_stage::BoxError> {
    let folder = std::path::PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder")?);
    for (file, grants) in [("granting.happ", true), ("plain.happ", false)] {
        std::fs::write(folder.join(file), checks_on_0_7_0::happ(grants)?.to_bytes())?;
    }
    Ok(())
}
