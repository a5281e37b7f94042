//! What an exploration has learnt beside its findings, as reports have it.

use dance_report::stored::findings::{Against, Explored};
use dance_report::stored::permissions::{Permission, Right, Rights};
use happ_cases::app::{App, TypeId};
use happ_cases::checks::{is_named_as_a_read, words_of};
use happ_cases::judge::Attempt;
use happ_cases::play::WriteKind;

use crate::campaign::Tally;
use crate::explored_app::ExploredApp;
use crate::knowledge::Knowledge;
use crate::old_build::counterpart;
use crate::triage::Findings;

pub(super) fn summary(
    explored: &ExploredApp,
    knowledge: &Knowledge,
    findings: &Findings<'_>,
    tally: &Tally,
) -> Explored {
    let titles = |functions: Vec<usize>| {
        functions
            .into_iter()
            .map(|it| explored.functions[it].title.clone())
            .collect()
    };
    let mut personal = knowledge.those(|it| it.doubts > 0);
    personal.retain(|it| !findings.blames(&explored.functions[*it].name));
    let mut always_empty =
        knowledge.those(|it| it.is_a_read() && !it.has_told && !it.touches.is_empty());
    always_empty.retain(|it| is_named_as_a_read(&explored.functions[*it].name));
    let chances = words_of(|it| it.compares_builds() == explored.old.is_some())
        .into_iter()
        .map(|it| (it.to_owned(), tally.chances.get(it).copied().unwrap_or(0)));
    let all = Explored {
        agents: explored.agents.clone(),
        cases: tally.cases,
        calls: tally.coverage.calls(),
        not_compared: titles(personal),
        colliding: titles(knowledge.those(|it| it.collides)),
        always_empty: titles(always_empty),
        permissions: explored
            .types
            .iter()
            .map(|it| permission(explored, knowledge, it))
            .collect(),
        chances: chances.collect(),
        kept: tally.kept,
        ..Explored::default()
    };
    let Some(old) = &explored.old else { return all };
    let only_in = |app: &App, other: &App| {
        let own = app
            .catalog
            .offered()
            .filter(|(zome, name)| counterpart(other, zome, name).is_none());
        own.map(|(zome, name)| app.catalog.title(zome, name))
            .collect()
    };
    let is_told = |function: &&String| {
        findings
            .confirmed
            .iter()
            .any(|it| it.functions().contains(function))
    };
    let against = Against {
        path: old.path.to_string_lossy().into_owned(),
        is_the_same_network: old.can_upgrade,
        written_cases: tally.written,
        only_in_old: only_in(&old.app, explored.app()),
        only_in_new: only_in(explored.app(), &old.app),
        by_chance: findings
            .by_chance
            .iter()
            .filter(|it| !is_told(it))
            .cloned()
            .collect(),
    };
    // The rest is what the checks of one build have to say.
    Explored {
        against: Some(against),
        not_compared: Vec::new(),
        colliding: Vec::new(),
        permissions: Vec::new(),
        ..all
    }
}

fn permission(explored: &ExploredApp, knowledge: &Knowledge, subject: &TypeId) -> Permission {
    let rights = |kind: WriteKind| {
        let [author, stranger] = [false, true].map(|is_by_a_stranger| {
            let attempt = Attempt {
                subject: subject.clone(),
                kind,
                is_by_a_stranger,
            };
            match knowledge.permissions.get(&attempt) {
                Some(true) => Right::Accepted,
                Some(false) => Right::Refused,
                None => Right::NotTried,
            }
        });
        Rights { author, stranger }
    };
    let (app, is_link) = (explored.app(), subject.is_link);
    Permission {
        role: subject.role.clone(),
        is_link,
        is_private: app.is_private(subject),
        name: app.type_name(subject),
        title: app.unique_type_title(subject),
        create: rights(subject.making()),
        update: (!is_link).then(|| rights(WriteKind::Update)),
        delete: rights(if is_link {
            WriteKind::DeleteLink
        } else {
            WriteKind::Delete
        }),
    }
}
