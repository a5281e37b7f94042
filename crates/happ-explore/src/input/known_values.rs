//! Values that earlier calls have left.

use happ_cases::checks::{mentions, words};
use happ_cases::term::flow;

use super::draft::Lack;
use super::drafter::{Choice, Drafter, Site, choice};
use crate::value_kind::{Form, Standing, ValueKind};
use crate::value_pool::KnownValue;

/// A kind of value that is a fifth as likely to work as the best is worth taking from a given call.
const FAIR_SHARE: f64 = 0.2;
const ANOTHER: &str = "another of that kind";

/// Where a value comes from.
pub(super) enum Source<'a, T> {
    Left(&'a ValueKind),
    Made(T),
}

pub(super) enum Drawn<'a, T> {
    Left(&'a KnownValue),
    Made(T),
    /// The case has no such thing yet.
    Lacking,
}

impl<'a> Drafter<'a> {
    /// The kinds of plain value that fit. One from a field of a like name is likelier.
    pub(super) fn sorts_like<T>(
        &self,
        site: &Site,
        fits: impl Fn(&Form) -> bool,
    ) -> Vec<Choice<Source<'a, T>>> {
        let value_kinds = self
            .knowledge
            .value_kinds
            .values()
            .filter(|it| fits(&it.form));
        let is_key = site.is_named_any(&["id", "ids", "key", "uuid", "slug", "code", "token"]);
        let likely = if self.profile().has_written && !is_key {
            0.15
        } else {
            1.0
        };
        let each = value_kinds.map(|value_kind| {
            let shares_a_word = words(&value_kind.noun)
                .iter()
                .any(|it| mentions(&site.name, it));
            let prior = match () {
                () if value_kind.noun == site.name => likely,
                () if shares_a_word => likely / 2.0,
                () if self.profile().has_written => 0.005,
                () => 0.1,
            };
            choice(&value_kind.label, prior, Source::Left(value_kind))
        });
        each.collect()
    }

    pub(super) fn draw<T>(
        &mut self,
        site: &Site,
        choices: Vec<Choice<Source<'a, T>>>,
    ) -> Drawn<'a, T> {
        let mut weights = self.weights(site, &choices);
        let least = FAIR_SHARE * weights.iter().copied().fold(0.0, f64::max);
        let hinted = Vec::from_iter(choices.iter().zip(&weights).map(|(it, weight)| {
            let is_fair = *weight >= least && self.is_free(site);
            if is_fair && self.hinted(&it.label).is_some() {
                *weight
            } else {
                0.0
            }
        }));
        let is_wished = hinted.iter().any(|it| *it > 0.0);
        if is_wished {
            weights = hinted;
        }
        let known_value = match self.choose_by(site, choices, weights) {
            Some(Source::Made(what)) => return Drawn::Made(what),
            Some(Source::Left(value_kind)) => match self.hinted(&value_kind.label) {
                Some(known_value)
                    if !self.hints.odd.contains(&site.aside("@").path) && is_wished =>
                {
                    Some(known_value)
                }
                _ => self.thing_of(site, value_kind),
            },
            None => None,
        };
        known_value.map_or(Drawn::Lacking, |it| {
            Drawn::Left(self.unless_taken(site, it))
        })
    }

    /// A function that joins two things of a kind may refuse to be given one of them twice.
    fn unless_taken(&mut self, site: &Site, drawn: &'a KnownValue) -> &'a KnownValue {
        let taken = Vec::from_iter(
            self.picks
                .iter()
                .filter_map(|it| it.term.as_ref().map(flow)),
        );
        if drawn.value_kind.form.subject().is_none() || !taken.contains(&flow(&drawn.term)) {
            return drawn;
        }
        let (site, profile) = (site.aside("="), self.profile());
        let needs_another = !self.is_free(&site)
            || profile.score(&site.place, ANOTHER).has_got_somewhere
            || (!profile.has_written && profile.misses >= 2 && self.dice.percent(60));
        if !needs_another {
            return drawn;
        }
        self.choose(&site, vec![choice(ANOTHER, 1.0, ())]);
        let (value_kind, standing) = (drawn.value_kind.label.clone(), drawn.standing(self.by));
        let other = self.pool.known_values.iter().rfind(|it| {
            it.value_kind.label == value_kind
                && it.standing(self.by) == standing
                && !taken.contains(&flow(&it.term))
        });
        if other.is_none() {
            self.lack.get_or_insert(Lack {
                value_kind,
                standing,
            });
        }
        other.unwrap_or(drawn)
    }

    /// The value of that kind in the call which the input is to be about. A write keeps to new texts.
    fn hinted(&self, label: &str) -> Option<&'a KnownValue> {
        let mut known_values = self.pool.involved_in(self.hints.about?);
        let known_value = known_values.find(|it| it.value_kind.label == label)?;
        let is_content =
            self.profile().has_written && known_value.value_kind.form.hash_kind().is_none();
        let is_key = words(&known_value.value_kind.noun)
            .iter()
            .any(|it| ["id", "key", "uuid"].contains(&&**it));
        (!is_content || is_key).then_some(known_value)
    }

    fn thing_of(&mut self, site: &Site, value_kind: &ValueKind) -> Option<&'a KnownValue> {
        let known_values = self.pool.known_values.iter();
        let all = Vec::from_iter(known_values.filter(|it| it.value_kind.label == value_kind.label));
        let standing = match value_kind.form.subject() {
            Some(_) => self.standing(site, &all)?,
            None => Standing::Own,
        };
        let mut fitting = all.clone();
        fitting.retain(|it| it.standing(self.by) == standing);
        if fitting.is_empty() {
            let value_kind = value_kind.label.clone();
            self.lack.get_or_insert(Lack {
                value_kind,
                standing,
            });
            fitting = all;
        }
        let latest = fitting.last().filter(|_| self.dice.percent(50));
        latest.or_else(|| self.dice.pick(&fitting)).copied()
    }

    fn standing(&mut self, site: &Site, known_values: &[&KnownValue]) -> Option<Standing> {
        let mut priors = vec![
            (Standing::Own, 1.0),
            (Standing::Stale, 0.1),
            (Standing::Deleted, 0.04),
        ];
        if self.explored.agents.len() > 1 {
            priors.extend([(Standing::Foreign, 0.5), (Standing::Unseen, 0.02)]);
        }
        let choices = Vec::from_iter(
            priors
                .into_iter()
                .map(|(it, prior)| choice(it.word(), prior, it)),
        );
        let (site, by) = (site.aside("@"), self.by);
        let mut weights = self.weights(&site, &choices);
        // What the case has costs nothing.
        for (weight, choice) in weights.iter_mut().zip(&choices) {
            if known_values.iter().any(|it| it.standing(by) == choice.what) {
                *weight *= 5.0;
            }
        }
        if self.keeps_to_itself {
            weights[1..].fill(0.0);
        }
        self.choose_by(&site, choices, weights)
    }
}
