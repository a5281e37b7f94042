//! How each choice of an input is made.

use dance_engine::explore::Dice;
use happ_cases::checks::has_any_word;
use happ_cases::term::Term;
use happ_cases::value::Value;

use super::draft::Lack;
use crate::explored_app::ExploredApp;
use crate::knowledge::{FunctionProfile, Knowledge};
use crate::pick::Pick;
use crate::value_pool::ValuePool;

/// The weights of choices that are made only on purpose, or when nothing else has worked. Those that
/// find most are made first.
pub(super) const ODD_FIRST: f64 = 0.003;
pub(super) const ODD: f64 = 0.0005;
pub(super) const ODD_LAST: f64 = 0.00005;
/// The weight of a choice that has worked, where none of the likely ones has.
const PROVEN: f64 = 0.5;

/// What is asked of an input, beyond that it decodes.
#[derive(Clone, Default)]
pub(crate) struct InputHints {
    /// The picks that are to be made again.
    pub(crate) kept: Vec<Pick>,
    /// The paths that get the choice which they have had least.
    pub(crate) odd: Vec<String>,
    /// The id of a call, whose things are taken where they fit.
    pub(crate) about: Option<usize>,
    /// An entry, whose fields are taken where they fit.
    pub(crate) entry: Option<Value>,
    /// It names nothing private.
    pub(crate) is_public: bool,
    /// It has every struct that it may have, and no other part that it may lack.
    pub(crate) is_unfiltered: bool,
}

pub(crate) struct Drafter<'a> {
    pub(crate) explored: &'a ExploredApp,
    pub(crate) knowledge: &'a Knowledge,
    pub(crate) pool: &'a ValuePool<'a>,
    pub(crate) dice: &'a mut Dice,
    /// How many new texts the case has had.
    pub(crate) texts_made: &'a mut usize,
    pub(crate) function: usize,
    pub(crate) by: usize,
    /// It may take values from the author's cases.
    pub(crate) uses_examples: bool,
    /// It names only the caller, and the caller's own things.
    pub(crate) keeps_to_itself: bool,
    /// Its lists are empty, and it lacks all that it may.
    pub(crate) is_simplest: bool,
    pub(crate) hints: &'a InputHints,
    pub(crate) picks: Vec<Pick>,
    pub(crate) lack: Option<Lack>,
}

/// A place in an input.
#[derive(Clone, Default)]
pub(super) struct Site {
    pub(super) place: String,
    pub(super) path: String,
    /// Of the nearest field, or else of the function.
    pub(super) name: String,
    pub(super) depth: usize,
}

/// One thing that a place can be given, and how likely it is to work before it has been tried.
pub(super) struct Choice<T> {
    pub(super) label: String,
    pub(super) prior: f64,
    pub(super) what: T,
}

pub(super) fn choice<T>(label: impl Into<String>, prior: f64, what: T) -> Choice<T> {
    let label = label.into();
    Choice { label, prior, what }
}

impl Site {
    pub(super) fn within(&self, place: &str, path: &str) -> Self {
        Self {
            place: format!("{}{place}", self.place),
            path: format!("{}{path}", self.path),
            name: self.name.clone(),
            depth: self.depth + 1,
        }
    }

    pub(super) fn field(&self, name: &str) -> Self {
        let step = format!(".{name}");
        let name = name.to_owned();
        Self {
            name,
            ..self.within(&step, &step)
        }
    }

    /// For another choice about the same place.
    pub(super) fn aside(&self, mark: &str) -> Self {
        self.within(mark, mark)
    }

    pub(super) fn is_named_any(&self, hints: &[&str]) -> bool {
        has_any_word(&self.name, hints)
    }
}

