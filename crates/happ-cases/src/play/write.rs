//! One action that a call wrote.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sweet_stage::holochain::prelude::{
    ActionData, ActionHash, AnyLinkableHash, Entry, EntryHash, EntryType, EntryVisibility, Record,
};

use crate::app::TypeId;
use crate::value::{Value, hash_in, is_same, key_value, leaves, unpack};
use crate::write_kind::WriteKind;

/// One action that a call wrote.
#[derive(Clone, Serialize, Deserialize)]
pub struct Write {
    pub(crate) step: usize,
    /// Whose cell was called. A remote call writes as another agent.
    pub(crate) caller: String,
    pub(crate) function: String,
    /// The agent on whose chain it is.
    pub author: String,
    /// The action's hash.
    pub hash: ActionHash,
    /// What it says.
    pub content: Content,
    /// What it updates or deletes.
    pub original: Option<ActionHash>,
    /// No coordinator made it.
    pub is_forged: bool,
    /// Of a new link: the text of its base and of its target, where each is a known path.
    pub paths: [Option<String>; 2],
    /// Who has been given it, and whether they could judge it.
    pub(crate) receivers: BTreeMap<String, bool>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Content {
    pub kind: WriteKind,
    /// None for Holochain's own types. A delete has that of its original.
    pub subject: Option<TypeId>,
    pub is_private: bool,
    /// The value is null unless it is the hApp's own MessagePack.
    pub(crate) entry: Option<(EntryHash, Value)>,
    /// What a capability grant says.
    pub(crate) grant: Option<Value>,
    /// Of a new link.
    pub(crate) target: Option<AnyLinkableHash>,
    /// Of a new link: its base and its tag.
    pub(crate) from: Option<(AnyLinkableHash, Vec<u8>)>,
}

impl Write {
    /// Whether it is of this kind.
    pub fn is(&self, kind: WriteKind) -> bool {
        self.content.kind == kind
    }

    /// Its entry, if it has one.
    pub fn entry(&self) -> Option<&Value> {
        self.content.entry.as_ref().map(|it| &it.1)
    }

    /// Its entry's hash, if it has an entry.
    pub fn entry_hash(&self) -> Option<Value> {
        Some(self.content.entry.as_ref()?.0.get_raw_39().into())
    }

    /// The base and the target of a new link, and its tag.
    pub fn link(&self) -> Option<([Value; 2], &[u8])> {
        let ((base, tag), target) = self
            .content
            .from
            .as_ref()
            .zip(self.content.target.as_ref())?;
        Some(([base, target].map(|it| it.get_raw_39().into()), tag))
    }

    /// Every part of its entry, or both ends of its link.
    pub fn parts(&self) -> Vec<Value> {
        let ends = self.link().into_iter().flat_map(|it| it.0);
        self.entry()
            .into_iter()
            .flat_map(leaves)
            .chain(ends)
            .collect()
    }

    /// Whether this is its action's hash, or its entry's.
    pub fn has_hash(&self, hash: &Value) -> bool {
        let entry_hash = self.content.entry.as_ref().map(|it| it.0.get_raw_39());
        let bytes = hash_in(hash).map(|it| it.1);
        bytes.is_some_and(|it| it == self.hash.get_raw_39() || Some(&*it) == entry_hash)
    }

    /// Whether it has this agent's key in its entry, or at an end of its link.
    pub fn names_agent(&self, agent: &str) -> bool {
        let key = key_value(agent);
        self.parts().iter().any(|it| is_same(&key, it))
    }

    /// Whether the agent wrote it, or has judged it.
    pub(crate) fn is_held_by(&self, agent: &str) -> bool {
        self.author == agent || self.receivers.get(agent) == Some(&true)
    }

    /// As `writes_as` names it.
    pub fn as_value(&self) -> Value {
        self.content.as_value(&self.hash)
    }

    /// The same, of any record.
    pub fn value_of(record: &Record) -> Value {
        Content::of(record, "").0.as_value(record.action_address())
    }
}

impl Content {
    fn as_value(&self, hash: &ActionHash) -> Value {
        let (entry_hash, entry) = self.entry.clone().unzip();
        let fields = [
            ("hash", hash.get_raw_39().into()),
            (
                "entry_hash",
                entry_hash.map_or(Value::Nil, |it| it.get_raw_39().into()),
            ),
            ("entry", entry.unwrap_or(Value::Nil)),
        ];
        Value::Map(fields.map(|(name, it)| (name.into(), it)).into())
    }

    /// Of a record in a cell of `role`, and what it updates or deletes.
    pub(super) fn of(record: &Record, role: &str) -> (Self, Option<ActionHash>) {
        let action = record.action();
        let id = |zome: u8, index: u8, is_link: bool| TypeId {
            role: role.to_owned(),
            zome,
            is_link,
            index,
        };
        let mut subject = match action.entry_type() {
            Some(EntryType::App(it)) => Some(id(it.zome_index.0, it.entry_index.0, false)),
            _ => None,
        };
        let (mut target, mut from) = (None, None);
        let (kind, original) = match &action.data {
            ActionData::Create(_) => (WriteKind::Create, None),
            ActionData::Update(it) => (WriteKind::Update, Some(&it.original_action_address)),
            ActionData::Delete(it) => (WriteKind::Delete, Some(&it.deletes_address)),
            ActionData::CreateLink(it) => {
                subject = Some(id(it.zome_index.0, it.link_type.0, true));
                target = Some(it.target_address.clone());
                from = Some((it.base_address.clone(), it.tag.0.clone()));
                (WriteKind::CreateLink, None)
            }
            ActionData::DeleteLink(it) => (WriteKind::DeleteLink, Some(&it.link_add_address)),
            ActionData::OpenChain(_) => (WriteKind::OpenChain, None),
            ActionData::CloseChain(_) => (WriteKind::CloseChain, None),
            ActionData::Dna(_)
            | ActionData::AgentValidationPkg(_)
            | ActionData::InitZomesComplete(_) => (WriteKind::Genesis, None),
        };
        let value = match record.entry().as_option() {
            Some(Entry::App(bytes)) => unpack(bytes.bytes()),
            _ => None,
        };
        let grant = match record.entry().as_option() {
            Some(Entry::CapGrant(grant)) => rmp_serde::to_vec_named(grant)
                .ok()
                .and_then(|it| unpack(&it)),
            _ => None,
        };
        let visibility = action.entry_type().map(EntryType::visibility);
        let content = Self {
            kind,
            subject,
            is_private: visibility == Some(&EntryVisibility::Private),
            entry: (action.entry_hash()).map(|it| (it.clone(), value.unwrap_or(Value::Nil))),
            grant,
            target,
            from,
        };
        (content, original.cloned())
    }
}
