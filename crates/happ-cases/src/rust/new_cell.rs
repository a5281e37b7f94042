//! A clone that an agent is about to make, or its own cells as it joins.

use std::rc::Rc;

use serde::Serialize;

use super::shared::SharedCase;
use crate::steps::{CreateClone, Genesis, Join};
use crate::term::Term;

/// What [`Agent::new_clone`](crate::Agent::new_clone) and [`Agent::joining`](crate::Agent::joining) describe.
#[must_use = "nothing happens until `create`, `rejected` or `is_rejected`"]
pub struct NewCell {
    case: Rc<SharedCase>,
    agent: String,
    /// Its role and its seed, if it is a clone.
    clone: Option<(String, String)>,
    properties: Option<Box<Term>>,
    genesis: Genesis,
}

impl NewCell {
    pub(super) fn new(case: Rc<SharedCase>, agent: &str, clone: Option<(&str, &str)>) -> Self {
        Self {
            case,
            agent: agent.to_owned(),
            clone: clone.map(|(role, seed)| (role.to_owned(), seed.to_owned())),
            properties: None,
            genesis: Genesis::default(),
        }
    }

    /// Replaces a clone's DNA properties.
    #[track_caller]
    pub fn properties(mut self, properties: impl Serialize) -> Self {
        let is_a_clone = self.clone.is_some();
        self.case.with(|_| {
            Ok(is_a_clone
                .then_some(())
                .ok_or("an agent that joins has the case's properties")?)
        });
        self.properties = Some(self.case.term(properties, false).into());
        self
    }

    /// Passes exactly these bytes to its genesis. An agent that joins gives them to every role.
    pub fn membrane_proof(mut self, proof: impl Into<Vec<u8>>) -> Self {
        self.genesis.membrane_proof = Some(Term::literal(proof.into()).into());
        self
    }

    /// Makes it, which must succeed. Gives a clone's id, and otherwise an empty text.
    #[track_caller]
    pub fn create(self) -> String {
        let Self {
            case,
            agent,
            clone,
            properties,
            genesis,
        } = self;
        let Some((role, seed)) = clone else {
            case.play(Join { agent, genesis });
            return String::new();
        };
        let clone = CreateClone {
            agent,
            role,
            seed,
            properties,
            genesis,
            name: None,
        };
        let step = case.begin(clone.clone());
        let made = case.with(|player| {
            step.begin(player)?;
            clone.make(player)
        });
        made["clone_id"].as_str().unwrap_or_default().to_owned()
    }

    /// Tries it, and `genesis_self_check` refuses with a reason that contains `text`.
    #[track_caller]
    pub fn rejected(mut self, text: &str) {
        self.genesis.rejected = Some(Some(self.case.telling(text)));
        self.create();
    }

    /// Tries it, and `genesis_self_check` refuses for any reason.
    #[track_caller]
    pub fn is_rejected(mut self) {
        self.genesis.rejected = Some(None);
        self.create();
    }
}
