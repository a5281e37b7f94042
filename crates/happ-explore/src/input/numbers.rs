//! Numbers.

use happ_cases::encode::integer_range;
use happ_cases::term::Term;
use happ_cases::value::Value;

use super::drafter::{Drafter, ODD, Site, choice};
use super::known_values::{Drawn, Source};
use crate::value_kind::Form;

/// A place gets no larger number until it has had this one, and that has not made as many writes.
pub(crate) const SOME: u64 = 12;
/// In seconds: 2020 and 2040. The clock would make each run's calls differ.
const TIMES: [(&str, i128); 2] = [("past", 1_577_836_800), ("future", 2_208_988_800)];
const TIME_WORDS: [&str; 14] = [
    "at",
    "time",
    "timestamp",
    "date",
    "since",
    "until",
    "start",
    "end",
    "before",
    "after",
    "expires",
    "deadline",
    "created",
    "modified",
];

impl Drafter<'_> {
    pub(super) fn integer(&mut self, site: &Site, name: &str) -> Term {
        let (range, profile) = (integer_range(name), self.profile());
        let (least, most) = (range.start, range.end - 1);
        let is_a_time = site.is_named_any(&TIME_WORDS) && most > u32::MAX.into();
        let mut all = vec![
            choice("one", if is_a_time { 0.1 } else { 1.0 }, 1),
            choice("zero", 0.4, 0),
            choice("a few", 0.5, 2 + self.dice.below(4) as i128),
            choice("some", 0.1, SOME.into()),
            choice("minus one", ODD, -1),
            choice("the least", ODD, least),
            choice("the most", ODD, most),
            choice("half the most", ODD, most / 2 + 1),
            choice("many", ODD, 1000),
        ];
        for (when, seconds) in TIMES {
            let moment = seconds + self.dice.below(1000) as i128;
            for (unit, factor, prior) in [("µs", 1_000_000, 1.0), ("ms", 1000, 0.2), ("s", 1, 0.2)]
            {
                let prior = if is_a_time { prior } else { 0.005 };
                all.push(choice(format!("{when} {unit}"), prior, moment * factor));
            }
        }
        for clue in profile.numbers.iter().map(|it| i128::from(*it)) {
            all.push(choice(clue.to_string(), 0.05, clue));
            all.push(choice((clue + 1).to_string(), ODD, clue + 1));
        }
        for operand in profile.compared_numbers.iter().flat_map(|it| [*it, it + 1]) {
            let is_new = all.iter().all(|it| it.what != i128::from(operand));
            all.extend(is_new.then(|| {
                choice(
                    operand.to_string(),
                    self.prior_of_an_operand(),
                    operand.into(),
                )
            }));
        }
        let is_costly = profile.costly.contains(&site.place);
        let is_bounded = is_costly || (!is_a_time && profile.score(&site.place, "some").tries == 0);
        let bound = if is_costly {
            SOME - 1
        } else if is_bounded {
            SOME
        } else {
            u64::MAX
        };
        let allowed = least..=most.min(bound.into());
        all.retain(|it| allowed.contains(&it.what));
        let mut choices = self.sorts_like(site, |it| *it == Form::Integer && !is_costly);
        choices.extend(
            all.into_iter()
                .map(|it| choice(it.label, it.prior, Source::Made(it.what))),
        );
        let fits = |it: &Value| {
            let number = it.as_i64().map(i128::from).or(it.as_u64().map(i128::from));
            number.is_some_and(|it| allowed.contains(&it))
        };
        let term = match self.draw(site, choices) {
            Drawn::Left(known_value) if fits(&known_value.value) => known_value.term.clone(),
            Drawn::Left(_) | Drawn::Lacking => return Term::literal(1),
            Drawn::Made(number @ ..0) => Term::literal(number as i64),
            Drawn::Made(number) => Term::literal(number as u64),
        };
        self.settle(site, term)
    }

    pub(super) fn float(&mut self, site: &Site) -> Term {
        let choices = vec![
            choice("a half", 1.0, 0.5),
            choice("some", 0.5, 12.5),
            choice("zero", 0.1, 0.0),
            choice("below zero", ODD, -1.5),
            choice("vast", ODD, 1e38),
        ];
        let number: f64 = self.choose(site, choices).unwrap_or_default();
        self.settle(site, Term::literal(number))
    }
}
