//! A hApp's entry types and link types, and what they are called.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use zome_lines::Source;

use super::definition::App;
use super::sources::{has_extension, sources_of, tidied};
use super::zome::Zome;
use crate::write_kind::WriteKind;

/// An entry type or a link type, as an action has it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TypeId {
    /// The role whose DNA has it.
    pub role: String,
    /// Among the role's integrity zomes.
    pub(crate) zome: u8,
    /// It is a link type, and not an entry type.
    pub is_link: bool,
    pub(crate) index: u8,
}

impl TypeId {
    /// The kind of action that makes a thing of this type.
    pub fn making(&self) -> WriteKind {
        if self.is_link {
            WriteKind::CreateLink
        } else {
            WriteKind::Create
        }
    }
}

impl App {
    /// Role by role and zome by zome.
    #[doc(hidden)]
    pub fn types(&self) -> Vec<(TypeId, &Zome)> {
        let mut types = Vec::new();
        for role in self.happ.roles() {
            for (zome, place) in self.integrity_zomes(role).zip(0..=u8::MAX) {
                let counts = [zome.entry_types().len(), zome.link_type_count()];
                for (count, is_link) in counts.into_iter().zip([false, true]) {
                    let id = |index| TypeId {
                        role: role.to_owned(),
                        zome: place,
                        is_link,
                        index,
                    };
                    types.extend((0..=u8::MAX).take(count).map(|it| (id(it), zome)));
                }
            }
        }
        types
    }

    /// A link type whose source is not at hand goes by its number.
    #[doc(hidden)]
    pub fn type_name(&self, id: &TypeId) -> String {
        let (zome, index) = (self.zome_of(id), id.index);
        let name = zome.and_then(|zome| match id.is_link {
            true => self.link_types(zome).get(usize::from(index))?.clone(),
            false => Some(zome.entry_types().get(usize::from(index))?.name.clone()),
        });
        name.unwrap_or_else(|| format!("#{index}"))
    }

    /// As in `entry Post` and `link AllPosts`.
    #[doc(hidden)]
    pub fn type_title(&self, id: &TypeId) -> String {
        let kind = if id.is_link { "link" } else { "entry" };
        format!("{kind} {}", self.type_name(id))
    }

    /// Its title, with its zome if another type has that title.
    #[doc(hidden)]
    pub fn unique_type_title(&self, id: &TypeId) -> String {
        let title = self.type_title(id);
        let is_shared = self
            .types()
            .iter()
            .any(|it| it.0 != *id && self.type_title(&it.0) == title);
        match self.zome_of(id).filter(|_| is_shared) {
            Some(zome) => format!("{title} of {}", self.catalog.zome_title(zome)),
            None => title,
        }
    }

    /// Whether it is an entry type whose entries stay with their authors.
    #[doc(hidden)]
    pub fn is_private(&self, id: &TypeId) -> bool {
        let types = self
            .zome_of(id)
            .filter(|_| !id.is_link)
            .map(Zome::entry_types);
        types.is_some_and(|all| all.get(usize::from(id.index)).is_some_and(|it| it.private))
    }

    /// The integrity zome that has the type.
    #[doc(hidden)]
    pub fn zome_of(&self, id: &TypeId) -> Option<&Zome> {
        self.integrity_zomes(&id.role).nth(id.zome.into())
    }

    /// Where the `validate` is that judges the type.
    pub(crate) fn line_of_validate(&self, id: &TypeId) -> Option<String> {
        self.zome_of(id)?.line_of("validate")
    }

    /// Each is named only if the zome's sources are found.
    pub(crate) fn link_types<'a>(&self, zome: &'a Zome) -> &'a [Option<String>] {
        zome.link_types.get_or_init(|| {
            let count = zome.link_type_count();
            match self.rust_of(zome).link_types(count) {
                Some(names) => names.iter().cloned().map(Some).collect(),
                None => vec![None; count],
            }
        })
    }

    /// The file from which the zome was read, if it is known.
    pub(crate) fn file_of(&self, zome: &Zome) -> Option<&PathBuf> {
        let wasm = &zome.code.wasm;
        let has_its_size =
            |it: &&PathBuf| it.metadata().is_ok_and(|it| it.len() == wasm.len() as u64);
        let mut alike = self.wasms.iter().filter(has_its_size);
        alike.find(|it| std::fs::read(it).is_ok_and(|bytes| *bytes == **wasm))
    }

    /// It has no files unless the zome's sources are found.
    pub(crate) fn rust_of<'a>(&self, zome: &'a Zome) -> &'a Source {
        let files = || self.file_of(zome).into_iter().flat_map(|it| sources_of(it));
        zome.rust.get_or_init(|| {
            Source::read(
                files()
                    .filter(|it| has_extension(it, "rs"))
                    .map(|it| tidied(&it)),
            )
        })
    }

    pub(crate) fn integrity_zomes(&self, role: &str) -> impl Iterator<Item = &Zome> {
        let zomes = self.catalog.zomes.iter().map(|it| &**it);
        zomes.filter(move |it| it.role == role && it.code.is_integrity)
    }
}
