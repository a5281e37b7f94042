//! Schema files, parsed once a process, and what is derived from them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use dance_report::CoreUsed;
use holons_client::{parse_content_set, read_import_files};
use holons_guest::MemoryStorage;
use holons_model::{ContentSet, LoadSet};
use parking_lot::Mutex;

use super::bundled::{core_for, is_bundled};
use super::{BootstrapError, Provisioned, SpaceConfig};
use crate::model::{Model, StatedOutcomes};

const KEPT_IN_MEMORY: usize = 8;

/// Where the files of a Core or a package come from.
#[derive(Clone)]
pub enum SchemaSource {
    /// A file or a folder, read anew each time.
    Path(PathBuf),
    /// Files that are already read.
    Files(Arc<ContentSet>),
    /// Whichever bundled Core the packages are written for.
    Bundled,
}

impl SchemaSource {
    /// The same source with its files read once.
    pub(crate) fn pinned(&self) -> Result<Self, BootstrapError> {
        Ok(match self {
            Self::Path(_) | Self::Files(_) => Self::Files(self.read()?),
            Self::Bundled => Self::Bundled,
        })
    }

    /// The files.
    pub fn read(&self) -> Result<Arc<ContentSet>, BootstrapError> {
        match self {
            Self::Path(path) => Ok(Arc::new(read_import_files(path)?)),
            Self::Files(files) => Ok(files.clone()),
            Self::Bundled => Ok(core_for([])),
        }
    }
}

/// How reports name the Core in `files`, which hold the records of `set`.
pub fn core_used(files: &Arc<ContentSet>, set: &LoadSet) -> CoreUsed {
    let records = || set.bundles.iter().flat_map(|it| &it.records);
    let mut edges = records().flat_map(|it| &it.relationships);
    let schema = edges.find(|it| it.name.as_str() == "ComponentOf");
    let schema = schema.and_then(|it| it.targets.first());
    let mut paths = files.files_to_load.iter().map(|it| Path::new(&it.filename));
    let mut folders = paths.next().into_iter().flat_map(Path::ancestors);
    let shared = folders.find(|folder| paths.clone().all(|it| it.starts_with(folder)));
    let shared = shared.filter(|it| *it != "").unwrap_or(Path::new("."));
    CoreUsed {
        name: schema.map_or("a Core", String::as_str).to_owned(),
        path: (!is_bundled(files)).then(|| shared.display().to_string()),
        holons: records().count(),
    }
}

/// One list of schemas: Core, if there is any, then the packages.
pub struct Prepared {
    pub(crate) files: Vec<Arc<ContentSet>>,
    pub records: Vec<LoadSet>,
    /// Whether the packages decided the Core.
    has_fitted_core: bool,
    model: OnceLock<Model>,
    pub(super) memory: OnceLock<Result<(MemoryStorage, Arc<Provisioned>), BootstrapError>>,
    #[cfg(feature = "conductor")]
    pub(super) fingerprint: OnceLock<Vec<u8>>,
}

impl Prepared {
    /// Reads the files anew, so that an edit is never missed, and reuses all else if they are unchanged.
    pub(super) fn of(config: &SpaceConfig) -> Result<Arc<Self>, BootstrapError> {
        static RECENT: Mutex<Vec<Arc<Prepared>>> = Mutex::new(Vec::new());
        let has_fitted_core = matches!(config.core, Some(SchemaSource::Bundled));
        let fitted = usize::from(has_fitted_core);
        let sources = config.core.iter().chain(&config.packages).skip(fitted);
        let mut files = sources
            .map(SchemaSource::read)
            .collect::<Result<Vec<_>, _>>()?;
        let mut recent = RECENT.lock();
        let is_known =
            |it: &Arc<Self>| it.has_fitted_core == has_fitted_core && it.files[fitted..] == files;
        let prepared = match recent.iter().position(is_known) {
            Some(index) => recent.remove(index),
            None => {
                let parsed = files.iter().map(|set| parse_content_set(set));
                let mut records = parsed.collect::<Result<Vec<_>, _>>()?;
                if has_fitted_core {
                    let core = core_for(&records);
                    records.insert(0, parse_content_set(&core)?);
                    files.insert(0, core);
                }
                Arc::new(Self {
                    records,
                    files,
                    has_fitted_core,
                    model: OnceLock::new(),
                    memory: OnceLock::new(),
                    #[cfg(feature = "conductor")]
                    fingerprint: OnceLock::new(),
                })
            }
        };
        recent.truncate(KEPT_IN_MEMORY - 1);
        recent.insert(0, prepared.clone());
        Ok(prepared)
    }

    /// The model of a provisioned space. Its versions are the space, then every record in order.
    pub fn model(&self) -> &Model {
        self.model.get_or_init(|| {
            let mut model = Model::default();
            for records in &self.records {
                model.stage_records(records);
                model.commit(&StatedOutcomes::default());
                model.mark_provisioned();
            }
            model
        })
    }

    pub(crate) fn core(&self) -> Option<CoreUsed> {
        Some(core_used(self.files.first()?, self.records.first()?))
    }

    /// How many holons Core has.
    pub fn core_size(&self) -> usize {
        self.records.first().map_or(0, |core| {
            core.bundles.iter().map(|it| it.records.len()).sum()
        })
    }
}
