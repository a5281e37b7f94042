//! What zomes take and give, as MessagePack, and how people see it.

mod names;
mod show;
mod view;

pub(crate) use names::{NOW, Name, Names, hashes_in};
pub(crate) use rmpv::Value;
pub(crate) use show::show;
pub(crate) use view::{
    bytes_of, cut, hash_in, is_record, is_same, is_same_key, key_text, leaves, list_items, members,
    pack, tells, to_json, unpack,
};
