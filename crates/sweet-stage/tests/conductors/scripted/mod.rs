//! Scripted networks. Each feature catches a fault of the board hApp, beside a control that passes.

mod access;
mod cells;
mod deliveries;
mod leases;
mod messages;
mod newcomers;

use sweet_stage::{Agent, Cast, Lease, Template};

use crate::board::{agents, board, stage};

/// Mallory writes what she likes. Alice has a secret in her keystore, and `remind` on her schedule.
fn town_template() -> Template {
    let set_up = |cast: &Cast| {
        let alice = board(&cast.agent("alice")?);
        alice.call::<_, ()>("make_secret", "from the set-up")?;
        Ok(alice.call("start", "remind")?)
    };
    let town = stage(&["alice", "bob", "mallory"]).scripted();
    let town = town.without_self_validation("mallory");
    town.set_up(set_up).unwrap()
}

/// The lease, alice, bob and mallory.
fn town() -> (Lease, Agent, Agent, Agent) {
    let lease = town_template().lease().unwrap();
    let [alice, bob, mallory] = agents(&lease);
    (lease, alice, bob, mallory)
}
