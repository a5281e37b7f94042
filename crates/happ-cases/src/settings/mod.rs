//! A hApp's `dance.yaml`: where the hApp is, and what its stages are given.

mod build;
mod fields;
mod pins;
mod rules;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(crate) use build::BuildSettings;
use dance_engine::case_file::{MANIFEST_NAMES, manifest_in};
use dance_source::yaml;
use dance_source::yaml::{Fields, Node, Reader, shown};
use fields::FIELDS;
use happ_paths::names_a_happ;
use sweet_stage::{Coordinator, Happ, key_of};

use crate::app::sources::is_bundle;
use crate::app::{App, AppError};
use crate::instant::read_instant;
use crate::settings::pins::read_pin;
use crate::settings::rules::read_rules;
use crate::term::Terms;
use crate::value::{Name, Names, Value, bytes_of, to_json};

/// Each level has a thread of its own, and a conductor has 512.
const DEEPEST_LIMIT: usize = 480;

impl App {
    /// Reads a `.happ`, `.dna` or `.webhapp`; a `happ.yaml` or `dna.yaml` whose WASM is built; a
    /// project's folder; or a `dance.yaml` that names one of those. A folder's `dance.yaml` counts.
    ///
    /// It builds nothing, and refuses a zome that is older than its sources.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, AppError> {
        let app = Self::open_even_if_stale(path.as_ref())?;
        let stale = app.stale_files().into_iter().next();
        stale.map_or(Ok(app), |it| Err(AppError::Stale(it)))
    }

    pub(crate) fn open_even_if_stale(path: &Path) -> Result<Self, AppError> {
        if MANIFEST_NAMES.iter().any(|name| path.ends_with(name)) {
            return Self::configured(None, Some(path));
        }
        let manifest = path.is_dir().then(|| manifest_in(path)).transpose();
        match manifest.map_err(AppError::Settings)?.flatten() {
            Some(manifest) if names_a_happ(&manifest) => Self::configured(None, Some(&manifest)),
            manifest => Self::configured(Some(path), manifest.as_deref()),
        }
    }

    /// The hApp at `happ`, or else the one that `manifest` names, with the settings of `manifest`.
    pub(crate) fn configured(
        happ: Option<&Path>,
        manifest: Option<&Path>,
    ) -> Result<Self, AppError> {
        let Some(manifest) = manifest else {
            return Self::new(Happ::from_path(happ.unwrap_or(Path::new(".")))?);
        };
        let read = yaml::read_file(manifest, |reader, root| {
            let fields = reader.versioned(root, FIELDS)?;
            let path = happ
                .map(Path::to_owned)
                .or_else(|| existing(reader, fields.need("happ")?))?;
            let app = Happ::from_path(path)
                .map_err(AppError::from)
                .and_then(Self::new);
            Some(app.map(|app| Settings { reader, app }.apply(&fields)))
        });
        let mut app = read.map_err(AppError::Settings)??;
        app.files.push(manifest.to_owned());
        Ok(app)
    }
}

/// A build that is compared with another, with no settings. A bundle stands for itself, whatever lies
/// beside it, and a project's zomes must not be older than their sources.
pub fn open_build(path: &Path) -> Result<App, AppError> {
    let path = happ_at(path)?;
    let app = App::configured(Some(&path), None)?;
    let stale = app.stale_files().into_iter().find(|_| !is_bundle(&path));
    stale.map_or(Ok(app), |it| Err(AppError::Stale(it)))
}

/// Where the hApp at `path` is: there, unless that is a `dance.yaml`, or a folder whose own names one.
pub(crate) fn happ_at(path: &Path) -> Result<PathBuf, AppError> {
    let manifest = match MANIFEST_NAMES.iter().any(|name| path.ends_with(name)) {
        true => Some(path.to_owned()),
        false => manifest_in(path)
            .map_err(AppError::Settings)?
            .filter(|it| names_a_happ(it)),
    };
    let named = |reader: &Reader<'_>, root: &Node| {
        existing(reader, reader.versioned(root, FIELDS)?.need("happ")?)
    };
    manifest.map_or(Ok(path.to_owned()), |it| {
        yaml::read_file(&it, named).map_err(AppError::Settings)
    })
}

fn existing(reader: &Reader<'_>, node: &Node) -> Option<PathBuf> {
    let path = reader.path(node)?;
    let message = format!("{}: no such file or folder", path.display());
    (path.exists().then_some(path))
        .or_else(|| reader.advise(node, message, "a path starts at the folder of the manifest"))
}

struct Settings<'a> {
    reader: &'a Reader<'a>,
    app: App,
}

