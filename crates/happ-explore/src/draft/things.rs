//! Values that earlier calls have left.

use happ_cases::inspect::{mentions, words};

use super::drafter::{Choice, Drafter, Site, choice};
use super::input::Lack;
use crate::pool::Thing;
use crate::sort::{Form, Sort, Standing};

/// A sort that is a fifth as likely to work as the best is worth taking from a given call.
const FAIR_SHARE: f64 = 0.2;

/// Where a value comes from.
pub(super) enum Source<'a, T> {
    Left(&'a Sort),
    Made(T),
}

pub(super) enum Drawn<'a, T> {
    Left(&'a Thing),
    Made(T),
    /// The case has no such thing yet.
    Lacking,
}

impl<'a> Drafter<'a> {
    /// The sorts of plain value that fit. One from a field of a like name is likelier.
    pub(super) fn sorts_like<T>(
        &self,
        site: &Site,
        fits: impl Fn(&Form) -> bool,
    ) -> Vec<Choice<Source<'a, T>>> {
        let sorts = self.lore.sorts.values().filter(|it| fits(&it.form));
        let is_key = site.is_named_any(&["id", "ids", "key", "uuid", "slug", "code", "token"]);
        let likely = if self.habits().has_written && !is_key {
            0.15
        } else {
            1.0
        };
        let each = sorts.map(|sort| {
            let shares_a_word = words(&sort.noun).iter().any(|it| mentions(&site.name, it));
            let prior = match () {
                () if sort.noun == site.name => likely,
                () if shares_a_word => likely / 2.0,
                () if self.habits().has_written => 0.005,
                () => 0.1,
            };
            choice(&sort.label, prior, Source::Left(sort))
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
        let wished = Vec::from_iter(choices.iter().zip(&weights).map(|(it, weight)| {
            let is_fair = *weight >= least && self.is_free(site);
            if is_fair && self.wished(&it.label).is_some() {
                *weight
            } else {
                0.0
            }
        }));
        let is_wished = wished.iter().any(|it| *it > 0.0);
        if is_wished {
            weights = wished;
        }
        let thing = match self.choose_by(site, choices, weights) {
            Some(Source::Made(what)) => return Drawn::Made(what),
            Some(Source::Left(sort)) => match self.wished(&sort.label) {
                Some(thing) if !self.wish.odd.contains(&site.aside("@").path) && is_wished => {
                    Some(thing)
                }
                _ => self.thing_of(site, sort),
            },
            None => None,
        };
        thing.map_or(Drawn::Lacking, Drawn::Left)
    }

    /// The thing of that sort in the call which the input is to be about. A write keeps to new texts.
    fn wished(&self, label: &str) -> Option<&'a Thing> {
        let mut things = self.pool.involved_in(self.wish.about?);
        let thing = things.find(|it| it.sort.label == label)?;
        let is_content = self.habits().has_written && thing.sort.form.hash_kind().is_none();
        let is_key = words(&thing.sort.noun)
            .iter()
            .any(|it| ["id", "key", "uuid"].contains(&&**it));
        (!is_content || is_key).then_some(thing)
    }

    fn thing_of(&mut self, site: &Site, sort: &Sort) -> Option<&'a Thing> {
        let things = self.pool.things.iter();
        let all = Vec::from_iter(things.filter(|it| it.sort.label == sort.label));
        let standing = match sort.form.subject() {
            Some(_) => self.standing(site, &all)?,
            None => Standing::Own,
        };
        let mut fitting = all.clone();
        fitting.retain(|it| it.standing(self.by) == standing);
        if fitting.is_empty() {
            let sort = sort.label.clone();
            self.lack.get_or_insert(Lack { sort, standing });
            fitting = all;
        }
        let latest = fitting.last().filter(|_| self.dice.percent(50));
        latest.or_else(|| self.dice.pick(&fitting)).copied()
    }

    fn standing(&mut self, site: &Site, things: &[&Thing]) -> Option<Standing> {
        let mut priors = vec![
            (Standing::Own, 1.0),
            (Standing::Stale, 0.1),
            (Standing::Deleted, 0.04),
        ];
        if self.ground.agents.len() > 1 {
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
            if things.iter().any(|it| it.standing(by) == choice.what) {
                *weight *= 5.0;
            }
        }
        self.choose_by(&site, choices, weights)
    }
}
