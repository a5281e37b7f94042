//! `dance.yaml`: a package's Core, the folders that it depends on, and its coordinator zomes.

use std::path::{Path, PathBuf};

use dance_engine::case_file::manifest_in;
use dance_source::yaml::{Node, Reader};
use dance_source::{Diagnostic, yaml};

const FIELDS: [&str; 4] = ["version", "core", "depends_on", "coordinators"];

#[derive(Default)]
pub(super) struct Manifest {
    pub(super) core: Option<Mention>,
    pub(super) depends_on: Vec<Mention>,
    pub(super) coordinators: Vec<(String, Mention)>,
}

/// A path in a manifest, and the place where it is written.
pub(super) struct Mention {
    pub(super) path: PathBuf,
    place: Diagnostic,
}

impl Mention {
    fn read(reader: &Reader<'_>, node: &Node) -> Option<Self> {
        Some(Self {
            path: reader.path(node)?,
            place: reader.placed(node.place, Diagnostic::error("")),
        })
    }

    /// The error, if nothing is at the path.
    pub(super) fn absence(&self) -> Option<Diagnostic> {
        let message = format!("{}: no such file or folder", self.path.display());
        let help = "a path starts at the folder of the manifest";
        (!self.path.exists()).then(|| self.error(message).with_help(help))
    }

    pub(super) fn error(&self, message: String) -> Diagnostic {
        let mut error = self.place.clone();
        error.message = message;
        error
    }
}

impl Manifest {
    /// The manifest in a folder, if it has one.
    pub(super) fn find(folder: &Path) -> Result<Option<Self>, Vec<Diagnostic>> {
        manifest_in(folder)?
            .map(|path| yaml::read_file(&path, Self::read))
            .transpose()
    }

    fn read(reader: &Reader<'_>, root: &Node) -> Option<Self> {
        let fields = reader.versioned(root, &FIELDS)?;
        // The WASM is looked for only when a conductor is to run it, as it may not be built yet.
        let coordinator = |(name, path): &(Node, Node)| {
            let (name, wasm) = (reader.name(name), Mention::read(reader, path));
            Some((name?.to_owned(), wasm?))
        };
        let coordinators = fields.pairs("coordinators").iter();
        Some(Self {
            core: fields.get("core").and_then(|it| Mention::read(reader, it)),
            depends_on: fields
                .items("depends_on")
                .iter()
                .filter_map(|it| Mention::read(reader, it))
                .collect(),
            coordinators: coordinators.filter_map(coordinator).collect(),
        })
    }
}
