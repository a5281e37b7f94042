//! `builds_differ`: the same step has another result, write or refusal than on the old build.

use super::check::{About, Check, Learnt, Needs, Topic};
use super::compared::ComparedStep;
use super::violation::Violation;
use crate::transcript::Part;

/// The check's name.
pub const WORD: &str = "builds_differ";

pub(super) struct BuildsDiffer;

impl Check for BuildsDiffer {
    fn about(&self) -> About {
        About::new(WORD, Topic::Release, Needs::OldBuild)
    }

    fn on_builds(&self, step: &ComparedStep<'_>, learnt: &mut Learnt) -> Vec<Violation> {
        let Some(old) = step.old.filter(|_| step.upgraded.is_none()) else {
            return Vec::new();
        };
        learnt.chance(WORD, true);
        let (sides, record) = ([old, step.new], step.new.record);
        let violation = |function: &str, subject: &str, what: &str| {
            Violation::new(
                WORD,
                function,
                format!("With the same steps, {subject} {what} than on the old build."),
            )
        };
        let own = [
            (Part::Refusal, "ends in another way"),
            (Part::Result, "returns something else"),
            (Part::Writes, "writes something else"),
            (Part::Signals, "leads to other signals"),
            (Part::Faults, "leads to other faults"),
        ];
        let own = own.into_iter().find_map(|(part, what)| {
            let all = Some(step.differences(part, sides)).filter(|it| !it.is_empty())?;
            Some(violation(&record.function, &record.subject, what).showing(part, &all, sides))
        });
        // These are told under their own functions, since any step may set them off.
        let others = [
            (Part::RefusedByPeers, "has other writes refused by peers"),
            (Part::CallbackWrites, "writes something else"),
        ];
        let mut found = Vec::from_iter(own);
        for (part, what) in others {
            let mut all = step.differences(part, sides);
            while let Some(function) = all.first().and_then(|it| it.path.first()).cloned() {
                let its_own =
                    Vec::from_iter(all.extract_if(.., |it| it.path.first() == Some(&function)));
                found.push(violation(&function, &function, what).showing(part, &its_own, sides));
            }
        }
        found
    }
}
