//! A hApp's zomes and functions. What a function takes is learnt when it is first needed.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use dance_report::stored::HappFigures;
use dance_source::suggest;
use parking_lot::Mutex;
use sweet_stage::{Happ, RaisedAt, StageError, ZomeCode, exported_functions};
use zome_probe::{EntryType, Probe, Shape, Source};

use crate::value::{Value, pack};

/// What Holochain calls, and a client does not.
const CALLBACKS: [&str; 7] = [
    "init",
    "post_commit",
    "validate",
    "entry_defs",
    "genesis_self_check_1",
    "genesis_self_check_2",
    "recv_remote_signal",
];

/// The zomes of one build.
#[derive(Clone, Default)]
pub struct Catalog {
    /// Role by role, integrity zomes first.
    pub(crate) zomes: Vec<Arc<Zome>>,
}

/// One zome of one role.
pub struct Zome {
    /// The role's name.
    pub role: String,
    /// Its name and its WASM.
    pub code: ZomeCode,
    /// Sorted, with its callbacks.
    pub(crate) functions: Vec<String>,
    pub(super) link_types: OnceLock<Vec<Option<String>>>,
    pub(super) rust: OnceLock<zome_lines::Source>,
    learnt: Mutex<Learnt>,
}

#[derive(Default)]
struct Learnt {
    probe: Option<Result<Probe, String>>,
    inputs: HashMap<String, Arc<Shape>>,
    entry_types: Option<Vec<EntryType>>,
}

/// Why no one function was found.
pub enum Miss {
    Unknown(String),
    Ambiguous(String),
}

pub(crate) fn is_callback(function: &str) -> bool {
    CALLBACKS.contains(&function)
}

impl Catalog {
    pub(crate) fn of(happ: &Happ) -> Result<Self, StageError> {
        let mut catalog = Self::default();
        for role in happ.roles() {
            (happ.zomes(role)?.iter()).try_for_each(|code| catalog.add(role, code.clone()))?;
        }
        Ok(catalog)
    }

    /// One of the same name in the role gives way.
    pub(crate) fn add(&mut self, role: &str, code: ZomeCode) -> Result<(), StageError> {
        self.zomes
            .retain(|it| it.role != role || it.code.name != code.name);
        self.zomes.push(Arc::new(Zome {
            role: role.to_owned(),
            functions: exported_functions(&code.wasm)?,
            code,
            link_types: OnceLock::new(),
            rust: OnceLock::new(),
            learnt: Mutex::default(),
        }));
        Ok(())
    }

    /// The zome that has the function. An integrity zome counts only if it is named. `role` may be
    /// a clone's id.
    pub fn find(
        &self,
        function: &str,
        zome: Option<&str>,
        role: Option<&str>,
    ) -> Result<&Arc<Zome>, Miss> {
        let mut zomes = Vec::from_iter(&self.zomes);
        if let Some(role) = role.map(|it| self.base_role(it)) {
            require("role", role, zomes.iter().map(|it| &*it.role))?;
            zomes.retain(|it| it.role == role);
        }
        if let Some(zome) = zome {
            require("zome", zome, zomes.iter().map(|it| &*it.code.name))?;
        }
        zomes.retain(|it| zome.map_or(!it.code.is_integrity, |name| it.code.name == name));
        require(
            "function",
            function,
            zomes
                .iter()
                .flat_map(|it| &it.functions)
                .map(String::as_str),
        )?;
        zomes.retain(|it| it.functions.iter().any(|own| own == function));
        match zomes[..] {
            [zome] => Ok(zome),
            _ => {
                let places = zomes
                    .iter()
                    .map(|it| format!("`zome: {}` of `role: {}`", it.code.name, it.role));
                let places = Vec::from_iter(places).join(", and in ");
                Err(Miss::Ambiguous(format!(
                    "`{function}` is in {places}; say which is meant"
                )))
            }
        }
    }

    /// Whether it has a zome of this role and name with the same code.
    pub(crate) fn has(&self, zome: &Zome) -> bool {
        self.twin_of(zome).is_some()
    }

    pub(super) fn twin_of(&self, zome: &Zome) -> Option<&Arc<Zome>> {
        let is_alike = |it: &Zome| {
            (&it.role, &it.code.name) == (&zome.role, &zome.code.name)
                && it.code.wasm == zome.code.wasm
        };
        self.zomes
            .iter()
            .find(|it| std::ptr::eq(&***it, zome) || is_alike(it))
    }

    /// As in `src/posts.rs:12`.
    pub(crate) fn line_of(&self, zome: &str, function: &str) -> Option<String> {
        let mut zomes = self.zomes.iter().filter(|it| it.code.name == zome);
        zomes.find_map(|it| it.line_of(function))
    }

    /// Whether any zome has the name of this host function's import.
    pub fn imports(&self, host_function: &str) -> bool {
        let import = format!("__hc__{host_function}_");
        (self.zomes.iter())
            .any(|it| memchr::memmem::find(&it.code.wasm, import.as_bytes()).is_some())
    }

    /// Each function of a coordinator that a client calls.
    pub fn offered(&self) -> impl Iterator<Item = (&Arc<Zome>, &str)> {
        let zomes = self.zomes.iter().filter(|it| !it.code.is_integrity);
        zomes.flat_map(|zome| zome.offered().map(move |it| (zome, it)))
    }

