//! A write that no coordinator makes, as a case has it.

use dance_source::suggest;

use crate::app::{App, TypeId};
use crate::pattern::is_the_type;
use crate::term::Term;
use crate::write_kind::WriteKind;

type Fields = &'static [&'static str];

/// Each kind that can be forged, with the fields that it needs, and those that it may have.
pub(crate) const KINDS: [(WriteKind, Fields, Fields); 5] = [
    (WriteKind::Create, &["type", "entry"], &["zome"]),
    (WriteKind::Update, &["of", "entry"], &[]),
    (WriteKind::Delete, &["of"], &[]),
    (
        WriteKind::CreateLink,
        &["type", "base", "target"],
        &["tag", "zome"],
    ),
    (WriteKind::DeleteLink, &["of"], &[]),
];

/// An action for an agent to sign, before its names have values.
#[derive(Clone, Debug)]
pub struct ForgedWrite {
    /// The agent that signs it.
    pub by: String,
    /// Which of the other fields it has depends on this.
    pub kind: WriteKind,
    /// A role's name, a clone's id, or a result that is a clone.
    pub role: Option<Term>,
    /// The integrity zome, if the type's name does not settle it.
    pub zome: Option<String>,
    /// The name of its entry type or link type.
    pub subject: Option<String>,
    /// Its entry.
    pub entry: Option<Term>,
    /// The action that it updates or deletes.
    pub of: Option<Term>,
    /// A hash, an agent, or the text of a path.
    pub base: Option<Term>,
    /// The same.
    pub target: Option<Term>,
    /// A text or bytes.
    pub tag: Option<Term>,
}

impl ForgedWrite {
    /// With none of its fields yet.
    pub fn new(by: impl Into<String>, kind: WriteKind) -> Self {
        Self {
            by: by.into(),
            kind,
            role: None,
            zome: None,
            subject: None,
            entry: None,
            of: None,
            base: None,
            target: None,
            tag: None,
        }
    }

    /// Every term that it has.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        [
            &self.role,
            &self.entry,
            &self.of,
            &self.base,
            &self.target,
            &self.tag,
        ]
        .into_iter()
        .flatten()
    }

    /// With another root for each name.
    #[must_use]
    pub fn renamed(&self, rename: &dyn Fn(&str) -> String) -> Self {
        let mut write = self.clone();
        let Self {
            role,
            entry,
            of,
            base,
            target,
            tag,
            ..
        } = &mut write;
        for term in [role, entry, of, base, target, tag].into_iter().flatten() {
            *term = term.renamed(rename);
        }
        write
    }

    /// The type that it names, if it names one. `role` is the value of its own.
    pub fn type_in(&self, app: &App, role: Option<&str>) -> Result<Option<TypeId>, String> {
        let role = role.map(|it| app.catalog.base_role(it));
        role.map(|it| app.catalog.require_role(it))
            .transpose()
            .map_err(|it| it.into_message())?;
        let Some(name) = &self.subject else {
            return Ok(None);
        };
        let is_link = self.kind == WriteKind::CreateLink;
        let mut types = app.types();
        types.retain(|(id, zome)| {
            id.is_link == is_link
                && role.is_none_or(|it| it == id.role)
                && self.zome.as_ref().is_none_or(|it| *it == zome.code.name)
        });
        let known = Vec::from_iter(types.iter().map(|it| app.type_name(&it.0)));
        types.retain(|it| is_the_type(name, &app.type_name(&it.0)));
        let what = if is_link { "link type" } else { "entry type" };
        match (&types[..], suggest(name, known.iter().map(String::as_str))) {
            ([(id, _)], _) => Ok(Some(id.clone())),
            ([], Some(nearest)) => Err(format!(
                "there is no {what} `{name}`; did you mean `{nearest}`?"
            )),
            ([], None) => Err(format!(
                "there is no {what} `{name}`; `dance describe` lists them"
            )),
            (all, _) => {
                let places = all
                    .iter()
                    .map(|(id, zome)| format!("`zome: {}` of `role: {}`", zome.code.name, id.role));
                let places = Vec::from_iter(places).join(", and in ");
                Err(format!(
                    "the {what} `{name}` is in {places}; say which is meant"
                ))
            }
        }
    }
}
