//! Readies a call: its cell, its zome, its caller and its input.

use std::sync::Arc;

use dance_engine::player::Checked;
use dance_report::Failure;
use sweet_stage::holochain::prelude::CapSecret;
use zome_probe::Shape;

use super::player::Player;
use super::unfinished::Aimed;
use crate::app::{Catalog, Zome};
use crate::call::Call;
use crate::encode::encode;
use crate::value::{Value, bytes_of};

impl Player {
    /// Finds the call's zome, runs the cell's `init` if need be, and encodes the input.
    pub(super) fn aim(&mut self, call: &Call) -> Checked<Aimed> {
        let agent = self.joined_agent(call.on.as_ref().unwrap_or(&call.by))?;
        let role = call
            .role
            .as_ref()
            .map(|it| self.cell(&agent, it))
            .transpose()?;
        let found = (self.catalog_of(agent.name())).find(
            &call.function,
            call.zome.as_deref(),
            role.as_deref(),
        );
        let zome = found.map_err(|it| Failure::new(it.into_message()))?.clone();
        let role = role.as_ref().unwrap_or(&zome.role);
        let mut handle = agent.zome_in(role, &zome.code.name);
        if let Some(on) = &call.on {
            if *on != call.by && !self.history.reaches(&call.by, on) {
                let why = format!(
                    "{} cannot call {on}: a partition lies between them, or one is offline",
                    call.by
                );
                return Err(Failure::new(why).into());
            }
            handle = handle.called_by(self.agent(&call.by)?.key(), self.secret(call)?);
        }
        let failed_init = self.initialise(&agent, role, &zome.code.name)?;
        let of_old =
            (self.old_clients.as_ref()).and_then(|it| self.encoded_for(it, call, Some(role)));
        let input = of_old.map_or_else(|| self.encoded(&zome, call), Ok)?;
        let agent = agent.name().to_owned();
        Ok(Aimed {
            agent,
            zome,
            handle,
            input,
            failed_init,
        })
    }

    fn encoded(&self, zome: &Zome, call: &Call) -> Checked<Value> {
        let shape = match call.is_scheduled {
            true => Arc::new(Shape::Unit),
            false => zome.input(&call.function),
        };
        self.sound(encode(
            &call.function,
            call.input.as_ref(),
            &shape,
            &self.history.names,
        ))
    }

    /// The input as a client of that build would send it, if one could make the call.
    pub(crate) fn encoded_for(
        &self,
        build: &Catalog,
        call: &Call,
        role: Option<&str>,
    ) -> Option<Value> {
        self.encoded(
            build
                .find(&call.function, call.zome.as_deref(), role)
                .ok()?,
            call,
        )
        .ok()
    }

    fn secret(&self, call: &Call) -> Checked<Option<CapSecret>> {
        let Some(term) = &call.secret else {
            return Ok(None);
        };
        let value = self.value(term)?;
        let secret = bytes_of(&value).and_then(|it| CapSecret::try_from(it).ok());
        match secret.is_some() || value.is_nil() {
            true => Ok(secret),
            false => self.sound(Err(term.mistake(format!(
                "a capability secret is 64 bytes, and {term} is not"
            )))),
        }
    }
}
