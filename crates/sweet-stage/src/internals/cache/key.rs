//! The name under which something is cached.

use holochain::prelude::WasmHash;
use sha2::{Digest, Sha256};
use wasmer_types::target::CpuFeature;

use crate::internals::compiler::Compiler;

/// Changes whenever this crate would build or store the same plan differently.
pub(super) const FORMAT: u32 = 10;

/// 64 hexadecimal digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(String);

impl From<Sha256> for Key {
    fn from(digest: Sha256) -> Self {
        Self(format!("{:x}", digest.finalize()))
    }
}

impl Key {
    /// `wasm` tells the module from every other.
    pub fn of_compiled(wasm: &WasmHash, compiler: &Compiler) -> Self {
        let description = format!("compiled {wasm} {} {}", compiler.name(), environment());
        Self::from(Sha256::new_with_prefix(description))
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let is_digest = text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_digest.then(|| Self(text.to_owned()))
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

/// The platform is part of every key, because a template holds machine code, and that uses every
/// feature of the processor that compiled it.
pub(crate) fn environment() -> String {
    let (ours, theirs) = (env!("CARGO_PKG_VERSION"), holochain::HOLOCHAIN_VERSION);
    let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
    let features = CpuFeature::for_host();
    format!("{FORMAT} {ours} {theirs} {system} {processor} {features:?}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_arch = "x86_64")]
    fn a_key_names_the_processors_features() {
        let has_avx2 = std::is_x86_feature_detected!("avx2");
        assert!(environment().contains("SSE2"));
        assert_eq!(environment().contains("AVX2"), has_avx2);
    }
}
