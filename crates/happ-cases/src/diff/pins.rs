//! Holds each role to the DNA hash that `dance.yaml` pins.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;

use dance_source::Diagnostic;

use super::causes::causes;
use super::makeup::Makeup;
use super::rebuilt::listed;
use crate::app::{App, AppError, Pin};

/// A network seed may be a secret.
const ONLY_THE_OWNER: u32 = 0o700;

impl App {
    /// An error at each pin that the hApp does not keep.
    pub(crate) fn broken_pins(&self) -> Vec<Diagnostic> {
        let broken = self.pins.iter().filter_map(|pin| {
            let (message, help) = self
                .breach_of(pin)
                .unwrap_or_else(|it| Some((it.to_string(), None)))?;
            Some(Diagnostic {
                message,
                help,
                ..pin.place.clone()
            })
        });
        broken.collect()
    }

    /// A hash does not tell what it was made from. So that is kept in the cache while the pin holds.
    fn breach_of(&self, pin: &Pin) -> Result<Option<(String, Option<String>)>, AppError> {
        let (role, file) = (&pin.role, record_of(&pin.hash));
        let kept: Option<Makeup> = fs::read(&file)
            .ok()
            .and_then(|it| rmp_serde::from_slice(&it).ok());
        let hash = self.dna_hash(role)?;
        if hash == pin.hash {
            if kept.is_none()
                && let Ok(bytes) = rmp_serde::to_vec_named(&Makeup::of(self, role)?)
            {
                // Without it, a later failure only says less.
                let _ = file.parent().map(|it| {
                    DirBuilder::new()
                        .recursive(true)
                        .mode(ONLY_THE_OWNER)
                        .create(it)
                });
                let _ = fs::write(&file, bytes);
            }
            return Ok(None);
        }
        let makeup = Makeup::of(self, role)?;
        let why = match kept {
            Some(kept) => {
                let each = causes(&kept, &makeup)
                    .into_iter()
                    .map(|it| [vec![it.sentence], it.details].concat().join("; "));
                Vec::from_iter(each.map(|it| format!("That is because {it}."))).join(" ")
            }
            None => format!(
                "The pinned build has not been seen here, so the cause may be any of these: {}. `dance diff RELEASED .` says which.",
                ingredients(&makeup)
            ),
        };
        let message = format!(
            "the DNA hash of the role {role} has changed to {hash}, so users would be on a new, empty network"
        );
        Ok(Some((
            message,
            Some(format!(
                "{why} If you mean to start a new network, pin the new hash."
            )),
        )))
    }
}

fn record_of(hash: &str) -> PathBuf {
    let folder = sweet_stage::cache_folder().join("pinned");
    folder.join(format!("{}-{hash}", env!("CARGO_PKG_VERSION")))
}

fn ingredients(makeup: &Makeup) -> String {
    let builds = || makeup.zomes.iter().map(|it| &it.build);
    let mut parts = vec![format!(
        "the code of {}",
        listed(makeup.zomes.iter().map(|it| &it.name))
    )];
    parts.extend(
        builds()
            .find_map(|it| it.compiler.as_ref())
            .map(|it| format!("the compiler, now rustc {it}")),
    );
    parts.extend(
        builds()
            .find_map(|it| it.libraries.get("hdi"))
            .map(|it| format!("the libraries, now with hdi {}", listed(it))),
    );
    let mut folders = builds().flat_map(|it| &it.folders);
    parts.extend(
        folders
            .find(|it| it.starts_with('/'))
            .map(|it| format!("the paths built into the WASM, such as {it}")),
    );
    parts.push("the network seed, the properties or the order of the zomes".to_owned());
    parts.join("; ")
}
