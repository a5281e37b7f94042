//! The limits that constraints set.

use std::fmt;

use holons_core::Measure;

use super::schema::Part;
use crate::import::problem::Span;

/// One end of a range or of a cardinality.
#[derive(Clone, Copy)]
pub(super) struct Bound<'s> {
    /// The constraint, or the relationship if that has the number itself.
    pub holder: Part<'s>,
    pub measure: Measure,
    pub end: holons_core::Bound,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Range<'s> {
    pub least: Option<Bound<'s>>,
    pub most: Option<Bound<'s>>,
}

impl<'s> Bound<'s> {
    /// None, if the constraint cannot be applied.
    pub fn all_of(holder: Part<'s>) -> impl Iterator<Item = Self> {
        holder.constraint().into_iter().flat_map(move |it| {
            let (measure, ends) = (it.measure, it.bounds.unwrap_or_default());
            ends.into_iter().map(move |end| Self {
                holder,
                measure,
                end,
            })
        })
    }

    pub fn admits(self, number: i128) -> bool {
        match self.end.is_minimum {
            true => number >= self.end.inclusive,
            false => number <= self.end.inclusive,
        }
    }

    /// Where `owner` has it, or else what it inherits it through.
    pub fn place_in(self, owner: Part<'s>) -> &'s Span {
        if self.holder == owner {
            return owner.at_value(self.end.parameter);
        }
        let mut links = owner.links("Constraints");
        (links.find(|it| it.0 == self.holder)).map_or(owner.at_link("Extends"), |it| it.1)
    }

    fn is_stated_directly(self) -> bool {
        self.measure == Measure::Members && self.holder.constraint().is_none()
    }
}

impl<'s> Range<'s> {
    /// The bounds that `value_type` sets itself.
    pub fn set_by(value_type: Part<'s>) -> Self {
        Self::tightest(value_type.targets("Constraints").flat_map(Bound::all_of))
    }

    /// The bounds on the members of a relationship or an inverse, inherited ones included.
    pub fn of_members(relationship: Part<'s>) -> Self {
        let all = relationship.reader().member_bounds(relationship.id);
        Self::tightest(all.into_iter().flatten().map(|(id, end)| Bound {
            holder: relationship.schema.part(id),
            measure: Measure::Members,
            end,
        }))
    }

    pub fn tightest(bounds: impl Iterator<Item = Bound<'s>>) -> Self {
        let (least, most): (Vec<_>, Vec<_>) = bounds.partition(|it| it.end.is_minimum);
        Self {
            least: least.into_iter().max_by_key(|it| it.end.inclusive),
            most: most.into_iter().min_by_key(|it| it.end.inclusive),
        }
    }

    pub fn bounds(self) -> impl Iterator<Item = Bound<'s>> {
        self.least.into_iter().chain(self.most)
    }

    /// The minimum of a cardinality, if it asks for any member.
    pub fn needed(self) -> Option<Bound<'s>> {
        self.least.filter(|it| it.end.written > 0)
    }
}

impl fmt::Display for Bound<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { holder, end, .. }, written) = (self, self.end.written);
        if self.is_stated_directly() {
            return write!(f, "`{}` {written}", end.parameter);
        }
        let side = if end.is_minimum { "minimum" } else { "maximum" };
        let exclusive = if end.inclusive == written.into() {
            ""
        } else {
            ", exclusive"
        };
        write!(f, "the {side} {written} ({holder}{exclusive})")
    }
}
