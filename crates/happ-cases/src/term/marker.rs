//! The keys that begin with `$`, and make or check a value.

/// A key that begins with `$`, and is no name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    /// It says what a value must be like.
    Check(Check),
    /// It makes a value.
    Make(Make),
}

/// The keys that make a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// `$any_order`: the items match in some order.
    AnyOrder,
    /// `$contains`: a list has these items, or a text this part.
    Contains,
    /// `$length`: it has so many items, letters or bytes.
    Length,
    /// `$not`: the pattern does not match.
    Not,
    /// `$exactly`: there are no other fields.
    Exactly,
    /// `$at_least`: a lower bound.
    AtLeast,
    /// `$at_most`: an upper bound.
    AtMost,
}

/// The keys that make a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Make {
    /// `$bytes`: bytes, and not a text or a list.
    Bytes,
    /// `$packed`: the MessagePack of a value.
    Packed,
    /// `$repeat`: a text so many times over.
    Repeat,
    /// `$signature`: an agent's signature of a value.
    Signature,
    /// `$unchecked`: a value that is sent whatever the function's type says.
    Unchecked,
}

impl Marker {
    pub(crate) const WORDS: &[&str] = &[
        "$any_order",
        "$contains",
        "$length",
        "$not",
        "$exactly",
        "$at_least",
        "$at_most",
        "$bytes",
        "$packed",
        "$repeat",
        "$signature",
        "$unchecked",
    ];
    const ALL: [Self; 12] = [
        Self::Check(Check::AnyOrder),
        Self::Check(Check::Contains),
        Self::Check(Check::Length),
        Self::Check(Check::Not),
        Self::Check(Check::Exactly),
        Self::Check(Check::AtLeast),
        Self::Check(Check::AtMost),
        Self::Make(Make::Bytes),
        Self::Make(Make::Packed),
        Self::Make(Make::Repeat),
        Self::Make(Make::Signature),
        Self::Make(Make::Unchecked),
    ];

    /// The marker that has this word.
    pub fn of(word: &str) -> Option<Self> {
        Some(Self::ALL[Self::WORDS.iter().position(|it| *it == word)?])
    }

    pub(crate) fn word(self) -> &'static str {
        Self::ALL
            .iter()
            .position(|it| *it == self)
            .map_or("", |it| Self::WORDS[it])
    }
}
