//! What a release does to those who run the one before it. Serialised, this is `dance diff --json`.

mod causes;
mod change;
mod examples;
mod functions;
mod makeup;
mod pins;
mod rebuilt;
mod results;
mod text;
mod types;

use serde::Serialize;

use self::causes::{Cause, causes};
use self::change::{Change, ChangeKind, Changes};
use self::makeup::Makeup;
use crate::app::{App, AppError};

const FORMAT: u32 = 1;

/// Two builds of a hApp, as their manifests ship them. `Display` gives the text that a person reads.
#[derive(Serialize)]
pub struct Diff {
    format: u32,
    dance_version: &'static str,
    breaking: bool,
    roles: Vec<Role>,
    changes: Vec<Change>,
    /// What may have changed unseen, and why.
    not_compared: Vec<String>,
}

#[derive(Serialize)]
struct Role {
    name: String,
    network: Network,
    old_dna_hash: Option<String>,
    new_dna_hash: Option<String>,
    causes: Vec<Cause>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Network {
    Same,
    New,
    Added,
    Removed,
}

impl Diff {
    /// Starts no conductor.
    pub fn between(old: &App, new: &App) -> Result<Self, AppError> {
        let (roles, mut changes) = (Role::all(old, new)?, Changes::default());
        for Role {
            name,
            network,
            old_dna_hash,
            ..
        } in &roles
        {
            match network {
                Network::Same | Network::New => {
                    functions::compare(old, new, name, &mut changes);
                    types::compare(old, new, name, &mut changes);
                }
                Network::Removed => {
                    let heir = roles.iter().find(|it| {
                        it.network == Network::Added && it.new_dna_hash == *old_dna_hash
                    });
                    let sentence = match heir {
                        Some(heir) => format!(
                            "the role {name} is now called {}, and clients ask for it by name",
                            heir.name
                        ),
                        None => format!("the role {name} is removed"),
                    };
                    changes.add(ChangeKind::RoleRemoved, [name, "", ""], sentence);
                }
                Network::Added => {
                    let sentence = format!(
                        "the role {name} is new, so users must install the hApp again to get it"
                    );
                    changes.add(ChangeKind::RoleAdded, [name, "", ""], sentence);
                }
            }
        }
        changes.all.sort_by_key(|it| !it.breaking);
        Ok(Self {
            format: FORMAT,
            dance_version: env!("CARGO_PKG_VERSION"),
            breaking: roles.iter().any(|it| it.network == Network::New)
                || changes.all.iter().any(|it| it.breaking),
            roles,
            changes: changes.all,
            not_compared: changes.not_compared,
        })
    }

    /// Whether a role is on a new network, or a change breaks a client or stored data.
    pub fn is_breaking(&self) -> bool {
        self.breaking
    }
}

impl Role {
    /// Those of the old build, and then the new ones.
    fn all(old: &App, new: &App) -> Result<Vec<Self>, AppError> {
        let mut names = old.happ.roles();
        names.extend(
            new.happ
                .roles()
                .into_iter()
                .filter(|it| !old.happ.roles().contains(it)),
        );
        names.into_iter().map(|it| Self::of(old, new, it)).collect()
    }

    fn of(old: &App, new: &App, name: &str) -> Result<Self, AppError> {
        let hash = |app: &App| {
            app.happ
                .roles()
                .contains(&name)
                .then(|| app.dna_hash(name))
                .transpose()
        };
        let (old_dna_hash, new_dna_hash) = (hash(old)?, hash(new)?);
        let (network, causes) = match (&old_dna_hash, &new_dna_hash) {
            (None, _) => (Network::Added, Vec::new()),
            (_, None) => (Network::Removed, Vec::new()),
            (before, after) if before == after => (Network::Same, Vec::new()),
            (Some(_), Some(_)) => {
                let [before, after] = Makeup::of_both(old, new, name);
                (Network::New, causes(&before?, &after?))
            }
        };
        Ok(Self {
            name: name.to_owned(),
            network,
            old_dna_hash,
            new_dna_hash,
            causes,
        })
    }
}

/// Why `update_coordinators` cannot lead from one build to the other, a line at a time. It is empty if it can.
pub fn obstacles_to_upgrade(old: &App, new: &App) -> Result<Vec<String>, AppError> {
    let roles = Role::all(old, new)?;
    let changed = roles.iter().filter(|it| it.network != Network::Same);
    Ok(Vec::from_iter(changed.flat_map(Role::lines)))
}
