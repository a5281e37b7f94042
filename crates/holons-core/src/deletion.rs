//! What a delete takes with it, and what forbids it.

use std::collections::{BTreeSet, HashSet};

use holons_model::{HolonError, RelationshipName};

use crate::descriptors::{DESCRIBED_BY, Descriptors};
use crate::validation::{SpaceGraph, current_sources};

/// Links that any holon has. MAP marks them `Block`, which would let nothing be deleted.
const BUILT_IN: [&str; 4] = ["DescribedBy", "OwnedBy", "Predecessor", "Successor"];

/// A `DeletionSemantic` other than `Allow`.
#[derive(Clone, Copy)]
enum Semantic {
    Block,
    Cascade,
}

/// A member that has a say in the deletion of its holon.
struct DeletionLink<H> {
    semantic: Semantic,
    name: RelationshipName,
    member: H,
}

/// A version of each lineage that ends if `holon` is deleted, `holon` first. `link_names` gives the
/// names of the links that are saved on a version, in either direction.
///
/// Gives `DeletionNotAllowed` if the type of one of them forbids it, or if one has a member under
/// `Block` that would outlive it.
pub fn lineages_to_delete<G: SpaceGraph>(
    descriptors: &Descriptors<G>,
    holon: G::Holon,
    link_names: impl Fn(G::Holon) -> Result<BTreeSet<RelationshipName>, HolonError>,
) -> Result<Vec<G::Holon>, HolonError> {
    let graph = descriptors.graph();
    let (mut doomed, mut roots) = (vec![holon], HashSet::from([graph.lineage(holon)?]));
    let (mut blocks, mut visited) = (Vec::new(), 0);
    let refusal = |culprit: G::Holon, why: String| {
        let who = match culprit == holon {
            true => "it".to_owned(),
            false => format!("that would delete {}, which", graph.identity(culprit)),
        };
        let holon = graph.identity(holon);
        HolonError::DeletionNotAllowed(format!("{holon} cannot be deleted: {who} {why}"))
    };
    while let Some(&next) = doomed.get(visited) {
        visited += 1;
        for version in graph.versions(next)? {
            let names = link_names(version)?;
            if names.contains(DESCRIBED_BY)
                && let Some(descriptor) = descriptors.described_by(version)?
                && let Some(ban) = descriptors.deletion_ban(descriptor)?
                && !graph.is_superseded(version)?
            {
                let ban = graph.identity(ban);
                let why = format!("is a {ban}, whose InstanceDeletionAllowed is false");
                return Err(refusal(next, why));
            }
            for link in deletion_links(descriptors, version, names)? {
                match link.semantic {
                    Semantic::Block => blocks.push((next, link)),
                    Semantic::Cascade if roots.insert(graph.lineage(link.member)?) => {
                        doomed.push(link.member);
                    }
                    Semantic::Cascade => {}
                }
            }
        }
    }
    for (blocked, DeletionLink { name, member, .. }) in blocks {
        if !roots.contains(&graph.lineage(member)?) {
            let member = graph.identity(member);
            let why = format!("has {member} in {name}, whose DeletionSemantic is Block");
            return Err(refusal(blocked, why));
        }
    }
    Ok(doomed)
}

/// A link counts until a later version replaces the one that wrote it.
fn deletion_links<G: SpaceGraph>(
    descriptors: &Descriptors<G>,
    version: G::Holon,
    mut names: BTreeSet<RelationshipName>,
) -> Result<Vec<DeletionLink<G::Holon>>, HolonError> {
    let (graph, mut deletion_links) = (descriptors.graph(), Vec::new());
    names.retain(|name| !BUILT_IN.contains(&name.as_str()));
    if names.is_empty() {
        return Ok(deletion_links);
    }
    let Some(descriptor) = descriptors.described_by(version)? else {
        return Ok(deletion_links);
    };
    let shape = descriptors.shape(descriptor)?;
    if descriptors.is_schema_content(version, &shape)? {
        return Ok(deletion_links);
    }
    let mut link = |semantic, name: &RelationshipName, members: &[G::Holon]| {
        deletion_links.extend(members.iter().map(|&member| DeletionLink {
            semantic,
            name: name.clone(),
            member,
        }));
    };
    for name in &names {
        if let Some(declared) = shape.relationships.named(name.as_str())
            && !graph.is_superseded(version)?
            && let Some(semantic) = semantic(descriptors, declared.descriptor)?
        {
            link(semantic, name, &graph.related(version, name.as_str())?);
        }
    }
    let is_declared = |name: &RelationshipName| shape.relationships.named(name.as_str()).is_some();
    let has_undeclared = !names.iter().all(is_declared);
    let if_linked = |inverse| match descriptors.type_name(inverse)? {
        Some(name) if names.contains(name.as_str()) => semantic(descriptors, inverse),
        _ => Ok(None),
    };
    for &ancestor in descriptors.chain(descriptor)?.iter() {
        // Much of Core starts at the root, so that is read only for a name that may come from it.
        if !has_undeclared && descriptors.is_holon_root(ancestor)? {
            break;
        }
        for source_type in graph.versions(ancestor)? {
            for (incoming, semantic) in descriptors.incoming(source_type, &shape, if_linked)? {
                let (name, inverse) = (incoming.name.as_str(), &incoming.inverse_name);
                link(
                    semantic,
                    inverse,
                    &current_sources(descriptors, name, inverse, version)?,
                );
            }
        }
    }
    Ok(deletion_links)
}

fn semantic<G: SpaceGraph>(
    descriptors: &Descriptors<G>,
    relationship: G::Holon,
) -> Result<Option<Semantic>, HolonError> {
    let graph = descriptors.graph();
    let value = graph.property(relationship, "DeletionSemantic")?;
    match value.map(|it| it.to_string()).as_deref() {
        None | Some("Allow") => Ok(None),
        Some("Block") => Ok(Some(Semantic::Block)),
        Some("Cascade") => Ok(Some(Semantic::Cascade)),
        Some(other) => Err(HolonError::ValidationError(format!(
            "DeletionSemantic of {} is {other:?}, and not Allow, Block or Cascade",
            graph.identity(relationship)
        ))),
    }
}