impl<'a> Drafter<'a> {
    pub(super) fn profile(&self) -> &'a FunctionProfile {
        &self.knowledge.functions[self.function]
    }

    fn kept(&self, site: &Site) -> Option<&'a Pick> {
        self.hints.kept.iter().find(|it| it.path == site.path)
    }

    /// The value that the place had, if it is to have that again.
    pub(super) fn kept_term(&mut self, site: &Site) -> Option<Term> {
        let term = self.kept(site)?.term.clone()?;
        self.picks.extend(self.kept(site).cloned());
        self.picks.extend(self.kept(&site.aside("@")).cloned());
        Some(term)
    }

    /// Notes the value of a place that has had its choice.
    pub(super) fn settle(&mut self, site: &Site, term: Term) -> Term {
        if let Some(pick) = self.picks.iter_mut().rfind(|it| it.path == site.path) {
            pick.term = Some(term.clone());
        }
        term
    }

    /// Whether the hints leave the choice open.
    pub(super) fn is_free(&self, site: &Site) -> bool {
        self.kept(site).is_none() && !self.hints.odd.contains(&site.path)
    }

    /// For each choice, how likely it is to get somewhere.
    pub(super) fn weights<T>(&self, site: &Site, choices: &[Choice<T>]) -> Vec<f64> {
        let score = |it: &Choice<T>| self.profile().score(&site.place, &it.label);

        let works = |it: &Choice<T>| score(it).credit >= 1.0 && score(it).rate() > 0.3;
        let is_served = choices.iter().any(|it| it.prior >= PROVEN && works(it));
        let needs_odd = !choices.iter().any(|it| it.prior > ODD_FIRST && works(it));
        let has_a_way = choices.iter().any(|it| score(it).has_got_somewhere);
        let weight = |it: &Choice<T>| {
            // However well its name fits.
            if has_a_way && score(it).tries >= 3 && !score(it).has_got_somewhere {
                return it.prior.min(PROVEN) / 200.0;
            }
            let is_proven = !is_served && (it.prior > ODD_FIRST || needs_odd) && works(it);
            let prior = if is_proven {
                it.prior.max(PROVEN)
            } else {
                it.prior
            };
            prior * score(it).rate() * score(it).rate()
        };
        choices.iter().map(weight).collect()
    }

    pub(super) fn choose<T>(&mut self, site: &Site, choices: Vec<Choice<T>>) -> Option<T> {
        let weights = self.weights(site, &choices);
        self.choose_by(site, choices, weights)
    }

    /// As [`choose`](Self::choose), but the choice at `place` is made unless the hints want another.
    pub(super) fn choose_rather<T>(
        &mut self,
        site: &Site,
        choices: Vec<Choice<T>>,
        place: Option<usize>,
    ) -> Option<T> {
        let weights = match place {
            Some(place) => (0..choices.len())
                .map(|it| f64::from(it == place))
                .collect(),
            None => self.weights(site, &choices),
        };
        self.choose_by(site, choices, weights)
    }

    /// How likely an operand of one of the function's comparisons is to be what it wants.
    pub(super) fn prior_of_an_operand(&self) -> f64 {
        if self.profile().successes == 0 {
            0.025
        } else {
            ODD_LAST
        }
    }

    pub(super) fn choose_by<T>(
        &mut self,
        site: &Site,
        mut choices: Vec<Choice<T>>,
        mut weights: Vec<f64>,
    ) -> Option<T> {
        let profile = self.profile();
        let tries = |it: &Choice<T>| profile.score(&site.place, &it.label).tries;
        // Of the many texts and numbers that other fields have had, none is owed a try.
        let is_owed = |it: &&Choice<T>| (ODD..=ODD_FIRST).contains(&it.prior) || it.prior >= 0.03;
        let mut is_odd = self.hints.odd.contains(&site.path);
        if is_odd {
            let rarity = |it: &Choice<T>| {
                let share = match it.prior {
                    ..=ODD_FIRST => it.prior / ODD,
                    _ if is_owed(&it) => 1.0,
                    _ => 0.02,
                };
                share / (1.0 + f64::from(tries(it))).powi(3)
            };
            weights = choices.iter().map(rarity).collect();
        }
        let most = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let shares = Vec::from_iter((0..).zip(weights.iter().map(|it| (it / most * 1e5) as usize)));
        let kept = self.kept(site);
        is_odd |= kept.is_some_and(|it| it.is_odd);
        let again = kept.and_then(|kept| choices.iter().position(|it| it.label == kept.label));
        let chosen = again.or_else(|| self.dice.weighted(&shares))?;
        let untried = choices.iter().filter(is_owed).filter(|it| tries(it) == 0);
        let untried = (choices.len() > 1).then_some(untried.count());
        let Choice { label, what, .. } = choices.swap_remove(chosen);
        self.picks.push(Pick {
            place: site.place.clone(),
            path: site.path.clone(),
            label,
            is_odd,
            is_a_text: false,
            is_refused_by_the_function: false,
            untried,
            term: None,
        });
        Some(what)
    }
}
