//! Whether an entry's updates were asked for as the hApp means them to be.

use super::naming::has_any_word;
use crate::play::{Player, Write};
use crate::value::{Value, key_text};

/// `versions` begins with the create. They must be by one author, in a line or all of the create, and
/// no update may have been given a hash of another entry of the type, or a later version for the first.
pub(super) fn is_well_formed(player: &Player, versions: &[&Write]) -> bool {
    let (history, root) = (&player.history, versions[0]);
    let follows = |at: usize, other: &Write| versions[at].original.as_ref() == Some(&other.hash);
    let has_a_shape = (1..versions.len()).all(|at| follows(at, versions[at - 1]))
        || (1..versions.len()).all(|at| follows(at, root));
    let is_natural = |update: &&Write| {
        let Some(call) = player.past.iter().find(|it| it.step == update.step) else {
            return false;
        };
        let is_of_another = |it: &Write| {
            it.content.subject == root.content.subject
                && versions.iter().all(|own| own.hash != it.hash)
        };
        let has_a_stray = history
            .writes
            .iter()
            .filter(|it| is_of_another(it))
            .any(|it| call.given.contains(&it.hash.get_raw_39().into()));
        let writes = history.writes_of(update.step);
        let is_a_later_one = |hash: &Value| {
            !root.has_hash(hash)
                && versions
                    .iter()
                    .any(|it| it.step < update.step && it.has_hash(hash))
        };
        let links_from_a_later_one = writes
            .iter()
            .filter_map(Write::link)
            .any(|it| is_a_later_one(&it.0[0]));
        let mut fields = call.input.as_map().into_iter().flatten();
        let misnames = fields.any(|it| {
            has_any_word(&key_text(&it.0), &["original", "root", "id"]) && is_a_later_one(&it.1)
        });
        update.author == root.author && !has_a_stray && !links_from_a_later_one && !misnames
    };
    has_a_shape && versions[1..].iter().all(is_natural)
}
