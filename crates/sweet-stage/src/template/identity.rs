//! The digest of everything that shapes a template.

use std::any::type_name;
use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::panic::Location;

use sha2::{Digest, Sha256};

use crate::internals::cache::{Key, environment};
use crate::internals::process::pointer::offset_of;
use crate::plan::Plan;

/// What stands for the set-up's code, which cannot itself be hashed.
#[derive(Debug)]
pub(crate) enum SetUpIdentity {
    Nothing,
    Fingerprint(Vec<u8>),
    Closure(String),
}

impl SetUpIdentity {
    /// A closure's type or a function's address is unique within an executable, and editing either
    /// relinks the executable. The error says why nothing identifies `set_up`.
    ///
    /// `Pointer` is the type of a function pointer with the signature of `set_up`.
    #[track_caller]
    pub fn of<F, Pointer>(set_up: &F, has_inputs: bool) -> Result<Self, &'static str> {
        let address = offset_of::<F, Pointer>(set_up);
        let has_state = address.is_none() && size_of::<F>() > 0;
        let is_closure = type_name::<F>()
            .trim_end_matches('>')
            .ends_with("{{closure}}");
        if has_state && !is_closure {
            return Err("could be any function, so its template is not kept; \
                        identify it with Stage::fingerprint");
        } else if has_state && !has_inputs {
            return Err("captures variables, so its template is not kept; \
                        describe them with Stage::input");
        }
        // On Linux this is the running file even after a rebuild has replaced it.
        let executable = std::fs::metadata("/proc/self/exe")
            .or_else(|_| std::fs::metadata(std::env::current_exe()?))
            .map_err(|_| "is in a program that cannot be read, so its template is not kept")?;
        let build = (
            executable.len(),
            executable.mtime(),
            executable.mtime_nsec(),
        );
        let closure = (typeid::of::<F>(), address, Location::caller().to_string());
        Ok(Self::Closure(format!("{build:?} {closure:?}")))
    }
}

/// The same for the conductors of scripted networks that can hold each other's state. The clock and
/// the membrane proofs are not a part of it, since they shape only the chains.
pub(super) fn installation_of(plan: &Plan, agent: usize, unvalidated: &BTreeSet<String>) -> Key {
    let name = &plan.agents[agent];
    let for_init = Vec::from_iter(plan.init_properties.iter().filter(|it| it.0.0 == *name));
    let traits = [&plan.late, &plan.arcless, unvalidated].map(|it| it.contains(name));
    let modifiers = (&plan.properties, &plan.modifiers, &plan.network_seed);
    let description = format!("{:?}", (name, traits, modifiers, for_init));
    let mut digest = Sha256::new_with_prefix(description);
    digest.update(plan.happ.installed_digest(plan.has_placeholders));
    for zome in &plan.coordinators {
        digest.update(format!(
            "{:?}",
            (&zome.code, &zome.role, &zome.dependencies)
        ));
        digest.update(&zome.code.wasm);
    }
    Key::from(digest)
}

pub(crate) fn key_of(plan: &Plan, set_up: &SetUpIdentity, inputs: &[Vec<u8>]) -> Key {
    let Plan {
        happ,
        agents,
        properties,
        membrane_proofs,
        init_properties,
        coordinators,
        topology,
        late,
        arcless,
        apart,
        undelivered,
        is_stock,
        defers_init,
        // An open network has no template.
        is_open: _,
        own_happs: _,
        modifiers: _,
        network_seed: _,
        has_placeholders: _,
        starts_at,
        limits,
        cache: _,
        progress: _,
    } = plan;
    let mut digest = Sha256::new();
    let mut add = |bytes: &[u8]| {
        digest.update((bytes.len() as u64).to_le_bytes());
        digest.update(bytes);
    };
    let counts = (coordinators.len(), inputs.len());
    add(format!("{:?}", (environment(), counts, topology, apart)).as_bytes());
    add(format!("{:?}", (agents, properties, membrane_proofs)).as_bytes());
    add(format!("{:?}", (init_properties, late, arcless, undelivered)).as_bytes());
    add(format!("{:?}", (is_stock, defers_init, starts_at, limits)).as_bytes());
    add(happ.digest());
    for zome in coordinators {
        add(format!("{:?}", (&zome.code.name, &zome.role, &zome.dependencies)).as_bytes());
        add(&zome.code.wasm);
    }
    inputs.iter().for_each(|input| add(input));
    let (kind, identity): (&str, &[u8]) = match set_up {
        SetUpIdentity::Nothing => ("nothing", &[]),
        SetUpIdentity::Fingerprint(bytes) => ("fingerprint", bytes),
        SetUpIdentity::Closure(text) => ("closure", text.as_bytes()),
    };
    add(kind.as_bytes());
    add(identity);
    Key::from(digest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BoxError, Cast};

    type SetUp = fn(&Cast) -> Result<u8, BoxError>;
    type AnySetUp = dyn Fn(&Cast) -> Result<u8, BoxError>;

    fn identity(
        set_up: impl FnOnce(&Cast) -> Result<u8, BoxError>,
    ) -> Result<String, &'static str> {
        SetUpIdentity::of::<_, SetUp>(&set_up, true).map(|identity| format!("{identity:?}"))
    }

    #[test]
    fn set_ups_of_one_type_are_told_apart_or_not_kept() {
        let [one, two]: [SetUp; 2] = [|_| Ok(1), |_| Ok(2)];
        assert_eq!(identity(one).unwrap(), identity(one).unwrap());
        assert_ne!(identity(one).unwrap(), identity(two).unwrap());

        let boxed: Box<AnySetUp> = Box::new(one);
        for refused in [identity(&*boxed), identity(Box::new(one)), identity(boxed)] {
            assert!(refused.unwrap_err().contains("Stage::fingerprint"));
        }
        let described = 3;
        assert!(identity(move |_| Ok(described)).is_ok());
    }
}
