//! Under the feature `zomes`, puts the WASM of each zome in `OUT_DIR`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "zomes")]
    zomes::provide()?;
    Ok(())
}

#[cfg(feature = "zomes")]
mod zomes {
    use std::error::Error;
    use std::path::{Path, PathBuf};
    use std::{env, fs};

    use zome_builder::ZomeBuild;

    const ZOMES: [&str; 3] = ["holons_integrity", "holons", "holons_test_probes"];

    /// A checkout always builds from source. Only a package, which has none, uses `wasm`.
    pub fn provide() -> Result<(), Box<dyn Error>> {
        let manifest = Path::new("zomes/holons/Cargo.toml");
        if manifest.is_file() {
            ZOMES
                .into_iter()
                .fold(ZomeBuild::new(manifest), ZomeBuild::package)
                .build()?;
            return Ok(());
        }
        let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
        for file in ZOMES.map(|zome| format!("{zome}.wasm")) {
            let packaged = Path::new("wasm").join(&file);
            println!("cargo::rerun-if-changed={}", packaged.display());
            fs::copy(packaged, out_dir.join(&file)).map_err(|error| {
                format!("this package lacks wasm/{file} ({error}); make it with `npm run package`")
            })?;
        }
        Ok(())
    }
}
