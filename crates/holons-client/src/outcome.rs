//! The response holons of commits and loads, as plain values.

use holons_core::{HolonReference, ReadableHolon};
use holons_model::{
    CommitStatus, CorePropertyTypeName as Property, CoreRelationshipTypeName as Relationship,
    HolonError, LoadError, LoadStatus,
};

use crate::fields::Fields;

/// What a commit did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CommitOutcome {
    /// How it ended.
    pub status: CommitStatus,
    /// How many live entries it met.
    pub attempted: i64,
    /// The holons that this attempt saved.
    pub saved: Vec<HolonReference>,
    /// The entries that were abandoned, or whose nodes failed to save.
    pub abandoned: Vec<HolonReference>,
    /// The entries with findings.
    pub rejected: Vec<HolonReference>,
    /// How many findings there are.
    pub violation_count: i64,
}

impl CommitOutcome {
    /// Reads the holon that a commit answered with.
    pub fn read(response: &impl ReadableHolon) -> Result<Self, HolonError> {
        let fields = Fields::of(response, "commit response")?;
        let members = |name| response.related_holons(name).map(|it| it.into_members());
        Ok(Self {
            status: fields.text(Property::CommitRequestStatus)?.parse()?,
            attempted: fields.integer(Property::CommitsAttempted)?,
            saved: members(Relationship::SavedHolons)?,
            abandoned: members(Relationship::AbandonedHolons)?,
            rejected: members(Relationship::RejectedHolons)?,
            violation_count: fields.integer(Property::ValidationViolationCount)?,
        })
    }
}

/// What a load did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadOutcome {
    /// How it ended.
    pub status: LoadStatus,
    /// How many holons it staged.
    pub staged: i64,
    /// How many holons it saved.
    pub committed: i64,
    /// How many forward edges it staged.
    pub links_created: i64,
    /// How many files it held.
    pub bundles: i64,
    /// How many records it held.
    pub loader_holons: i64,
    /// How many findings there are.
    pub violation_count: i64,
    /// Its errors; only the first ones if there are very many.
    pub errors: Vec<LoadError>,
    /// How many errors it met in all.
    pub error_count: i64,
}

impl LoadOutcome {
    /// Reads the holon that a load answered with.
    pub fn read(response: &impl ReadableHolon) -> Result<Self, HolonError> {
        let fields = Fields::of(response, "load response")?;
        let errors = response.related_holons(Relationship::HasLoadError)?;
        Ok(Self {
            status: fields.text(Property::LoadCommitStatus)?.parse()?,
            staged: fields.integer(Property::HolonsStaged)?,
            committed: fields.integer(Property::HolonsCommitted)?,
            links_created: fields.integer(Property::LinksCreated)?,
            bundles: fields.integer(Property::TotalBundles)?,
            loader_holons: fields.integer(Property::TotalLoaderHolons)?,
            violation_count: fields.integer(Property::ValidationViolationCount)?,
            errors: (errors.members().iter().map(load_error)).collect::<Result<_, _>>()?,
            error_count: fields.integer(Property::ErrorCount)?,
        })
    }
}

fn load_error(holon: &HolonReference) -> Result<LoadError, HolonError> {
    let fields = Fields::of(holon, "load error")?;
    Ok(LoadError {
        kind: fields.text(Property::ErrorType)?.parse()?,
        message: fields.text(Property::ErrorMessage)?,
        key: fields.optional_text(Property::LoaderHolonKey)?,
        filename: fields.optional_text(Property::Filename)?,
        offset: fields.offset()?,
        unresolved_key: fields.optional_text(Property::UnresolvedKey)?,
        finding: fields.finding()?,
    })
}
