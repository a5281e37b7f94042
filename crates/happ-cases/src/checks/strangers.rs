//! Whether an agent has any claim to another's write.

use crate::app::App;
use crate::play::{Player, Write};

/// Whether the hApp's settings name the agent, who may well be its moderator.
pub fn is_singled_out(app: &App, agent: &str) -> bool {
    app.mentioned.contains(agent) || app.singled_out().iter().any(|it| *it == agent)
}

/// A hApp may give rights over a write to the author of what it refers to, and to anyone whom another
/// agent has named. So an agent that is either of these is no stranger.
pub fn is_a_stranger(player: &Player, agent: &str, write: &Write) -> bool {
    let parts = write.parts();
    let gives_a_claim = |it: &Write| match it.author == agent {
        true => parts.iter().any(|part| it.has_hash(part)),
        false => it.names_agent(agent),
    };
    let mut honest = player.history.writes.iter().filter(|it| !it.is_forged);
    write.author != agent && !is_singled_out(&player.app, agent) && !honest.any(gives_a_claim)
}
