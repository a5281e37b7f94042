//! What a client asks to have installed.

use holochain::prelude::{RoleSettings, RoleSettingsMap};

use crate::error::{Result, StageError};
use crate::happ::Happ;
use crate::internals::ribosome::wants_placeholders;
use crate::plan::{Plan, Topology};
use crate::release;

/// One agent's app.
#[derive(Debug)]
pub struct Installation {
    /// The agent's name, which gives its key.
    pub agent: String,
    /// What is installed.
    pub happ: Happ,
    /// Replaces that of every role.
    pub network_seed: Option<String>,
    /// As in Holochain's request.
    pub roles: RoleSettingsMap,
    /// Whether the agent holds the whole DHT, or else none of it.
    pub has_arc: bool,
    /// Whether a zome can tell that validation receipts have come. None is sent until one can.
    pub reads_receipts: bool,
}

impl Installation {
    pub(super) fn into_plan(self) -> Result<Plan> {
        let mut plan = Plan {
            topology: Topology::Scripted,
            is_open: true,
            undelivered: true,
            defers_init: true,
            network_seed: self.network_seed,
            ..Plan::new(self.happ, &self.agent)
        };
        plan.arcless
            .extend((!self.has_arc).then(|| self.agent.clone()));
        for (role, settings) in self.roles {
            plan.happ.zomes(&role)?;
            let RoleSettings::Provisioned {
                membrane_proof,
                modifiers,
                init_properties,
            } = settings
            else {
                return Err(lacking(
                    "a role that uses the cell of another app (`use_existing`)",
                ));
            };
            let place = || (self.agent.clone(), role.clone());
            (plan.membrane_proofs).extend(membrane_proof.map(|it| (place(), it.bytes().clone())));
            (plan.init_properties)
                .extend(init_properties.map(|it| (place(), it.0.bytes().clone())));
            plan.modifiers.extend(modifiers.map(|it| (role, it)));
        }
        if plan.membrane_proofs.is_empty() && plan.happ.defers_membrane_proofs() {
            return Err(lacking(
                "membrane proofs that come after the install (`allow_deferred_memproofs`); give one with it",
            ));
        }
        release::check(plan.happ.mismatches())?;
        plan.has_placeholders = wants_placeholders(&plan);
        Ok(plan)
    }
}

fn lacking(what: &str) -> StageError {
    StageError::Invalid(format!("dance does not have {what}"))
}
