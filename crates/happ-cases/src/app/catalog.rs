//! A hApp's zomes, and which of them has a function.

use std::collections::HashSet;
use std::sync::Arc;

use dance_report::stored::HappFigures;
use dance_source::suggest;
use sweet_stage::{Happ, StageError, ZomeCode};

use super::zome::Zome;

/// The zomes of one build.
#[derive(Clone, Default)]
pub struct Catalog {
    /// Role by role, integrity zomes first.
    pub(crate) zomes: Vec<Arc<Zome>>,
}

/// Why no one function was found.
pub enum Miss {
    Unknown(String),
    Ambiguous(String),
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
        self.zomes.push(Arc::new(Zome::new(role, code)?));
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
