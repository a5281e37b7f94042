//! Finds the constants that a function's instructions compare with.

use std::ops::RangeInclusive;

use wasmparser::{MemArg, Operator};

/// Smaller ones are mostly the compiler's tags, and are tried anyway.
const NUMBERS: RangeInclusive<i64> = 13..=1_000_000_000_000_000;
const TEXT_LENGTHS: RangeInclusive<usize> = 2..=32;

/// A constant side of a comparison.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operand {
    /// A whole number.
    Number(i64),
    /// A word, or one that code is handed and may compare.
    Text(String),
}

/// Follows one function, an instruction at a time.
pub(crate) struct Comparisons<'a> {
    /// Each segment of the module's data, with its address.
    data: &'a [(usize, &'a [u8])],
    /// The constant that the last instruction gave, and the one that it added.
    constant: Option<i64>,
    added: Option<i64>,
    load: Option<Load>,
    /// A short text is compared a few bytes at a time, as numbers.
    letters: Vec<u8>,
}

/// The last read of memory.
#[derive(Clone, Copy)]
struct Load {
    offset: usize,
    width: usize,
    /// Its bytes have been turned around since, as they are to be compared in their order.
    is_swapped: bool,
}

impl<'a> Comparisons<'a> {
    pub fn new(data: &'a [(usize, &'a [u8])]) -> Self {
        Self {
            data,
            constant: None,
            added: None,
            load: None,
            letters: Vec::new(),
        }
    }

    /// The operand that this instruction completes, if any.
    pub fn next(&mut self, operator: &Operator<'_>) -> Option<Operand> {
        use Operator::*;
        let constant = match *operator {
            I32Const { value } => Some(i64::from(value)),
            I64Const { value } => Some(value),
            _ => None,
        };
        let (last, added) = (
            std::mem::replace(&mut self.constant, constant),
            self.added.take(),
        );
        if let Some(length) = constant {
            return self.text_at(last?, length);
        }
        let load = |memarg: MemArg, width| {
            let offset =
                (memarg.offset as usize).saturating_add_signed(added.unwrap_or(0) as isize);
            Some(Load {
                offset,
                width,
                is_swapped: false,
            })
        };
        match *operator {
            I32Load8U { memarg } | I64Load8U { memarg } => self.load = load(memarg, 1),
            I32Load16U { memarg } | I64Load16U { memarg } => self.load = load(memarg, 2),
            I32Load { memarg } | I64Load32U { memarg } => self.load = load(memarg, 4),
            I64Load { memarg } => self.load = load(memarg, 8),
            I32Add => self.added = last,
            I32Rotr | I32Shl | I64Shl => self.load.iter_mut().for_each(|it| it.is_swapped = true),
            _ => {}
        }
        let last = last?;
        let number = NUMBERS.contains(&last) && !is_near_the_end_of_32_bits(last);
        let number = number.then_some(Operand::Number(last));
        match operator {
            I32Xor | I64Xor => self.add_letters(last),
            I32Eq | I32Ne | I64Eq | I64Ne => self.add_letters(last).or(number),
            I32LtS | I32LtU | I32GtS | I32GtU | I32LeS | I32LeU | I32GeS | I32GeU | I64LtS
            | I64LtU | I64GtS | I64GtU | I64LeS | I64LeU | I64GeS | I64GeU => number,
            _ => None,
        }
    }

    fn text_at(&self, address: i64, length: i64) -> Option<Operand> {
        let [address, length] = [address, length].map(|it| usize::try_from(it).ok());
        let (address, length) = (address?, length?);
        let mut segments = self.data.iter();
        word(
            segments.find_map(|(start, bytes)| {
                bytes.get(address.checked_sub(*start)?..)?.get(..length)
            })?,
        )
    }

    fn add_letters(&mut self, value: i64) -> Option<Operand> {
        let Load {
            offset,
            width,
            is_swapped,
        } = self
            .load
            .take()
            .filter(|it| it.offset <= self.letters.len())?;
        self.letters.truncate(offset);
        self.letters.extend(&value.to_le_bytes()[..width]);
        if is_swapped {
            self.letters[offset..].reverse();
        }
        word(&self.letters)
    }
}

/// Rust keeps the tags of many enums there.
fn is_near_the_end_of_32_bits(number: i64) -> bool {
    [1 << 31, 1 << 32]
        .iter()
        .any(|it: &i64| (number - it).abs() < 256)
}

fn word(bytes: &[u8]) -> Option<Operand> {
    let is_of_a_word = |it: &u8| it.is_ascii_alphanumeric() || b"-_.:/@#".contains(it);
    let is_a_word = TEXT_LENGTHS.contains(&bytes.len()) && bytes.iter().all(is_of_a_word);
    let text = str::from_utf8(bytes)
        .ok()
        .filter(|it| is_a_word && !it.contains("::"))?;
    Some(Operand::Text(text.to_owned()))
}
