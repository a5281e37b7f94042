//! The digest of everything that shapes a template.

use std::os::unix::fs::MetadataExt;
use std::panic::Location;

use holochain::prelude::WasmHash;
use sha2::{Digest, Sha256};

use crate::plan::Plan;

/// Changes whenever this crate would build or store the same plan differently.
pub(super) const FORMAT: u32 = 2;

/// What stands for the set-up's code, which cannot itself be hashed.
#[derive(Debug)]
pub(crate) enum SetUpIdentity {
    Nothing,
    Fingerprint(Vec<u8>),
    Closure(String),
}

impl SetUpIdentity {
    /// A closure's type is unique within an executable, and editing it relinks the executable.
    /// None when the executable cannot be examined.
    #[track_caller]
    pub fn of_closure<F>() -> Option<Self> {
        // On Linux this is the running file even after a rebuild has replaced it.
        let executable = std::fs::metadata("/proc/self/exe")
            .or_else(|_| std::fs::metadata(std::env::current_exe()?))
            .ok()?;
        let build = (
            executable.len(),
            executable.mtime(),
            executable.mtime_nsec(),
        );
        let closure = (typeid::of::<F>(), Location::caller().to_string());
        Some(Self::Closure(format!("{build:?} {closure:?}")))
    }
}

/// 64 hexadecimal digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(String);

impl Key {
    pub fn new(plan: &Plan, set_up: &SetUpIdentity, inputs: &[Vec<u8>]) -> Self {
        let Plan {
            happ,
            agents,
            properties,
            membrane_proofs,
            coordinators,
            networked,
            apart,
            cache: _,
        } = plan;
        let mut digest = Sha256::new();
        let mut add = |bytes: &[u8]| {
            digest.update((bytes.len() as u64).to_le_bytes());
            digest.update(bytes);
        };
        let counts = (coordinators.len(), inputs.len());
        add(format!("{:?}", (environment(), counts, networked)).as_bytes());
        add(format!("{:?}", (agents, properties, membrane_proofs)).as_bytes());
        if *apart {
            add(b"apart");
        }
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
        Self(format!("{:x}", digest.finalize()))
    }

    pub(super) fn of_compiled(wasm: &WasmHash) -> Self {
        let description = format!("compiled {wasm} {}", environment());
        Self(format!("{:x}", Sha256::digest(description)))
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let is_digest = text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_digest.then(|| Self(text.to_owned()))
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

/// The platform is part of every key, because a template holds machine code.
fn environment() -> String {
    let (ours, theirs) = (env!("CARGO_PKG_VERSION"), holochain::HOLOCHAIN_VERSION);
    let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
    format!("{FORMAT} {ours} {theirs} {system} {processor}")
}
