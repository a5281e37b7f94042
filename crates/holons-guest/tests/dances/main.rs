//! The guest as a client meets it: envelopes in, envelopes out, over the memory storage.

mod commit;
mod cost;
mod declared;
mod descriptors;
mod hostile;
mod ingress;
mod link_rules;
mod loader;
mod logs;
mod lookups;
mod schema_rules;
mod space;
mod updates;
mod value_rules;
#[path = "../common/watched.rs"]
mod watched;
