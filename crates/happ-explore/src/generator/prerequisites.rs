//! Drafts an input, and first makes the calls that leave what it needs.

use happ_cases::app::TypeId;
use happ_cases::checks::mentions;
use happ_cases::play::WriteKind;

use super::state::{Done, Generator};
use crate::input::{Draft, Drafter, InputHints, Lack};
use crate::pick::Pick;
use crate::value_kind::Standing;

/// How many calls may stand between one that is wanted and one that needs nothing.
const DEPTH: usize = 4;
/// How many things one input may have made for it.
const LACKS_MET: usize = 3;

pub(super) fn about(call: usize) -> InputHints {
    InputHints {
        about: Some(call),
        ..InputHints::default()
    }
}

impl Generator<'_> {
    pub(super) fn draft(&mut self, function: usize, by: usize, hints: &InputHints) -> Draft {
        let profile = &self.knowledge.functions[function];
        let is_simplest = profile.successes == 0 && (profile.misses == 0 || self.dice.percent(40));
        Drafter {
            uses_examples: self.uses_examples,
            keeps_to_itself: self.keeps_to_itself,
            is_simplest,
            explored: self.explored,
            knowledge: self.knowledge,
            pool: &self.pool,
            dice: &mut self.dice,
            texts_made: &mut self.texts_made,
            function,
            by,
            hints,
            picks: Vec::new(),
            lack: None,
        }
        .draft()
    }

    /// `hints`, with a place given what it has had least.
    pub(super) fn made_odd(
        &mut self,
        function: usize,
        by: usize,
        hints: InputHints,
        may_be: fn(&Pick) -> bool,
    ) -> InputHints {
        let plain = self.draft(function, by, &hints);
        let places = plain
            .picks
            .iter()
            .filter(|it| may_be(it))
            .filter_map(|it| Some((&it.path, 1 + 4 * it.untried?)));
        let places = Vec::from_iter(places);
        let count = if self.dice.percent(5) { 2 } else { 1 };
        let odd = Vec::from_iter((0..count).filter_map(|_| self.dice.weighted(&places).cloned()));
        let kept = plain.without(|it| odd.contains(&it.path));
        let hints = InputHints { kept, odd, ..hints };
        let mut kept = self.draft(function, by, &hints).picks;
        // One call can try a text in all places that have not had it.
        let profile = &self.knowledge.functions[function];
        let shared = kept
            .iter()
            .find(|it| it.is_odd && it.is_a_text && !profile.lonely.contains(&it.label));
        if let Some(label) = shared.map(|it| it.label.clone()) {
            let lacks_it = |it: &&mut Pick| {
                it.is_a_text && !it.is_odd && profile.score(&it.place, &label).tries == 0
            };
            for pick in kept.iter_mut().filter(lacks_it) {
                (pick.label, pick.is_odd, pick.term) = (label.clone(), true, None);
            }
        }
        InputHints {
            kept,
            odd: Vec::new(),
            ..hints
        }
    }

    /// An input for which the case has all that it can get.
    pub(super) fn prepare(
        &mut self,
        function: usize,
        by: usize,
        mut hints: InputHints,
        depth: usize,
    ) -> Draft {
        let mut draft = self.draft(function, by, &hints);
        for _ in 0..LACKS_MET {
            let Some(lack) = draft.lack.take().filter(|_| depth < DEPTH && !self.is_over) else {
                break;
            };
            let is_met = self.supply(&lack, by, depth + 1).is_some();
            (hints.kept, hints.odd) = (draft.picks, Vec::new());
            draft = self.draft(function, by, &hints);
            if !is_met {
                break;
            }
        }
        draft
    }

    pub(super) fn call(
        &mut self,
        function: usize,
        by: usize,
        hints: InputHints,
        depth: usize,
    ) -> Option<Done> {
        let draft = self.prepare(function, by, hints, depth);
        self.make(self.plan_call(function, by, &draft), Some(&draft))
    }

    /// Has `by` write something of this kind and type, and gives the call if it did.
    pub(super) fn write(
        &mut self,
        (kind, subject): (WriteKind, &TypeId),
        by: usize,
        hints: InputHints,
        depth: usize,
    ) -> Option<Done> {
        let writers = self.knowledge.those(|it| it.does(kind, subject));
        let function = self.likeliest(&writers, subject)?;
        self.call(function, by, hints, depth)
            .filter(Done::has_written)
    }

    /// One of `functions`, and most often one that is named for the type.
    pub(super) fn likeliest(&mut self, functions: &[usize], subject: &TypeId) -> Option<usize> {
        let noun = self.explored.app().type_name(subject);
        let weight = |at: usize| {
            let is_named = mentions(&self.explored.functions[at].name, &noun);
            (at, if is_named { 8 } else { 1 })
        };
        self.dice
            .weighted(&Vec::from_iter(functions.iter().copied().map(weight)))
    }

    fn supply(&mut self, lack: &Lack, by: usize, depth: usize) -> Option<()> {
        let value_kind = self.knowledge.value_kinds.get(&lack.value_kind)?.clone();
        let find = |this: &Self, standing: Standing| {
            let mut known_values = this.pool.known_values.iter();
            let known_value = known_values
                .rfind(|it| it.value_kind.label == value_kind.label && it.standing(by) == standing);
            known_value.map(|it| it.call)
        };
        let make = |this: &mut Self, agent: usize| {
            let makers = this
                .knowledge
                .those(|_| true)
                .into_iter()
                .filter(|it| value_kind.makers.contains(it));
            let makers = Vec::from_iter(makers);
            let maker = match value_kind.form.subject() {
                Some(subject) => this.likeliest(&makers, subject)?,
                None => *this.dice.pick(&makers)?,
            };
            let done = this.call(maker, agent, InputHints::default(), depth)?;
            done.answer.result.is_ok().then_some(done.call.id)
        };
        let other = self.other_than(by);
        match lack.standing {
            Standing::Own => make(self, by).map(drop),
            Standing::Unseen => make(self, other).map(drop),
            Standing::Foreign => {
                find(self, Standing::Unseen).or_else(|| make(self, other))?;
                self.agree();
                Some(())
            }
            Standing::Stale | Standing::Deleted => {
                let subject = value_kind.form.subject()?;
                let kind = match (lack.standing == Standing::Stale, subject.is_link) {
                    (true, _) => WriteKind::Update,
                    (false, true) => WriteKind::DeleteLink,
                    (false, false) => WriteKind::Delete,
                };
                let call = find(self, Standing::Own).or_else(|| make(self, by))?;
                self.write((kind, subject), by, about(call), depth)
                    .map(drop)
            }
        }
    }
}
