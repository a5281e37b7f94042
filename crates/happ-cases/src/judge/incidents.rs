//! Asks checks about what a step has set off in the zomes.

use crate::checks::{Check, Violation};
use crate::play::{Player, SeenIncident};

/// What the incidents show, in their order.
pub(super) fn violations(
    checks: &mut [Box<dyn Check>],
    player: &Player,
    incidents: &[SeenIncident],
) -> Vec<Violation> {
    let mut found = Vec::new();
    for seen in incidents {
        for check in &mut *checks {
            if let Some(mut violation) = check.on_incident(player, seen, &mut found) {
                let line = player
                    .catalog_of(&seen.agent)
                    .line_of(&seen.zome, &violation.function);
                violation.source = violation.source.or(line);
                found.push(violation);
            }
        }
    }
    found
}
