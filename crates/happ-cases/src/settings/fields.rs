//! The fields of a hApp's `dance.yaml`.

pub(super) const FIELDS: &[&str] = &[
    "version",
    "happ",
    "build",
    "dna_hashes",
    "properties",
    "membrane_proofs",
    "init_properties",
    "coordinators",
    "without_arc",
    "allow",
    "invariants",
    "starts_at",
    "seed",
    "limits",
    "unstable_features",
];
