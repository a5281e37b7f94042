//! Finds a hApp's parts on disk, as `hc app pack --recursive` would.

use std::fs;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use happ_release::{MANIFESTS, MAX_UNPACKED_BYTES};
use holochain::prelude::{AppManifest, DnaBundle};

use super::bundle::{self, Unpacked};
use super::manifest::{
    files_of, pack_dna, parse_happ, parse_loosely, require_distinct, with_slashes,
};
use crate::error::{At, Result, StageError};

const MAX_MANIFEST_BYTES: u64 = 1 << 20;

pub(crate) enum Parts {
    Packed(Unpacked),
    LooseDna(DnaBundle),
    Loose(AppManifest, Vec<(String, DnaBundle)>),
}

/// Keeps the path of each file that it reads.
#[derive(Default)]
pub(crate) struct Project {
    pub files: Vec<PathBuf>,
    /// If this is set, the zomes' files are only listed here, and not read.
    pub wanted: Option<Vec<PathBuf>>,
}

impl Project {
    pub fn read(&mut self, path: &Path) -> Result<Parts> {
        if path.is_dir() {
            return self.read(&manifest_in(path)?);
        }
        let (origin, extension) = (&name_of(path), path.extension().unwrap_or_default());
        if !["yaml", "yml"]
            .iter()
            .any(|it| extension.eq_ignore_ascii_case(it))
        {
            return bundle::unpack(&self.bytes(path)?, origin).map(Parts::Packed);
        }
        let text = self.text(path)?;
        let outline = parse_loosely(&text, origin)?;
        let mut happ = outline["happ"]["path"].as_str().map(str::to_owned);
        happ.iter_mut().for_each(with_slashes);
        match (happ.as_deref(), outline.get("integrity")) {
            (Some(happ), _) if self.files.len() == 1 => {
                let parts = self.read(&source_of(path, happ, "happ.yaml"))?;
                if let Parts::Loose(manifest, _) = &parts {
                    let made = format!("{}.happ", manifest.app_name());
                    require_made(&made, &beside(path, happ), origin)?;
                }
                Ok(parts)
            }
            (_, Some(_)) => Ok(Parts::LooseDna(self.dna(path, &text)?)),
            (_, None) => self.happ(path, parse_happ(&text, origin)?),
        }
    }

    fn happ(&mut self, path: &Path, manifest: AppManifest) -> Result<Parts> {
        let (roles, origin) = (manifest.app_roles().into_iter(), &name_of(path));
        require_distinct(roles.filter_map(|it| it.dna.path), origin)?;
        let mut dnas = Vec::new();
        let files = files_of(&manifest);
        let source = |written: &str| source_of(path, written, "dna.yaml");
        for (name, written) in files.clone() {
            // One manifest is not the source of two DNAs, and nothing tells whose it is.
            let has_this_source = |it: &&(_, String)| source(&it.1) == source(&written);
            let is_shared = files.iter().filter(has_this_source).count() > 1;
            let file = if is_shared {
                beside(path, &written)
            } else {
                source(&written)
            };
            let dna = if file.ends_with("dna.yaml") {
                let text = self.text(&file)?;
                let dna = self.dna(&file, &text)?;
                self.as_packed(dna, &beside(path, &written), origin)?
            } else if file.exists() {
                bundle::unpack_dna(&self.bytes(&file)?, &name_of(&file))?
            } else {
                let reason = format!(
                    "{} is not there, and no dna.yaml of its own is beside it to pack it from",
                    file.display()
                );
                return Err(StageError::bundle(origin, reason));
            };
            dnas.push((name, dna));
        }
        Ok(Parts::Loose(manifest, dnas))
    }

    /// `dna` is packed from the `dna.yaml` beside `wanted`, which may be the bundle of another DNA.
    fn as_packed(&mut self, dna: DnaBundle, wanted: &Path, origin: &str) -> Result<DnaBundle> {
        let name = dna.manifest().0.name();
        let made = format!("{name}.dna");
        require_made(&made, wanted, origin)?;
        if wanted.ends_with(made) {
            return Ok(dna);
        }
        let packed = bundle::unpack_dna(&self.bytes(wanted)?, &name_of(wanted))?;
        Ok(if packed.manifest().0.name() == name {
            dna
        } else {
            packed
        })
    }