    /// A function's name, with its zome if another has that name.
    pub fn title(&self, zome: &Zome, function: &str) -> String {
        match self.find(function, None, None) {
            Ok(_) => function.to_owned(),
            Err(_) => format!("{}/{function}", self.zome_title(zome)),
        }
    }

    /// A zome's name, with its role if another has that name.
    pub(crate) fn zome_title(&self, zome: &Zome) -> String {
        let (role, name) = (&zome.role, &zome.code.name);
        match self
            .zomes
            .iter()
            .any(|it| it.code.name == *name && it.role != *role)
        {
            true => format!("{role}/{name}"),
            false => name.clone(),
        }
    }

    /// How many roles, zomes and functions there are.
    pub fn figures(&self) -> HappFigures {
        HappFigures {
            roles: self
                .zomes
                .iter()
                .map(|it| &it.role)
                .collect::<HashSet<_>>()
                .len(),
            zomes: self.zomes.len(),
            functions: self.zomes.iter().map(|it| it.offered().count()).sum(),
            coverage: None,
            exploration: None,
            costs: None,
        }
    }

    /// `forum`, of the clone `forum.0`.
    pub(crate) fn base_role<'a>(&self, role: &'a str) -> &'a str {
        let clone = role
            .rsplit_once('.')
            .filter(|it| it.1.parse::<u32>().is_ok());
        clone
            .filter(|_| self.zomes.iter().all(|it| it.role != role))
            .map_or(role, |it| it.0)
    }

    pub(crate) fn require_role(&self, role: &str) -> Result<(), Miss> {
        require("role", role, self.zomes.iter().map(|it| &*it.role))
    }
}

fn require<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), Miss> {
    if known.clone().any(|it| it == name) {
        return Ok(());
    }
    Err(Miss::Unknown(match suggest(name, known) {
        Some(nearest) => format!("there is no {what} `{name}`; did you mean `{nearest}`?"),
        None => format!("there is no {what} `{name}`; `dance describe` lists them"),
    }))
}

impl Miss {
    pub(crate) fn into_message(self) -> String {
        let (Self::Unknown(message) | Self::Ambiguous(message)) = self;
        message
    }
}

impl Learnt {
    fn probe(&mut self, code: &ZomeCode) -> Result<&mut Probe, &mut String> {
        let load =
            || Probe::new(&code.wasm).map_err(|it| format!("the zome cannot be probed: {it}"));
        self.probe.get_or_insert_with(load).as_mut()
    }
}

impl Zome {
    /// The functions that a client calls.
    pub(crate) fn offered(&self) -> impl Iterator<Item = &str> {
        self.functions
            .iter()
            .map(String::as_str)
            .filter(|it| !is_callback(it))
    }

    /// The type of the function's input, learnt from the WASM when it is first asked for.
    pub fn input(&self, function: &str) -> Arc<Shape> {
        let mut learnt = self.learnt.lock();
        if let Some(known) = learnt.inputs.get(function) {
            return known.clone();
        }
        let shape = Arc::new(match learnt.probe(&self.code) {
            Ok(probe) => probe.input(function),
            Err(why) => Shape::Unknown { says: why.clone() },
        });
        learnt.inputs.insert(function.to_owned(), shape.clone());
        shape
    }

    /// Whether the function takes what Holochain's scheduler gives, and so is no client's to call.
    pub fn is_scheduled(&self, function: &str) -> bool {
        let Shape::Optional { of } = &*self.input(function) else {
            return false;
        };
        matches!(&**of, Shape::Enum { variants, .. } if variants.iter().map(|it| &*it.name).eq(["Persisted", "Ephemeral"]))
    }

    /// Why the function cannot decode this input, if it cannot.
    pub(crate) fn refusal(&self, function: &str, input: &Value) -> Option<String> {
        let mut learnt = self.learnt.lock();
        learnt
            .probe(&self.code)
            .ok()?
            .refusal(function, &pack(input))
            .ok()?
    }

    pub(crate) fn source(&self, function: &str) -> Option<Source> {
        self.learnt.lock().probe(&self.code).ok()?.source(function)
    }

    /// As in `src/posts.rs:12`.
    pub(crate) fn line_of(&self, function: &str) -> Option<String> {
        let source = self.source(function)?;
        Some(format!("{}:{}", source.file, source.line))
    }

    pub(crate) fn entry_types(&self) -> Vec<EntryType> {
        let mut learnt = self.learnt.lock();
        if learnt.entry_types.is_none() {
            learnt.entry_types = learnt.probe(&self.code).ok().map(Probe::entry_types);
        }
        learnt.entry_types.clone().unwrap_or_default()
    }

    pub(crate) fn link_type_count(&self) -> usize {
        self.learnt
            .lock()
            .probe(&self.code)
            .map_or(0, Probe::link_type_count)
    }

    /// An error names its module, and a function of that module names the file.
    pub(crate) fn place_of(&self, raised: &RaisedAt) -> String {
        let mut sources = self.functions.iter().filter_map(|it| self.source(it));
        match sources.find(|it| it.module == raised.module) {
            Some(source) => format!("{}:{}", source.file, raised.line),
            None => format!("line {} of {}", raised.line, raised.module),
        }
    }
}
