//! The tactic that follows one entry: it is created, changed in several ways, and read after each.

use happ_cases::app::TypeId;
use happ_cases::play::WriteKind;
use happ_cases::term::flow;

use super::prerequisites::about;
use super::state::{Done, Generator};
use crate::input::InputHints;
use crate::knowledge::{FunctionProfile, rarity};
use crate::planned_step::PlannedCall;

const READS: usize = 4;

impl Generator<'_> {
    pub(super) fn lifecycle(&mut self) -> Option<()> {
        let (subject, writers) = self.lively_type()?;
        let mut plan: Vec<usize> = Vec::new();
        for _ in 0..1 + self.dice.below(3) {
            plan.push(self.rarest_after(plan.last().copied(), &writers)?);
        }
        let deleters = self
            .knowledge
            .those(|it| it.does(WriteKind::Delete, &subject));
        if !plan.iter().any(|it| deleters.contains(it)) && self.dice.percent(70) {
            plan.extend(self.likeliest(&deleters, &subject));
        }
        let by = self.agent_for(&plan);
        let makers = self
            .knowledge
            .those(|it| it.does(WriteKind::Create, &subject));
        let maker = self.likeliest(&makers, &subject)?;
        let draft = self.prepare(maker, by, InputHints::default(), 0);
        let reader = if self.dice.percent(15) {
            self.any_agent()
        } else {
            by
        };
        // What a list gains by the create is known only if it is read first.
        let is_deleted = plan.iter().any(|it| deleters.contains(it));
        let lists = self.related(Some(maker), |it| it.is_a_read() && it.has_listed, 2);
        let lists = lists.into_iter().filter(|_| is_deleted);
        let first = lists.filter_map(|it| {
            let draft = self.draft(it, reader, &InputHints::default());
            self.make(self.plan_call(it, reader, &draft), None)
        });
        let first = Vec::from_iter(first.map(|it| it.call));
        let made = self.make(self.plan_call(maker, by, &draft), Some(&draft));
        let made = made.filter(Done::has_written)?.call;
        let (functions, mut reads) = (
            self.related(Some(maker), FunctionProfile::is_a_read, READS),
            Vec::new(),
        );
        for (place, function) in plan.iter().copied().enumerate() {
            // A list must be seen both before a delete and after it.
            if reads.is_empty() && deleters.contains(&function) {
                self.show_to(reader, by);
                let each = functions
                    .iter()
                    .filter_map(|it| self.call(*it, reader, about(made.id), 0));
                reads = each.map(|it| it.call).collect();
                for read in &first {
                    let is_it = |it: &PlannedCall| {
                        it.function == read.function && flow(&it.input) == flow(&read.input)
                    };
                    if !reads.iter().any(is_it) {
                        reads.extend(self.again(read).map(|it| it.call));
                    }
                }
            }
            let before = place.checked_sub(1).map(|it| plan[it]);
            *self
                .knowledge
                .sequels
                .entry((before, function))
                .or_default() += 1;
            let Some(done) = self
                .call(function, by, about(made.id), 0)
                .filter(Done::has_written)
            else {
                continue;
            };
            self.show_to(reader, by);
            reads.iter().for_each(|it| _ = self.again(it));
            let count = READS - reads.len().min(READS - 1);
            for function in
                self.related(Some(done.call.function), FunctionProfile::is_a_read, count)
            {
                self.call(function, reader, about(made.id), 0);
            }
        }
        if self.explored.agents.len() > 1 && self.dice.percent(30) {
            self.agree();
            self.compare(Some(&made), READS);
        }
        Some(())
    }

    fn show_to(&mut self, reader: usize, writer: usize) {
        if reader != writer {
            self.agree();
        }
    }

    /// An entry type, with the functions that have written when given one. The more, the likelier.
    fn lively_type(&mut self) -> Option<(TypeId, Vec<usize>)> {
        let written = self.knowledge.functions.iter().flat_map(|it| &it.writes);
        let mut types = Vec::from_iter(
            written
                .filter(|it| it.0 == WriteKind::Create)
                .map(|it| &it.1),
        );
        types.sort();
        types.dedup();
        let writers = |subject: &TypeId| self.knowledge.those(|it| it.works_on().contains(subject));
        let weights = Vec::from_iter(types.iter().map(|it| (*it, writers(it).len())));
        let subject = self.dice.weighted(&weights)?;
        Some((subject.clone(), writers(subject)))
    }

    /// Most often one that has seldom followed `before` on one entry.
    fn rarest_after(&mut self, before: Option<usize>, writers: &[usize]) -> Option<usize> {
        let weight = |it: &usize| {
            let count = self
                .knowledge
                .sequels
                .get(&(before, *it))
                .copied()
                .unwrap_or(0);
            (*it, rarity(count))
        };
        self.dice
            .weighted(&Vec::from_iter(writers.iter().map(weight)))
    }
}