    /// That of the role which has this lone DNA, in the nearest `happ.yaml` that has such a role.
    pub fn clone_limit(&mut self, path: &Path, dna: &DnaBundle) -> Result<u32> {
        let file = if path.is_dir() {
            manifest_in(path)?
        } else {
            path.to_owned()
        };
        let file = fs::canonicalize(&file).at(&file)?;
        let made = format!("{}.dna", dna.manifest().0.name());
        let is_it = |named: PathBuf| {
            let folder = named.parent().and_then(|it| fs::canonicalize(it).ok());
            let has_its_name = named.ends_with(&made) || named.file_name() == file.file_name();
            has_its_name && folder.as_deref() == file.parent()
        };
        let folders = file.ancestors().skip(1);
        for path in folders.flat_map(|it| MANIFESTS[..2].iter().map(move |name| it.join(name))) {
            // One that cannot be read may be another project's.
            let text = Self::default().text(&path);
            let manifest = text.and_then(|it| parse_happ(&it, &name_of(&path)));
            let mut roles = manifest.iter().flat_map(|it| it.app_roles());
            if let Some(role) =
                roles.find(|it| it.dna.path.iter().any(|it| is_it(beside(&path, it))))
            {
                self.files.push(path.clone());
                return Ok(role.dna.clone_limit);
            }
        }
        Ok(0)
    }

    fn dna(&mut self, path: &Path, text: &str) -> Result<DnaBundle> {
        pack_dna(text, &name_of(path), |_, written| {
            let wasm = beside(path, written);
            if let Some(wanted) = &mut self.wanted {
                wanted.push(wasm);
                return Ok(Vec::new());
            } else if wasm.exists() {
                return self.bytes(&wasm);
            }
            let reason = format!(
                "{} is not built; run `cargo build --release --target wasm32-unknown-unknown` in \
                 the project, with the target folder that this path names",
                wasm.display()
            );
            Err(StageError::bundle(&name_of(path), reason))
        })
    }

    fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        let bytes = self.head(path, MAX_UNPACKED_BYTES)?;
        bytes.ok_or_else(|| bundle::too_large(&name_of(path)))
    }

    fn text(&mut self, path: &Path) -> Result<String> {
        let refuse = |reason| StageError::bundle(&name_of(path), reason);
        let bytes = self.head(path, MAX_MANIFEST_BYTES)?;
        let bytes = bytes.ok_or_else(|| refuse("it is past the limit of 1 MiB for a manifest"))?;
        let text = String::from_utf8(bytes)
            .ok()
            .filter(|it| !it.contains('\0'));
        text.ok_or_else(|| refuse("it is not text in UTF-8; save it with that encoding"))
    }

    /// None if the file is longer than `limit`.
    fn head(&mut self, path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
        self.files.push(path.to_owned());
        let (file, mut bytes) = (fs::File::open(path).at(path)?, Vec::new());
        file.take(limit + 1).read_to_end(&mut bytes).at(path)?;
        Ok((bytes.len() as u64 <= limit).then_some(bytes))
    }
}

/// `hc` names a bundle after its manifest's `name`, and then looks for the path as it is written.
fn require_made(made: &str, wanted: &Path, origin: &str) -> Result<()> {
    if wanted.ends_with(made) || wanted.is_file() {
        return Ok(());
    }
    let reason = format!(
        "{} is not there, and the manifest beside it packs to {made}, so Holochain cannot pack \
         this; name that file",
        wanted.display()
    );
    Err(StageError::bundle(origin, reason))
}

fn manifest_in(folder: &Path) -> Result<PathBuf> {
    let paths = MANIFESTS.map(|it| folder.join(it));
    let found = paths.into_iter().find(|it| it.exists());
    let reason = format!(
        "the folder has none of {}; name a manifest or a bundle",
        MANIFESTS.join(", ")
    );
    let source = std::io::Error::new(ErrorKind::NotFound, reason);
    found.ok_or(source).at(folder)
}

/// The manifest from which a bundle is packed, as the bundle may be stale; or else the bundle.
fn source_of(manifest: &Path, bundle: &str, own_manifest: &str) -> PathBuf {
    let bundle = beside(manifest, bundle);
    Some(bundle.with_file_name(own_manifest))
        .filter(|it| it.is_file())
        .unwrap_or(bundle)
}

fn beside(manifest: &Path, written: &str) -> PathBuf {
    manifest.parent().unwrap_or(manifest).join(written)
}

fn name_of(path: &Path) -> String {
    path.display().to_string()
}
