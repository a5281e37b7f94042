//! `cost_rises`: a call costs at least half as much again as on the old build.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::compared::ComparedStep;
use super::violation::Violation;

const WORD: &str = "cost_rises";

pub(super) struct CostRises;

impl Check for CostRises {
    fn about(&self) -> About {
        About::new(WORD, Topic::Release, Needs::OldBuild)
    }

    fn on_builds(&self, step: &ComparedStep<'_>, learnt: &mut Learnt) -> Vec<Violation> {
        let (Some(old), new, None) = (step.old.map(|it| it.record), step.new.record, step.upgraded)
        else {
            return Vec::new();
        };
        // A refusal costs what was done before it, which a harmless change of order moves.
        let is_known = old.has_succeeded() && new.has_succeeded() && old.cost.instructions > 0;
        let measures = [
            ("instructions", old.cost.instructions, new.cost.instructions),
            ("reads", old.cost.reads, new.cost.reads),
        ];
        let risen = measures
            .into_iter()
            .filter(|(_, old, new)| *old > 0 && 2 * new >= 3 * old);
        let risen = Vec::from_iter(
            risen.map(|(name, old, new)| format!("its {name} go from {old} to {new}")),
        );
        if learnt.chance(WORD, is_known).is_none() || risen.is_empty() {
            return Vec::new();
        }
        let sentence = format!(
            "With the same steps, {} costs at least half as much again as on the old build.",
            new.subject
        );
        vec![Violation {
            details: risen,
            ..Violation::new(WORD, &new.function, sentence)
        }]
    }
}
