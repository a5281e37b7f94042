//! A small model of a space, in plain data, that never calls the runtime under test.
//! It shares only the reader that turns constraints, key rules and settings into plain values.
//!
//! The ledger runs it with no schema while a fixture is planned. The runner runs it again beside
//! the real space, starting from a model that has loaded the same import files. It predicts what a
//! step does; whether the step is refused is the author's word. For generated cases that author is
//! `holon-explore`.

mod apply;
mod binding;
mod commit;
mod deletion;
mod drafts;
mod effects;
mod graph;
mod hazards;
mod inverses;
mod load;
mod names;
mod network;
mod order;
mod races;
mod reads;
mod schema;
mod versions;
mod view;
mod write_reads;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) use commit::CommitEffect;
pub use commit::StatedOutcomes;
pub(crate) use drafts::Draft;
pub use drafts::{Change, Phase};
pub use hazards::Hazard;
use holons_model::{PropertyMap, RelationshipName, key_of};
pub use inverses::RequiredSource;
pub use names::NameKind;
pub(crate) use network::Write;
pub use network::{Network, Visibility};
pub use order::is_written_anew;
pub use versions::SPACE;
pub(crate) use versions::{Provenance, Version};

use crate::steps::TestHolonState;

/// A position in [`Model::drafts`].
pub type DraftId = usize;
/// A position in [`Model::versions`].
pub type VersionId = usize;
pub(crate) type Links<T> = BTreeMap<RelationshipName, Vec<T>>;

/// A holon of the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    /// A transient or staged holon.
    Draft(DraftId),
    /// A saved version.
    Version(VersionId),
}

/// What a space and its transactions should hold.
#[derive(Clone, Debug)]
pub struct Model {
    /// Every transient or staged holon, in the order made.
    pub drafts: Vec<Draft>,
    /// Shared with the provisioned model until a case changes them.
    pub versions: Vec<Arc<Version>>,
    /// Every version that has each key, live or not.
    keys: imbl::HashMap<String, Vec<VersionId>>,
    /// What each of the author's logical holons was made as.
    holons: BTreeMap<usize, Node>,
    /// The versions that the case saved, linked to or deleted.
    pub(crate) touched: BTreeSet<VersionId>,
    /// The names and keys that steps have used, whether or not the runtime accepted them.
    used_names: BTreeSet<(NameKind, String)>,
    /// How many holons were made without a key, which reports number.
    keyless_transients: usize,
    keyless_staged: usize,
    /// The active transaction.
    pub tx: u32,
    transactions_begun: u32,
    /// Whether the active transaction is open.
    pub is_open: bool,
    /// Whether a step has run whose effect on the space the model cannot know.
    pub(crate) has_blind_spots: bool,
    /// With one, the transaction and the saved state above are the acting agent's.
    pub network: Option<Network>,
    /// Whether a load was refused before its keys were read.
    pub(crate) has_unread_keys: bool,
}

impl Default for Model {
    fn default() -> Self {
        let mut model = Self {
            drafts: Vec::new(),
            versions: Vec::new(),
            keys: imbl::HashMap::new(),
            holons: BTreeMap::new(),
            touched: BTreeSet::new(),
            used_names: BTreeSet::new(),
            keyless_transients: 0,
            keyless_staged: 0,
            tx: 0,
            transactions_begun: 0,
            is_open: true,
            has_blind_spots: false,
            network: None,
            has_unread_keys: false,
        };
        model.add_unknown(versions::SPACE_KEY);
        model
    }
}

impl Model {
    pub(crate) fn begin(&mut self) {
        self.transactions_begun += 1;
        self.tx = self.transactions_begun;
        self.is_open = true;
        if let Some(network) = &mut self.network {
            network.note_transaction(self.tx);
        }
    }

    /// What the author's logical holon is now.
    pub fn head(&self, holon: usize) -> Option<Node> {
        self.holons.get(&holon).map(|node| self.settled(*node))
    }

    /// The draft that the author's logical holon was made as, even if it has since been saved.
    pub fn draft_of(&self, holon: usize) -> Option<DraftId> {
        match self.holons.get(&holon)? {
            Node::Draft(draft) => Some(*draft),
            Node::Version(_) => None,
        }
    }

    /// The version that a draft has been saved as, or else the node itself.
    pub fn settled(&self, node: Node) -> Node {
        match node {
            Node::Draft(draft) => match self.drafts[draft].phase {
                Phase::Committed(version) | Phase::Unchanged(version) => Node::Version(version),
                _ => node,
            },
            Node::Version(_) => node,
        }
    }

    pub(crate) fn state_of(&self, holon: usize) -> Option<TestHolonState> {
        Some(match self.head(holon)? {
            Node::Version(version) if self.is_deleted(version) => TestHolonState::Deleted,
            Node::Version(_) if self.draft_of(holon).is_some() => TestHolonState::Saved,
            Node::Version(_) => TestHolonState::SavedLookup,
            Node::Draft(draft) => match self.drafts[draft].phase {
                Phase::Transient => TestHolonState::Transient,
                Phase::Abandoned => TestHolonState::Abandoned,
                _ => TestHolonState::Staged,
            },
        })
    }

    /// The holon's properties.
    pub fn properties(&self, node: Node) -> &PropertyMap {
        match node {
            Node::Draft(draft) => &self.drafts[draft].properties,
            Node::Version(version) => &self.versions[version].properties,
        }
    }

    /// The holon's key, if it has one.
    pub fn key(&self, node: Node) -> Option<&str> {
        key_of(self.properties(node)).map(|key| key.as_str())
    }

    /// What reports call the holon.
    pub fn name(&self, node: Node) -> &str {
        match node {
            Node::Draft(draft) => self.key(node).unwrap_or(&self.drafts[draft].keyless_name),
            Node::Version(version) => &self.versions[version].name,
        }
    }

    /// The members that a client reads in one relationship.
    pub fn members(&self, node: Node, name: &str) -> Vec<Node> {
        match node {
            Node::Draft(draft) => {
                let members = self.drafts[draft]
                    .relationships
                    .get(name)
                    .into_iter()
                    .flatten();
                members.map(|member| self.settled(*member)).collect()
            }
            Node::Version(version) => self.read_members(version, name),
        }
    }

    /// Every relationship in which a client reads any member.
    pub fn relationships(&self, node: Node) -> Links<Node> {
        let names: BTreeSet<&RelationshipName> = match node {
            Node::Draft(draft) => self.drafts[draft].relationships.keys().collect(),
            Node::Version(version) => {
                let version = &self.versions[version];
                version
                    .forward
                    .keys()
                    .chain(version.inverse.keys())
                    .collect()
            }
        };
        names
            .into_iter()
            .map(|name| (name.clone(), self.members(node, name.as_str())))
            .filter(|(_, members)| !members.is_empty())
            .collect()
    }
}
