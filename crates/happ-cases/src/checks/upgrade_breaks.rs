//! `upgrade_breaks`: after an upgrade, a step goes otherwise than it does on either build alone.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::compared::ComparedStep;
use super::versions_clash::clashes;
use super::violation::Violation;
use crate::transcript::Part;

const WORD: &str = "upgrade_breaks";

pub(super) struct UpgradeBreaks;

impl Check for UpgradeBreaks {
    fn about(&self) -> About {
        About::new(WORD, Topic::Release, Needs::Upgrade)
    }

    fn on_builds(&self, step: &ComparedStep<'_>, learnt: &mut Learnt) -> Vec<Violation> {
        Vec::from_iter(violation(step, learnt))
    }
}

fn violation(step: &ComparedStep<'_>, learnt: &mut Learnt) -> Option<Violation> {
    let (upgraded, new) = (step.upgraded?, step.new);
    learnt.chance(WORD, clashes(step).is_empty())?;
    let works_alone =
        new.record.has_succeeded() && step.old.is_none_or(|it| it.record.has_succeeded());
    let parts = [
        (
            Part::Refusal,
            if works_alone {
                "fails"
            } else {
                "ends in another way"
            },
        ),
        (Part::Result, "returns something else"),
        (Part::Writes, "writes something else"),
        (Part::Signals, "leads to other signals"),
        (Part::CallbackWrites, "leads to other writes of callbacks"),
        (Part::RefusedByPeers, "has other writes refused by peers"),
    ];
    parts.into_iter().find_map(|(part, what)| {
        let mut all = step.differences(part, [new, upgraded]);
        // Where the builds themselves differ, nothing says what is right between them.
        match step.old {
            Some(old) if old.record.has_succeeded() == new.record.has_succeeded() => {
                let changed = step.differences(part, [old, new]);
                let is_like_the_old = step.differences(part, [old, upgraded]).is_empty();
                all.retain(|it| !is_like_the_old && !changed.iter().any(|other| it.is_covered_by(other)));
            }
            None if works_alone && part == Part::Refusal => {}
            Some(_) | None => all.clear(),
        }
        let (record, whose) = (upgraded.record, if step.old.is_some() { "either build" } else { "the new build" });
        let sentence = format!("After an upgrade {} {what}, which it does not while all agents run {whose} from the start.", record.subject);
        (!all.is_empty()).then(|| Violation::new(WORD, &record.function, sentence).showing(part, &all, [new, upgraded]))
    })
}
