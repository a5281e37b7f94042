//! Fresh reads of saved holons, past the client's caches, and their comparison with the model.

use dance_report::{Difference, Failure, GraphHolon, HolonGraph};
use holons_client::{MapCommand, TransactionAction};
use holons_core::HolonReference;
use holons_model::{
    DanceRequest, DanceType, HolonId, HolonReferenceWire, RequestBody, ResponseBody, SavedHolon,
};

use super::Checked;
use super::compare::{Member, Members, figure, stranger};
use super::player::Player;
use super::values::show_value;
use crate::model::{Node, Provenance, VersionId};

const HOLONS_PER_DANCE: usize = 1000;

/// A version as the space gives it; `None` if it is missing or deleted.
type Read = Option<(SavedHolon, Members)>;

impl Player<'_> {
    /// Every lineage root that get-all lists.
    pub(super) fn listed(&self) -> Checked<Vec<HolonReference>> {
        let command =
            MapCommand::transaction(&self.runtime.reader(), TransactionAction::GetAllHolons);
        Ok(self
            .runtime
            .runtime()
            .execute_command(command)?
            .into_collection()?
            .into_members())
    }

    /// Compares every version that the case saved, linked to or deleted; with `whole_space`, also
    /// that get-all lists the model's lineages and no others.
    pub(super) fn saved_differences(&self, whole_space: bool) -> Checked<Vec<Difference>> {
        let touched: Vec<VersionId> = self.holons.model.touched.iter().copied().collect();
        let mut differences = self.version_differences(&touched)?;
        if whole_space {
            let roots = self.holons.model.live_roots().map(Node::Version);
            let listed = self.holons.members(&self.listed()?);
            differences.extend(self.holons.member_difference(
                "saved lineages",
                roots,
                listed,
                false,
            ));
        }
        Ok(differences)
    }

    pub(super) fn version_differences(&self, versions: &[VersionId]) -> Checked<Vec<Difference>> {
        let mut differences = Vec::new();
        for (&version, read) in versions.iter().zip(self.read_versions(versions)?) {
            let name = self.holons.model.name(Node::Version(version));
            differences.extend(
                self.differences_of(version, read)
                    .into_iter()
                    .map(|it| it.of(name)),
            );
        }
        Ok(differences)
    }

    fn differences_of(&self, version: VersionId, read: Read) -> Vec<Difference> {
        let (model, node) = (&self.holons.model, Node::Version(version));
        let presence = |is_there: bool| if is_there { "readable" } else { "gone" };
        let must_be_there = !model.is_deleted(version);
        let (holon, links) = match read {
            Some(read) if must_be_there => read,
            _ => {
                return figure("state", presence(must_be_there), presence(read.is_some()))
                    .into_iter()
                    .collect();
            }
        };
        if model.versions[version].provenance == Provenance::Unknown {
            return Vec::new();
        }
        let mut differences = self.holons.property_differences(node, &holon.property_map);
        for (what, expected, id) in [
            ("id", version, &holon.saved_id),
            ("lineage", model.versions[version].root, holon.lineage_id()),
        ] {
            let found = self
                .holons
                .node_of_id(id)
                .map_or_else(|| stranger(None), Member::Known);
            differences.extend(self.holons.member_difference(
                what,
                [Node::Version(expected)],
                vec![found],
                false,
            ));
        }
        differences.extend(self.holons.relationship_differences(node, links));
        differences
    }

    /// Two dances for each thousand versions: one for their nodes, one for all their links.
    fn read_versions(&self, versions: &[VersionId]) -> Checked<Vec<Read>> {
        let context = self.runtime.reader();
        let mut reads = Vec::new();
        for chunk in versions.chunks(HOLONS_PER_DANCE) {
            let ids = chunk
                .iter()
                .map(|it| self.holons.id(*it).cloned())
                .collect::<Result<Vec<_>, _>>()?;
            let body = RequestBody::HolonIds(ids.iter().cloned().map(HolonId::from).collect());
            let holons = match context
                .dance(DanceRequest::standalone(
                    DanceRequest::GET_HOLONS_BY_IDS,
                    body,
                ))?
                .into_result()?
            {
                ResponseBody::Holons(holons) if holons.len() == ids.len() => holons,
                _ => {
                    return Err(
                        Failure::new("the guest did not answer with one slot for each id").into(),
                    );
                }
            };
            let present = ids
                .into_iter()
                .zip(&holons)
                .filter(|(_, holon)| holon.is_some());
            let sources: Vec<_> = present
                .map(|(id, _)| HolonReferenceWire::Smart(id))
                .collect();
            let count = sources.len();
            let request = DanceRequest::new(
                DanceRequest::FETCH_ALL_RELATED_HOLONS,
                DanceType::QueryMethod(sources),
                RequestBody::None,
            );
            let mut nodes = match context.dance(request)?.into_result()? {
                ResponseBody::NodeCollection(nodes) if nodes.len() == count => nodes.into_iter(),
                _ => {
                    return Err(Failure::new(
                        "the guest did not answer with one node for each source",
                    )
                    .into());
                }
            };
            reads.extend(holons.into_iter().map(|holon| {
                let (holon, node) = (holon?, nodes.next()?);
                let links = node.relationships.into_iter().map(|(name, members)| {
                    (
                        name,
                        members
                            .iter()
                            .map(|it| self.holons.linked_member(&it.reference, it.key.as_ref()))
                            .collect(),
                    )
                });
                Some((holon, links.collect()))
            }));
        }
        Ok(reads)
    }

    /// What the space holds of the versions that the case saved.
    pub(crate) fn read_graph(&self) -> Checked<HolonGraph> {
        let model = &self.holons.model;
        let is_saved = |it: &VersionId| {
            model.versions[*it].provenance == Provenance::Saved && self.holons.id(*it).is_ok()
        };
        let versions: Vec<VersionId> = model.touched.iter().copied().filter(is_saved).collect();
        let holons = versions
            .iter()
            .zip(self.read_versions(&versions)?)
            .map(|(&version, read)| {
                let node = Node::Version(version);
                let is_readable = read.is_some();
                let (properties, links) = read
                    .map(|(holon, links)| (holon.property_map, links))
                    .unwrap_or_default();
                let is_inverse = |name: &&_| model.versions[version].inverse.contains_key(*name);
                let inverse_names = links
                    .keys()
                    .filter(is_inverse)
                    .map(ToString::to_string)
                    .collect();
                let relationships = links.into_iter().map(|(name, members)| {
                    let mut labels: Vec<String> =
                        members.iter().map(|it| self.holons.label(it)).collect();
                    if !self.holons.is_ordered(node, name.as_str()) {
                        labels.sort();
                    }
                    (name.to_string(), labels)
                });
                GraphHolon {
                    name: model.name(node).to_owned(),
                    is_readable,
                    properties: properties
                        .iter()
                        .map(|(name, value)| (name.to_string(), show_value(Some(value))))
                        .collect(),
                    relationships: relationships.collect(),
                    inverse_names,
                }
            });
        Ok(HolonGraph {
            holons: holons.collect(),
        })
    }
}
