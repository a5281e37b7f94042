//! What a hApp's WASM tells of it. Serialised, this is `dance describe --json`.

use std::fmt;

use dance_report::words::counted;
use dance_source::plain;
use serde::Serialize;
use zome_probe::{EntryType, Shape};

use crate::app::{App, Zome, is_callback};

const FORMAT: u32 = 1;

/// A hApp's roles, zomes, types and functions. `Display` gives the text that a person reads.
#[derive(Serialize)]
pub struct Description {
    format: u32,
    dance_version: &'static str,
    roles: Vec<Role>,
}

#[derive(Serialize)]
struct Role {
    name: String,
    /// Null if Holochain cannot install the DNA.
    dna_hash: Option<String>,
    zomes: Vec<ZomeTypes>,
}

#[derive(Serialize)]
struct ZomeTypes {
    name: String,
    integrity: bool,
    entry_types: Vec<EntryType>,
    /// Each is null unless the zome's sources were found.
    link_types: Vec<Option<String>>,
    functions: Vec<Function>,
    callbacks: Vec<String>,
}

#[derive(Serialize)]
struct Function {
    name: String,
    input: Shape,
    input_text: String,
    /// Whether no part of the input is unknown.
    complete: bool,
    returns: Option<String>,
    file: Option<String>,
    line: Option<u32>,
}

impl Description {
    /// Learns the input of every function, and starts no conductor.
    pub fn of(app: &App) -> Self {
        let role = |name: &str| {
            let zomes = app.catalog.zomes.iter().filter(|it| it.role == name);
            Role {
                name: name.to_owned(),
                dna_hash: app.dna_hash(name).ok(),
                zomes: zomes.map(|it| ZomeTypes::of(app, it)).collect(),
            }
        };
        Self {
            format: FORMAT,
            dance_version: env!("CARGO_PKG_VERSION"),
            roles: app.happ.roles().into_iter().map(role).collect(),
        }
    }
}

impl ZomeTypes {
    fn of(app: &App, zome: &Zome) -> Self {
        let integrity = zome.code.is_integrity;
        let function = |name: &str| {
            let (input, source) = (Shape::clone(&zome.input(name)), zome.source(name));
            Function {
                name: name.to_owned(),
                input_text: input.to_string(),
                complete: input.is_complete(),
                input,
                line: source.as_ref().map(|it| it.line),
                returns: source.as_ref().map(|it| it.returns.clone()),
                file: source.map(|it| it.file),
            }
        };
        let mut functions = Vec::from_iter(zome.offered().map(function));
        functions.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        Self {
            name: zome.code.name.clone(),
            integrity,
            entry_types: if integrity {
                zome.entry_types()
            } else {
                Vec::new()
            },
            link_types: if integrity {
                app.link_types(zome).to_vec()
            } else {
                Vec::new()
            },
            functions,
            // A coordinator exports those of the integrity zomes that it is linked with, to no effect.
            callbacks: (zome.functions.iter().filter(|it| is_callback(it)))
                .filter(|it| {
                    integrity
                        != ["init", "post_commit", "recv_remote_signal"].contains(&it.as_str())
                })
                .cloned()
                .collect(),
        }
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for role in &self.roles {
            writeln!(f, "role {}", plain(&role.name))?;
            let hash = role
                .dna_hash
                .as_deref()
                .unwrap_or("none, since Holochain cannot install it");
            writeln!(f, "  DNA hash {hash}")?;
            role.zomes.iter().try_for_each(|it| it.fmt(f))?;
        }
        let functions = || {
            self.roles
                .iter()
                .flat_map(|it| &it.zomes)
                .flat_map(|it| &it.functions)
        };
        let (all, complete) = (
            functions().count(),
            functions().filter(|it| it.complete).count(),
        );
        write!(
            f,
            "\n{}; the inputs of {complete} are known in full",
            counted(all, "function")
        )
    }
}

impl fmt::Display for ZomeTypes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.integrity {
            "integrity"
        } else {
            "coordinator"
        };
        writeln!(f, "  {kind} zome {}", plain(&self.name))?;
        let entries = self
            .entry_types
            .iter()
            .map(|it| format!("{}{}", it.name, if it.private { " (private)" } else { "" }));
        let links = self.link_types.iter().cloned().collect::<Option<Vec<_>>>();
        let unnamed = || {
            vec![format!(
                "{}, which only the zome's sources name",
                self.link_types.len()
            )]
        };
        let lists = [
            ("entry types", entries.collect()),
            ("link types", links.unwrap_or_else(unnamed)),
            ("callbacks", self.callbacks.clone()),
        ];
        for (what, names) in lists.iter().filter(|it| !it.1.is_empty()) {
            writeln!(f, "    {what}: {}", plain(&names.join(", ")))?;
        }
        for it in &self.functions {
            let place = it
                .file
                .as_ref()
                .zip(it.line)
                .map(|(file, line)| format!("  {file}:{line}"));
            writeln!(
                f,
                "    {}{}",
                plain(&it.name),
                plain(&place.unwrap_or_default())
            )?;
            writeln!(f, "        input    {}", plain(&it.input_text))?;
            (it.returns.iter())
                .try_for_each(|returns| writeln!(f, "        returns  {}", plain(returns)))?;
        }
        Ok(())
    }
}
