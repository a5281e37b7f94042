//! How much one import may hold.

/// The most holons in one load, over all of its files.
pub const MAX_IMPORT_HOLONS: usize = 100_000;

/// The deepest nesting of lists and objects in an import file.
pub const MAX_IMPORT_DEPTH: usize = 64;

/// Parsing stops after this many errors, so that a file of nothing else cannot fill the memory.
pub(super) const MAX_ERRORS: usize = 100_000;

/// Each suggestion reads every name, so past this many comparisons errors come without one.
pub(super) const COMPARISONS: usize = 100_000;
