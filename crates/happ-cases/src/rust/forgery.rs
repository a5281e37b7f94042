//! A write that an agent is about to forge.

use std::rc::Rc;

use serde::Serialize;
use sweet_stage::holochain::prelude::ActionHash;

use super::shared::SharedCase;
use crate::forgery::ForgedWrite;
use crate::steps::Forge;
use crate::term::Term;
use crate::write_kind::WriteKind;

/// What [`Agent::forge`](crate::Agent::forge) describes: first the action, and then what peers make of it.
#[must_use = "nothing happens until `accepted`, `rejected` or `is_rejected`"]
pub struct Forgery {
    case: Rc<SharedCase>,
    write: ForgedWrite,
}

impl Forgery {
    pub(super) fn new(case: Rc<SharedCase>, write: ForgedWrite) -> Self {
        Self { case, write }
    }

    /// A new entry of this type.
    #[track_caller]
    pub fn create(mut self, entry_type: &str, entry: impl Serialize) -> Self {
        (self.write.kind, self.write.subject) = (WriteKind::Create, Some(entry_type.to_owned()));
        self.write.entry = Some(self.case.term(entry, false));
        self
    }

    /// A new version of the entry that this action wrote.
    #[track_caller]
    pub fn update(mut self, of: impl Serialize, entry: impl Serialize) -> Self {
        self.write.entry = Some(self.case.term(entry, false));
        self.change(WriteKind::Update, of)
    }

    /// The delete of the entry that this action wrote.
    #[track_caller]
    pub fn delete(self, of: impl Serialize) -> Self {
        self.change(WriteKind::Delete, of)
    }

    /// A new link of this type. Each end is a hash, a key, or the text of a path.
    #[track_caller]
    pub fn create_link(
        mut self,
        link_type: &str,
        base: impl Serialize,
        target: impl Serialize,
    ) -> Self {
        (self.write.kind, self.write.subject) = (WriteKind::CreateLink, Some(link_type.to_owned()));
        self.write.base = Some(self.case.term(base, false));
        self.write.target = Some(self.case.term(target, false));
        self
    }

    /// Gives a new link this tag.
    pub fn tag(mut self, tag: impl Into<Vec<u8>>) -> Self {
        self.write.tag = Some(Term::literal(tag.into()));
        self
    }

    /// The delete of the link that this action made.
    #[track_caller]
    pub fn delete_link(self, of: impl Serialize) -> Self {
        self.change(WriteKind::DeleteLink, of)
    }

    /// Forges it, and every peer accepts it. Gives the action's hash.
    #[track_caller]
    pub fn accepted(self) -> ActionHash {
        self.play(None)
    }

    /// Forges it, and every peer refuses it with a reason that contains `text`.
    #[track_caller]
    pub fn rejected(self, text: &str) {
        let text = self.case.telling(text);
        self.play(Some(Some(text)));
    }

    /// Forges it, and every peer refuses it, for any reason but that its entry does not decode.
    #[track_caller]
    pub fn is_rejected(self) {
        self.play(Some(None));
    }

    #[track_caller]
    fn change(mut self, kind: WriteKind, of: impl Serialize) -> Self {
        (self.write.kind, self.write.of) = (kind, Some(self.case.term(of, false)));
        self
    }

    #[track_caller]
    fn play(self, rejected: Option<Option<String>>) -> ActionHash {
        let forge = Forge {
            write: self.write.into(),
            rejected,
            name: None,
        };
        let step = self.case.begin(forge.clone());
        self.case.with(|player| {
            step.begin(player)?;
            let forged = forge.make(player)?;
            forge.judge(player, &forged).map(|()| forged.write.hash)
        })
    }
}
