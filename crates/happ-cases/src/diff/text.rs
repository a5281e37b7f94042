//! A diff as a person reads it: the networks first, and then the changes.

use std::fmt;

use dance_report::words::counted;
use dance_source::plain;

use super::{Diff, Network, Role};

impl Role {
    /// Its verdict, and below that its hashes and their causes.
    pub(super) fn lines(&self) -> Vec<String> {
        let verdict = match self.network {
            Network::Same => "the same network",
            Network::New => "a new network, with none of the old data or peers",
            Network::Added => "only in the new build",
            Network::Removed => "only in the old build",
        };
        let hashes = [("old", &self.old_dna_hash), ("new", &self.new_dna_hash)];
        let hashes = hashes
            .into_iter()
            .filter_map(|(side, it)| Some(format!("  {side} DNA hash  {}", it.as_ref()?)));
        let causes = self.causes.iter().flat_map(|cause| {
            let details = cause.details.iter().map(|it| format!("    {it}"));
            std::iter::once(format!("  because {}", cause.sentence)).chain(details)
        });
        std::iter::once(format!("role {}: {verdict}", self.name))
            .chain(hashes)
            .chain(causes)
            .collect()
    }
}

impl Diff {
    /// The verdict in one line.
    pub fn summary(&self) -> String {
        let count = |network| self.roles.iter().filter(|it| it.network == network).count();
        let breaks = self.changes.iter().filter(|it| it.breaking).count();
        let mut parts = vec![match (count(Network::New), count(Network::Same)) {
            (0, 0) => "no role in common".to_owned(),
            (0, _) => "the same network".to_owned(),
            (new, _) => format!("{} on a new network", counted(new, "role")),
        }];
        parts.push(match breaks {
            0 => "no breaking change".to_owned(),
            count => counted(count, "breaking change"),
        });
        let unseen = self.not_compared.len();
        parts.extend((unseen > 0).then(|| format!("{} not compared", counted(unseen, "thing"))));
        parts.join("; ")
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in self.roles.iter().flat_map(Role::lines) {
            writeln!(f, "{}", plain(&line))?;
        }
        if !self.changes.is_empty() || !self.not_compared.is_empty() {
            writeln!(f)?;
        }
        for change in &self.changes {
            let word = if change.breaking { "breaks" } else { "note" };
            let has_a_role = self.roles.len() > 1 && change.zome.is_some();
            let role = if has_a_role {
                format!("in {}, ", change.role)
            } else {
                String::new()
            };
            writeln!(f, "{word:8}{}{}", plain(&role), plain(&change.sentence))?;
            (change.example.iter())
                .try_for_each(|it| writeln!(f, "          example: {}", plain(it)))?;
        }
        (self.not_compared.iter()).try_for_each(|it| writeln!(f, "not compared: {}", plain(it)))
    }
}
