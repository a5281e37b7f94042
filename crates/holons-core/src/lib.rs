//! Pools, references, transactions, descriptors and validation of MAP holons.
