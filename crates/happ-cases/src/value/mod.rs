//! What zomes take and give, as MessagePack, and how people see it.

mod action;
mod names;
mod show;
mod view;

pub(crate) use action::{HashedAction, action_in, action_line};
pub(crate) use names::{NOW, hashes_in};
pub use names::{Name, Names};
pub use rmpv::Value;
pub(crate) use show::{LETTERS_SHOWN, show};
pub use view::{
    bytes_of, cut, hash_in, is_among, is_record, is_same, key_text, key_value, leaves, list_items,
    members, replaced, shown_leaves, tells, unpack,
};
pub(crate) use view::{is_same_key, pack, to_json};
