//! The Integrity callback as a function that the zome and the memory storage both call.

use super::action::HASH_LENGTH;
use super::violation::require;
use super::{
    HolonNode, LinkKind, PvlViolation, StoredAction, check_smartlink, is_action_hash, key_anchor,
};
use crate::{LocalId, key_of};

/// An action that is about to be accepted or refused.
#[derive(Clone, Copy, Debug)]
pub enum Write<'a> {
    /// A lineage root, with this entry.
    Create(&'a [u8]),
    /// A version with this entry, aimed at that action.
    Update(&'a [u8], &'a LocalId),
    /// The deletion of this action's node.
    Delete(&'a LocalId),
    /// A link.
    CreateLink(LinkWrite<'a>),
    /// The deletion of this action's link.
    DeleteLink(&'a LocalId),
}

/// A link that is about to be accepted or refused.
#[derive(Clone, Copy, Debug)]
pub struct LinkWrite<'a> {
    /// Its type.
    pub kind: LinkKind,
    /// The address that it starts from.
    pub base: &'a [u8],
    /// The address that it points at.
    pub target: &'a [u8],
    /// Its tag.
    pub tag: &'a [u8],
}

/// Why Integrity refuses an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IntegrityError {
    /// A node or a SmartLink breaks a rule.
    #[error(transparent)]
    Pvl(#[from] PvlViolation),
    /// An index link starts from somewhere other than the path given.
    #[error("{0} links must use the canonical `{1}` path base")]
    WrongBase(LinkKind, &'static str),
    /// An index link has a tag where none is allowed.
    #[error("{0} links must use an empty tag")]
    UnexpectedTag(LinkKind),
    /// An index link points at a hash of another kind.
    #[error("{0} links must target an ActionHash")]
    TargetNotAnAction(LinkKind),
    /// An index of lineages points at something other than a root.
    #[error("{0} links must target a HolonNode lineage-root Create action")]
    TargetNotARoot(LinkKind),
    /// An index of versions points at something other than a node of the lineage in its tag.
    #[error("{0} links must target a HolonNode of the lineage in their tag")]
    WrongLineage(LinkKind),
    /// A key index link starts from somewhere other than the path of its target's key.
    #[error("HolonKey links must use the path of their target's key as base")]
    WrongKey,
    /// An index link is deleted.
    #[error("{0} links cannot be deleted")]
    Permanent(LinkKind),
}

/// What the rules need from the place where they run.
pub trait IntegrityHost {
    /// A refusal, or the host's own reason for not knowing yet.
    type Error: From<IntegrityError>;

    /// An action that the write depends on.
    fn action(&self, id: &LocalId) -> Result<StoredAction, Self::Error>;

    /// The address of a path.
    fn anchor(&self, path: &str) -> Result<LocalId, Self::Error>;
}

/// Applies every Integrity rule to `write`, and reports the first that it breaks.
pub fn check_write<H: IntegrityHost>(write: Write<'_>, host: &H) -> Result<(), H::Error> {
    let verdict = match write {
        Write::Create(entry) => HolonNode::from_entry(entry).map(drop),
        Write::Update(entry, original) => {
            HolonNode::from_entry(entry).map_err(IntegrityError::Pvl)?;
            let is_root = matches!(
                host.action(original)?,
                StoredAction::Node { root: None, .. }
            );
            require(is_root, PvlViolation::InvalidUpdateTarget)
        }
        Write::Delete(target) => {
            let is_node = matches!(host.action(target)?, StoredAction::Node { .. });
            require(is_node, PvlViolation::InvalidDeleteTarget)
        }
        Write::CreateLink(link) => match link.kind {
            LinkKind::SmartLink => check_smartlink(link.base, link.target, link.tag),
            _ => return check_index_link(link, host),
        },
        Write::DeleteLink(target) => match host.action(target)? {
            StoredAction::Link {
                kind: LinkKind::SmartLink | LinkKind::LocalHolonSpace,
                ..
            } => Ok(()),
            StoredAction::Link { kind, .. } => return Err(IntegrityError::Permanent(kind).into()),
            _ => Err(PvlViolation::InvalidLinkDeleteTarget),
        },
    };
    verdict.map_err(|violation| IntegrityError::Pvl(violation).into())
}

fn check_index_link<H: IntegrityHost>(link: LinkWrite<'_>, host: &H) -> Result<(), H::Error> {
    let LinkWrite {
        kind,
        base,
        target,
        tag,
    } = link;
    if let Some(path) = kind.anchor() {
        require(
            host.anchor(path)?.0 == base,
            IntegrityError::WrongBase(kind, path),
        )?;
    }
    let indexes_roots = !matches!(kind, LinkKind::HolonKey | LinkKind::HolonVersion);
    require(
        !indexes_roots || tag.is_empty(),
        IntegrityError::UnexpectedTag(kind),
    )?;
    require(
        is_action_hash(target),
        IntegrityError::TargetNotAnAction(kind),
    )?;

    match (kind, host.action(&LocalId(target.to_vec()))?) {
        (LinkKind::HolonKey, StoredAction::Node { root, entry }) => {
            let lineage = root.map(|root| root.0).unwrap_or_default();
            require(lineage == tag, IntegrityError::WrongLineage(kind))?;
            let node: HolonNode = crate::decode(&entry).map_err(|_| IntegrityError::WrongKey)?;
            let key = key_of(&node.property_map).ok_or(IntegrityError::WrongKey)?;
            Ok(require(
                host.anchor(&key_anchor(key.as_str()))?.0 == base,
                IntegrityError::WrongKey,
            )?)
        }
        (
            LinkKind::HolonVersion,
            StoredAction::Node {
                root: Some(root), ..
            },
        ) => {
            let fits = tag
                .split_at_checked(HASH_LENGTH)
                .is_some_and(|(lineage, predecessor)| {
                    lineage == root.0 && is_action_hash(predecessor)
                });
            Ok(require(fits, IntegrityError::WrongLineage(kind))?)
        }
        (LinkKind::HolonKey | LinkKind::HolonVersion, _) => {
            Err(IntegrityError::WrongLineage(kind).into())
        }
        (_, StoredAction::Node { root: None, .. }) => Ok(()),
        _ => Err(IntegrityError::TargetNotARoot(kind).into()),
    }
}
