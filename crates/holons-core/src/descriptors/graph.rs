//! The view of holons that descriptors are read through.

use std::hash::Hash;
use std::rc::Rc;

use holons_model::{BaseValue, HolonError, HolonReferenceWire};

/// Holons as they will be once the transaction commits, staged and saved alike.
pub trait HolonGraph {
    /// A handle. Two references that stand for one holon have one handle.
    type Holon: Copy + Eq + Hash;

    /// The value of a property.
    fn property(&self, holon: Self::Holon, name: &str) -> Result<Option<BaseValue>, HolonError>;

    /// The members of a relationship, in order, without deleted and abandoned ones. One repeats only
    /// if the relationship allows that.
    fn related(&self, holon: Self::Holon, name: &str) -> Result<Rc<[Self::Holon]>, HolonError>;

    /// The holons that have `holon` as a member of `name`, whose inverse is `inverse_name`.
    fn referrers(
        &self,
        holon: Self::Holon,
        name: &str,
        inverse_name: &str,
    ) -> Result<Vec<Self::Holon>, HolonError>;

    /// What a message calls the holon: its key or, if it has none, its id.
    fn identity(&self, holon: Self::Holon) -> String;

    /// The holon as a client refers to it.
    fn reference(&self, holon: Self::Holon) -> HolonReferenceWire;
}
