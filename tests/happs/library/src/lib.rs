//! A lending library. A function whose name ends in `wrongly` breaks one law, and its twin does not.

#![allow(missing_docs, reason = "the hdk macros add undocumented items")]

mod books;
mod cheats;
mod grants;
mod likes;
mod links;
mod lists;
mod locks;
mod mottoes;
mod rules;
mod visits;
