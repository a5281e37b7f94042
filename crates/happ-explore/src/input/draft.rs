//! An input, with the choices that made it, so that it can be made again with one of them changed.

use happ_cases::term::Term;
use happ_cases::value::Value;

use crate::knowledge::FunctionProfile;
use crate::pick::Pick;
use crate::value_kind::Standing;

/// The label of a hash of nothing that exists.
pub(super) const UNKNOWN: &str = "unknown";

#[derive(Clone)]
pub(crate) struct Draft {
    pub(crate) input: Term,
    pub(crate) picks: Vec<Pick>,
    /// The first thing that it wanted, and that the case does not have.
    pub(crate) lack: Option<Lack>,
}

#[derive(Clone)]
pub(crate) struct Lack {
    pub(crate) value_kind: String,
    pub(crate) standing: Standing,
}

impl Draft {
    pub(crate) fn is_odd(&self) -> bool {
        self.picks.iter().any(|it| it.is_odd)
    }

    /// Whether nothing in it is odd. A text that an earlier call left may be.
    pub(crate) fn is_usual(&self) -> bool {
        let mut left = self.picks.iter().filter(|it| !it.is_a_text);
        !self.is_odd()
            && !left.any(|it| {
                it.term
                    .as_ref()
                    .and_then(Term::as_literal)
                    .is_some_and(Value::is_str)
            })
    }

    /// Whether it has a hash of nothing, for want of any other.
    pub(crate) fn is_a_guess(&self) -> bool {
        (self.picks.iter()).any(|it| it.label == UNKNOWN && !it.is_odd)
    }

    /// Its picks, but for those of which `goes` holds and those within them.
    pub(crate) fn without(&self, goes: impl Fn(&Pick) -> bool) -> Vec<Pick> {
        let gone = Vec::from_iter(self.picks.iter().filter(|it| goes(it)));
        let mut kept = self.picks.clone();
        kept.retain(|it| !gone.iter().any(|gone| it.lies_in(gone)));
        // How a hash stands is a part of its choice.
        for pick in &mut kept {
            if gone
                .iter()
                .any(|it| it.path.strip_suffix('@') == Some(&pick.path))
            {
                pick.term = None;
            }
        }
        kept
    }

    /// Where some picks are odd, what came of the call is put down to those alone.
    pub(crate) fn reward(&self, profile: &mut FunctionProfile, credit: f64) {
        let is_odd = self.is_odd();
        for pick in self.picks.iter().filter(|it| it.is_odd == is_odd) {
            profile.reward(&pick.place, &pick.label, credit);
        }

        profile.untried = self.picks.iter().filter_map(|it| it.untried).sum();
        let values = self.picks.iter().filter(|it| it.is_a_plain_value());
        profile.unswept = values.filter_map(|it| it.untried).sum();
    }

    /// Each place that has a value of its own, with that value.
    pub(crate) fn literals(&self) -> impl Iterator<Item = (&String, &Value)> {
        (self.picks.iter()).filter_map(|it| Some((&it.place, it.term.as_ref()?.as_literal()?)))
    }
}
