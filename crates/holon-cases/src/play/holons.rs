//! Which real holon each holon of the model turned out to be.

use std::collections::HashMap;
use std::sync::Arc;

use dance_engine::{log, replace_ids};
use holons_core::{HolonReference, TransactionContext};
use holons_model::{HolonError, HolonReferenceWire, LocalId};

use crate::model::{DraftId, Model, Node, VersionId};
use crate::space::Provisioned;
use crate::steps::TestReference;

/// Maps tokens to what really came back. Holons pair by identity, never by key.
pub struct ExecutionHolons {
    pub(crate) model: Model,
    provisioned: Arc<Provisioned>,
    drafts: HashMap<DraftId, HolonReference>,
    ids: HashMap<VersionId, LocalId>,
    nodes: HashMap<HolonReferenceWire, Node>,
}

impl ExecutionHolons {
    pub(super) fn new(model: Model, provisioned: Arc<Provisioned>) -> Self {
        Self {
            model,
            provisioned,
            drafts: HashMap::new(),
            ids: HashMap::new(),
            nodes: HashMap::new(),
        }
    }

    /// The holon that `token` names, as it is now. A saved one is bound to `context`.
    pub(crate) fn resolve(
        &self,
        token: &TestReference,
        context: &Arc<TransactionContext>,
    ) -> Result<HolonReference, HolonError> {
        self.reference(self.head(token.holon())?, context)
    }

    pub(super) fn head(&self, holon: usize) -> Result<Node, HolonError> {
        self.model.head(holon).ok_or_else(|| {
            HolonError::InvalidHolonReference(
                "no earlier step of this case made the holon".to_owned(),
            )
        })
    }

    pub(super) fn reference(
        &self,
        node: Node,
        context: &Arc<TransactionContext>,
    ) -> Result<HolonReference, HolonError> {
        match node {
            Node::Draft(draft) => self
                .draft(draft)
                .cloned()
                .ok_or_else(|| self.unrecorded(node)),
            Node::Version(version) => Ok(context.smart_reference(self.id(version)?.clone()).into()),
        }
    }

    pub(super) fn draft(&self, draft: DraftId) -> Option<&HolonReference> {
        self.drafts.get(&draft)
    }

    pub(crate) fn id(&self, version: VersionId) -> Result<&LocalId, HolonError> {
        let id = self
            .provisioned
            .ids
            .get(version)
            .or_else(|| self.ids.get(&version));
        id.ok_or_else(|| self.unrecorded(Node::Version(version)))
    }

    fn unrecorded(&self, node: Node) -> HolonError {
        HolonError::InvalidHolonReference(format!(
            "the runtime never returned {:?}",
            self.model.name(node)
        ))
    }

    /// What a real reference is in the model, if it is anything.
    pub(super) fn node(&self, reference: &HolonReferenceWire) -> Option<Node> {
        let provisioned = match reference {
            HolonReferenceWire::Smart(id) => self.provisioned.position(id).map(Node::Version),
            _ => None,
        };
        provisioned.or_else(|| {
            self.nodes
                .get(reference)
                .map(|node| self.model.settled(*node))
        })
    }

    pub(crate) fn node_of_id(&self, id: &LocalId) -> Option<Node> {
        self.node(&HolonReferenceWire::Smart(id.clone()))
    }

    pub(super) fn record_draft(&mut self, draft: DraftId, reference: HolonReference) {
        self.nodes.insert(reference.to_wire(), Node::Draft(draft));
        self.drafts.insert(draft, reference);
    }

    /// Forgets the references of other clients' holons, since each client numbers its own alike.
    pub(super) fn keep_own_drafts(&mut self) {
        let Some(network) = &self.model.network else {
            return;
        };
        self.nodes
            .retain(|_, node| matches!(node, Node::Version(_)));
        for (draft, reference) in &self.drafts {
            if network.owner(self.model.drafts[*draft].tx) == (network.acting_agent, false) {
                self.nodes.insert(reference.to_wire(), Node::Draft(*draft));
            }
        }
    }

    pub(super) fn record_version(&mut self, version: VersionId, id: LocalId) {
        self.nodes.insert(
            HolonReferenceWire::Smart(id.clone()),
            Node::Version(version),
        );
        log::name(id.0.clone(), self.model.name(Node::Version(version)));
        self.ids.insert(version, id);
    }

    /// `text`, with the author's name in place of each id that it spells out.
    pub(super) fn with_names(&self, text: &str) -> String {
        replace_ids(text, |id| {
            Some(
                self.model
                    .name(self.node_of_id(&LocalId(id.to_vec()))?)
                    .to_owned(),
            )
        })
    }
}
