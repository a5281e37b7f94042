//! The hApps that scenarios have installed, each read once for as long as its files stay the same.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use happ_cases::{App, project};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use sweet_stage::Happ;
use sweet_stage::holochain::prelude::AppBundleSource;

use crate::error::{Error, Result};

const HAPPS_KEPT: usize = 8;
/// Looking through a project's sources takes longer than a scenario.
const FRESH_FOR: Duration = Duration::from_secs(2);

/// The last one used comes last.
#[derive(Default)]
pub struct Happs(Mutex<VecDeque<Known>>);

/// A hApp, with what would take milliseconds to learn at each install.
pub struct ServedApp {
    pub app: App,
    pub warnings: Vec<String>,
    pub reads_receipts: bool,
}

struct Known {
    origin: Origin,
    served: Arc<ServedApp>,
    stamps: Vec<Option<(u64, SystemTime)>>,
    found_fresh: Option<Instant>,
}

#[derive(PartialEq)]
enum Origin {
    Path(PathBuf),
    Digest([u8; 32]),
}

impl Happs {
    /// It blocks. A hApp that is older than its sources is an error, as it is for a case.
    pub fn open(&self, source: &AppBundleSource) -> Result<Arc<ServedApp>> {
        let origin = match source {
            AppBundleSource::Path(path) => Origin::Path(path.clone()),
            AppBundleSource::Bytes(bytes) => Origin::Digest(Sha256::digest(bytes).into()),
        };
        let mut all = self.0.lock();
        let found = all
            .iter()
            .position(|it| it.origin == origin)
            .and_then(|it| all.remove(it));
        let mut known = match found.filter(|it| it.stamps == stamps_of(&it.served.app)) {
            Some(known) => known,
            None => Known::read(origin, source)?,
        };
        if known.found_fresh.is_none_or(|it| it.elapsed() > FRESH_FOR) {
            if let Some(stale) = known.served.app.stale_files().first() {
                let cure = stale.cure();
                return Err(Error::Invalid(format!(
                    "{stale}, so the tests would judge old code; {cure}"
                )));
            }
            known.found_fresh = Some(Instant::now());
        }
        let served = known.served.clone();
        all.push_back(known);
        if all.len() > HAPPS_KEPT {
            all.pop_front();
        }
        Ok(served)
    }
}

impl Known {
    fn read(origin: Origin, source: &AppBundleSource) -> Result<Self> {
        let app = match source {
            AppBundleSource::Path(path) => project::open(Some(path), None)?,
            AppBundleSource::Bytes(bytes) => App::new(Happ::from_bytes(bytes)?)?,
        };
        Ok(Self {
            origin,
            stamps: stamps_of(&app),
            served: Arc::new(ServedApp {
                warnings: app
                    .build_warnings()
                    .iter()
                    .map(ToString::to_string)
                    .collect(),
                reads_receipts: app.catalog.imports("get_validation_receipts"),
                app,
            }),
            found_fresh: None,
        })
    }
}

fn stamps_of(app: &App) -> Vec<Option<(u64, SystemTime)>> {
    let stamp = |file: &PathBuf| {
        let facts = file.metadata().ok()?;
        Some((facts.len(), facts.modified().ok()?))
    };
    project::read_files(app).iter().map(stamp).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_happ_is_read_again_only_when_one_of_its_files_has_changed() {
        let (folder, happs) = (tempfile::tempdir().unwrap(), Happs::default());
        test_happs::lay_out_workshop(folder.path(), "").unwrap();
        let open = || happs.open(&AppBundleSource::Path(folder.path().join("happ.yaml")));
        let first = open().unwrap();
        assert!(Arc::ptr_eq(&first, &open().unwrap()));

        let (zome, empty_section) = (folder.path().join("workshop.wasm"), [0, 1, 0]);
        let rebuilt = [&std::fs::read(&zome).unwrap()[..], &empty_section].concat();
        std::fs::write(&zome, &rebuilt).unwrap();
        assert_eq!(
            open().unwrap().app.happ.zomes("workshop").unwrap()[1]
                .wasm
                .len(),
            rebuilt.len()
        );

        std::fs::remove_file(zome).unwrap();
        assert!(open().is_err());
    }
}
