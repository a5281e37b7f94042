//! A module's memory as it starts, and the source paths in it.

use std::ops::Range;

use wasmparser::{DataKind, Operator, Parser, Payload};

const WORD: usize = 4;
/// Rust puts a module's data in one piece. Segments that lie further apart are left out.
const LARGEST_SPAN: usize = 256 << 20;
const LONGEST_PATH: usize = 1024;
/// Statics that start as zeros follow the data, and have no segment.
const UNLISTED_BYTES: usize = 1 << 16;

pub(crate) struct Memory {
    start: usize,
    bytes: Vec<u8>,
}

impl Memory {
    pub fn of(wasm: &[u8]) -> Self {
        let sections = Parser::new(0)
            .parse_all(wasm)
            .filter_map(|part| match part {
                Ok(Payload::DataSection(section)) => Some(section),
                _ => None,
            });
        let segments = sections
            .flatten()
            .map_while(Result::ok)
            .filter_map(|segment| {
                let DataKind::Active { offset_expr, .. } = segment.kind else {
                    return None;
                };
                match offset_expr.get_operators_reader().read().ok()? {
                    Operator::I32Const { value } => Some((value as u32 as usize, segment.data)),
                    _ => None,
                }
            });
        let segments = Vec::from_iter(segments);
        let start = segments
            .iter()
            .map(|it| it.0 / WORD * WORD)
            .min()
            .unwrap_or(0);
        let mut bytes = Vec::new();
        for (address, data) in segments.iter().filter(|it| it.0 - start < LARGEST_SPAN) {
            let end = address - start + data.len();
            bytes.resize(end.max(bytes.len()), 0);
            bytes[address - start..end].copy_from_slice(data);
        }
        Self { start, bytes }
    }

    pub fn is_an_address(&self, number: u64) -> bool {
        let end = self.start + self.bytes.len() + UNLISTED_BYTES;
        (self.start as u64..end as u64).contains(&number)
    }

    /// Each source path that a panic or a log line names.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.references().map(|it| it.2)
    }

    /// Its bytes, with zeros for the paths, and for the addresses, which a longer path moves.
    pub fn without_paths(&self) -> Vec<u8> {
        let mut bytes = self.bytes.clone();
        for place in self.places().filter(|it| {
            self.word(*it)
                .is_some_and(|it| self.is_an_address(it as u64))
        }) {
            bytes[place..place + WORD].fill(0);
        }
        for (place, text, _) in self.references() {
            bytes[place..place + 2 * WORD].fill(0);
            bytes[text].fill(0);
        }
        bytes
    }

    /// A `&str` is an address and a length. Gives where each that has a path stands, where its text does, and the path.
    fn references(&self) -> impl Iterator<Item = (usize, Range<usize>, &str)> {
        self.places().filter_map(|place| {
            let from = self.word(place)?.checked_sub(self.start)?;
            let length = self.word(place + WORD).filter(|it| *it <= LONGEST_PATH)?;
            let text = str::from_utf8(self.bytes.get(from..from + length)?).ok()?;
            // A line of the log is called `event PATH:LINE`.
            let event = text
                .strip_prefix("event ")
                .and_then(|it| it.rsplit_once(':'));
            let path = event.map_or(text, |it| it.0);
            let is_a_path = path.ends_with(".rs") && !path.contains(char::is_control);
            is_a_path.then_some((place, from..from + length, path))
        })
    }

    fn places(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.bytes.len()).step_by(WORD)
    }

    fn word(&self, place: usize) -> Option<usize> {
        Some(u32::from_le_bytes(*self.bytes.get(place..)?.first_chunk()?) as usize)
    }
}
