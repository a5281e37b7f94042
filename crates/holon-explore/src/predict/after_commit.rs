//! The links and lineages of the space, as they will be once a commit is complete.

use std::collections::BTreeSet;

use holon_cases::model::{Change, DraftId, Model, Node, Phase, is_written_anew};
use holons_model::RelationshipName;

/// The entries that a commit may yet write for: not abandoned, and not of a deleted lineage.
pub(super) fn writers(model: &Model) -> impl Iterator<Item = DraftId> {
    model.nursery().filter(|draft| {
        let has_ended = matches!(lineage(model, Node::Draft(*draft)), Node::Version(root) if model.is_deleted(root));
        model.drafts[*draft].phase != Phase::Abandoned && !has_ended
    })
}

pub(super) fn live(model: &Model) -> impl Iterator<Item = DraftId> {
    writers(model).filter(|draft| model.drafts[*draft].phase == Phase::Live)
}

/// The distinct holons that a draft's relationship will link to after the commit.
pub(super) fn members(model: &Model, draft: DraftId, name: &str) -> BTreeSet<Node> {
    occurrences(model, draft, name).into_iter().collect()
}

/// The same with their repeats.
pub(super) fn occurrences(model: &Model, draft: DraftId, name: &str) -> Vec<Node> {
    let holon = model.identity(Node::Draft(draft));
    let mut own = model.bound_members(draft, name);
    let Some(source) = model.drafts[draft].source.map(Node::Version) else {
        return own;
    };
    if holon != source {
        if name == "Predecessor" && !own.is_empty() && !own.contains(&source) {
            own.push(source);
        }
        return own;
    }
    if name == "Predecessor" {
        return own;
    }
    // Every update that keeps this id changes the same saved links, in turn.
    let mut members = Vec::from_iter(model.targets(source, name));
    for update in writers(model).filter(|it| model.identity(Node::Draft(*it)) == source) {
        // The entry that made this version writes all its links, the copied ones too.
        let entry = &model.drafts[update];
        let keeps_its_id = entry.source.map(Node::Version) == Some(source);
        let copied = entry.copied.get(name).filter(|_| keeps_its_id);
        let copied = copied
            .into_iter()
            .flatten()
            .filter(|it| !model.is_deleted(**it));
        let before = Vec::from_iter(copied.map(|it| Node::Version(*it)));
        let mut after = model.bound_members(update, name);
        if is_written_anew(&before, &after) {
            members.retain(|it| !before.contains(it) && !after.contains(it));
        } else {
            members.retain(|it| after.contains(it) || !before.contains(it));
            after.retain(|it| !before.contains(it) && !members.contains(it));
        }
        members.extend(after);
    }
    members
}

/// The entry that an incomplete commit saved as `holon`, whose links are still to come, or else
/// the holon itself.
pub(super) fn as_staged(model: &Model, holon: Node) -> Node {
    let wrote_it = |draft: &DraftId| {
        let draft = &model.drafts[*draft];
        matches!(draft.phase, Phase::Committed(it) if holon == Node::Version(it) && draft.source != Some(it))
    };
    model.nursery().find(wrote_it).map_or(holon, Node::Draft)
}

/// The root of a holon's lineage, or the holon itself if it starts one.
pub(super) fn lineage(model: &Model, holon: Node) -> Node {
    let version = match model.settled(holon) {
        Node::Version(version) => Some(version),
        Node::Draft(draft) => model.drafts[draft].source,
    };
    version.map_or(holon, |it| Node::Version(model.versions[it].root))
}

/// The versions of the holon's lineage that no other will follow.
pub(super) fn heads(model: &Model, holon: Node) -> Vec<Node> {
    let mut versions = versions(model, holon);
    versions.retain(|it| !is_replaced(model, *it));
    versions
}

/// The lineages whose heads will have any version of `member` in the relationship.
pub(super) fn sources(
    model: &Model,
    name: &str,
    inverse: &RelationshipName,
    member: Node,
) -> BTreeSet<Node> {
    let declares = |holon| {
        model
            .declaration(holon, name)
            .is_some_and(|it| it.inverse.as_ref() == Some(inverse))
    };
    let versions = versions(model, member);
    let saved = versions.iter().filter_map(|it| match it {
        Node::Version(version) => Some(model.linked(*version, inverse.as_str())),
        Node::Draft(_) => None,
    });
    let mut sources: Vec<Node> = saved
        .flatten()
        .map(Node::Version)
        .filter(|it| declares(*it))
        .collect();
    for draft in writers(model) {
        let writer = model.identity(Node::Draft(draft));
        if members(model, draft, "DescribedBy").len() == 1 && declares(Node::Draft(draft)) {
            let members = members(model, draft, name);
            sources.retain(|source| *source != writer);
            sources.extend(
                versions
                    .iter()
                    .any(|it| members.contains(it))
                    .then_some(writer),
            );
        }
    }
    sources.retain(|it| !is_replaced(model, *it));
    sources.into_iter().map(|it| lineage(model, it)).collect()
}

/// The saved and staged versions of the holon's lineage. An update of an ended one stands alone.
fn versions(model: &Model, holon: Node) -> Vec<Node> {
    match lineage(model, holon) {
        Node::Version(root) if !model.is_deleted(root) => {
            let staged = new_versions(model).map(Node::Draft);
            let staged = staged.filter(|it| lineage(model, *it) == Node::Version(root));
            model
                .lineage(root)
                .into_iter()
                .map(Node::Version)
                .chain(staged)
                .collect()
        }
        Node::Version(_) | Node::Draft(_) => vec![holon],
    }
}

fn new_versions(model: &Model) -> impl Iterator<Item = DraftId> {
    live(model).filter(|it| {
        model.drafts[*it].source.is_some() && model.drafts[*it].change == Change::Definition
    })
}

fn is_replaced(model: &Model, holon: Node) -> bool {
    matches!(holon, Node::Version(version) if model.versions[version].is_superseded
        || new_versions(model).any(|it| model.drafts[it].source == Some(version)))
}
