//! Finds the constants that a function's instructions compare with.

use std::ops::RangeInclusive;

use wasmparser::Operator;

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
    /// The constants of the last two instructions, the latest last.
    constants: [Option<i64>; 2],
    /// The offset and the width of the load just before those.
    load: Option<(usize, usize)>,
    /// A short text is compared a few bytes at a time, as numbers.
    letters: Vec<u8>,
}

impl<'a> Comparisons<'a> {
    pub fn new(data: &'a [(usize, &'a [u8])]) -> Self {
        Self {
            data,
            constants: [None; 2],
            load: None,
            letters: Vec::new(),
        }
    }

    /// The operand that this instruction completes, if any.
    pub fn next(&mut self, operator: &Operator<'_>) -> Option<Operand> {
        use Operator::*;
        let [before, last] = self.constants;
        let constant = match *operator {
            I32Const { value } => Some(i64::from(value)),
            I64Const { value } => Some(value),
            _ => None,
        };
        self.constants = [last, constant];
        if let Some(length) = constant {
            return self.text_at(last?, length);
        }
        let load = match *operator {
            I32Load8U { memarg } | I64Load8U { memarg } => Some((memarg.offset as usize, 1)),
            I32Load16U { memarg } | I64Load16U { memarg } => Some((memarg.offset as usize, 2)),
            I32Load { memarg } | I64Load32U { memarg } => Some((memarg.offset as usize, 4)),
            I64Load { memarg } => Some((memarg.offset as usize, 8)),
            _ => None,
        };
        let (loaded, last) = (std::mem::replace(&mut self.load, load), last?);
        let letters = loaded.filter(|_| before.is_none());
        let number = NUMBERS.contains(&last) && !is_near_the_end_of_32_bits(last);
        let number = number.then_some(Operand::Number(last));
        match operator {
            I32Xor | I64Xor => self.add_letters(letters?, last),
            I32Eq | I32Ne | I64Eq | I64Ne => {
                letters.and_then(|it| self.add_letters(it, last)).or(number)
            }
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

    fn add_letters(&mut self, (offset, width): (usize, usize), value: i64) -> Option<Operand> {
        self.letters.truncate(offset);
        (self.letters.len() == offset).then_some(())?;
        self.letters.extend(&value.to_le_bytes()[..width]);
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
