//! Version 1 of the SmartLink tag. Numbers are big-endian.
//!
//! ```text
//! tag     = E2 82 B7, name, 00, key, 00, version, flags, [proxy id], [occurrence id], section*
//! section = type, u16 length, entry+            (types ascend)
//! entry   = u16 length, name, value type, u16 length, value      (names ascend)
//! ```

mod read;
mod write;

pub(super) use read::Tag;

const HEADER: [u8; 3] = [0xE2, 0x82, 0xB7];
const DELIMITER: u8 = 0;
const VERSION: u8 = 1;

const HAS_PROXY: u8 = 0b01;
const HAS_OCCURRENCE: u8 = 0b10;

const LINK_PROPERTIES: u8 = 1;
const CACHED_PROPERTIES: u8 = 2;

const STRING: u8 = 1;
const BOOLEAN: u8 = 2;
const INTEGER: u8 = 3;
const ENUM: u8 = 4;
const BYTES: u8 = 5;