impl Settings<'_> {
    fn apply(mut self, fields: &Fields<'_>) -> App {
        let reader = self.reader;
        for (role, hash) in fields.pairs("dna_hashes") {
            let pin = self
                .role(role)
                .and_then(|role| read_pin(reader, role, hash));
            self.app.pins.extend(pin);
        }
        for (role, properties) in fields.pairs("properties") {
            if let Some((role, value)) = self.of_role(role, properties) {
                self.app = self.app.properties(role, to_json(&value));
            }
        }
        for (agent, node, role, value) in self.by_agent(fields.pairs("membrane_proofs")) {
            let help = "for a value that the zome decodes, write `{$packed: VALUE}`";
            if let Some(bytes) = bytes_of(&value)
                .or_else(|| reader.advise(node, "a membrane proof is text or bytes", help))
            {
                self.app = self.app.membrane_proof(agent, role, bytes);
            }
        }
        for (agent, _, role, value) in self.by_agent(fields.pairs("init_properties")) {
            self.app = self.app.init_properties(agent, role, to_json(&value));
        }
        for agent in fields
            .items("without_arc")
            .iter()
            .filter_map(|it| reader.name(it))
        {
            self.app = self.app.without_arc(agent);
        }
        for (name, node) in fields.pairs("coordinators") {
            self.coordinator(name, node);
        }
        self.app.starts_at = fields
            .get("starts_at")
            .and_then(|it| read_instant(reader, it));
        self.app.seed = fields
            .get("seed")
            .and_then(|it| reader.count(it))
            .unwrap_or(0);
        fields.get("limits").map(|it| self.limits(it));
        let unstable = fields.get("unstable_features");
        self.app.has_unstable_features = unstable.and_then(|it| reader.boolean(it)) == Some(true);
        read_rules(reader, fields, &mut self.app);
        self.app
    }

    fn limits(&mut self, node: &Node) -> Option<()> {
        let (reader, limits) = (self.reader, &mut self.app.limits);
        let fields = reader.fields(node, &["call_depth", "memory_mib"])?;
        for (name, limit, most) in [
            ("call_depth", &mut limits.call_depth, DEEPEST_LIMIT),
            ("memory_mib", &mut limits.memory_mib, 1 << 20),
        ] {
            match fields
                .get(name)
                .and_then(|it| Some((it, reader.count(it)?)))
            {
                Some((_, number)) if (1..=most).contains(&number) => *limit = number,
                Some((node, _)) => reader.error(node, format!("`{name}` is from 1 to {most}")),
                None => {}
            }
        }
        Some(())
    }

    fn by_agent<'n>(
        &mut self,
        agents: &'n [(Node, Node)],
    ) -> Vec<(String, &'n Node, String, Value)> {
        let mut all = Vec::new();
        for (agent, roles) in agents {
            let agent = self.reader.name(agent).unwrap_or_default();
            for (role, node) in self.reader.pairs(roles) {
                all.extend(
                    self.of_role(role, node)
                        .map(|(role, value)| (agent.to_owned(), node, role, value)),
                );
            }
        }
        all
    }

    fn role<'n>(&self, node: &'n Node) -> Option<&'n str> {
        let (reader, roles) = (self.reader, self.app.happ.roles());
        let name = reader.name(node)?;
        if !roles.contains(&name) {
            let help = format!("this goes under the name of a role: {}", roles.join(", "));
            return reader.advise(node, format!("the hApp has no role {}", shown(name)), help);
        }
        Some(name)
    }

    /// Any `$name` here is an agent, since a name alone gives a key.
    fn of_role(&mut self, role: &Node, node: &Node) -> Option<(String, Value)> {
        let (reader, name) = (self.reader, self.role(role)?);
        let agents = RefCell::new(BTreeSet::new());
        let check =
            &|_: &Node, name: &Name| Some(_ = agents.borrow_mut().insert(name.root.clone()));
        let terms = Terms { reader, check };
        let (term, mut names) = (terms.read(node)?, Names::default());
        for agent in agents.take() {
            let key = key_of(&agent)
                .map_err(|why| reader.error(node, why.to_string()))
                .ok()?;
            names.bind(&agent, key.get_raw_39().into());
            self.app.mentioned.insert(agent);
        }
        Some((name.to_owned(), terms.sound(term.value(&names))??))
    }

    /// By default it is in the first role, and may use the types of all its integrity zomes.
    fn coordinator(&mut self, name: &Node, node: &Node) -> Option<()> {
        let reader = self.reader;
        let fields = match node.text() {
            Some(_) => Fields::none(reader, node),
            None => reader.fields(node, &["path", "role", "depends_on"])?,
        };
        let path = reader.path(if node.text().is_some() {
            node
        } else {
            fields.need("path")?
        })?;
        let wasm = std::fs::read(&path).map_err(|why| format!("{}: {why}", path.display()));
        let wasm = wasm
            .map_err(|why| {
                reader.advise::<()>(
                    node,
                    why,
                    "build the zome; a path starts at the folder of the manifest",
                )
            })
            .ok()?;
        let role = fields
            .text("role")
            .unwrap_or_else(|| self.app.happ.roles()[0].to_owned());
        let integrity = self
            .app
            .catalog
            .zomes
            .iter()
            .filter(|it| it.role == role && it.code.is_integrity);
        let dependencies: Vec<&str> = match fields.get("depends_on") {
            Some(listed) => listed
                .items()
                .iter()
                .filter_map(|it| reader.name(it))
                .collect(),
            None => integrity.map(|it| &*it.code.name).collect(),
        };
        let coordinator = Coordinator::new(reader.name(name)?, wasm).in_role(&role);
        let added = self.app.clone().coordinator(
            dependencies
                .into_iter()
                .fold(coordinator, Coordinator::depends_on),
        );
        self.app = added
            .map_err(|why| reader.error(node, why.to_string()))
            .ok()?;
        self.app.files.push(path.clone());
        self.app.wasms.push(path);
        Some(())
    }
}
