//! The property and relationship names that the runtime gives a meaning to.

use crate::{PropertyName, RelationshipName, ToPropertyName, ToRelationshipName};

named_enum! {
    /// Properties that the runtime reads or writes.
    #[non_exhaustive]
    CorePropertyTypeName {
        /// What a holon is looked up by.
        Key,
        /// Free text about a holon.
        Description,
        /// The name that a descriptor gives its type.
        TypeName,
        /// In a load set, the name of an edge.
        RelationshipName,
        /// In a load set, the key at one end of an edge.
        HolonKey,
        /// Where a record starts in its file.
        StartUtf8ByteOffset,
        /// The file that a bundle or a load error comes from.
        Filename,
        /// The status of a commit.
        CommitRequestStatus,
        /// How many live entries a commit met.
        CommitsAttempted,
        /// How many findings a commit or load made.
        ValidationViolationCount,
        /// The status of a load.
        LoadCommitStatus,
        /// How many holons a load staged.
        HolonsStaged,
        /// How many holons a load saved.
        HolonsCommitted,
        /// How many forward edges a load staged.
        LinksCreated,
        /// How many errors a load met.
        ErrorCount,
        /// How many files a load held.
        TotalBundles,
        /// How many records a load held.
        TotalLoaderHolons,
        /// A load's result in one line.
        DanceSummary,
        /// The kind of a load error.
        ErrorType,
        /// The text of a load error.
        ErrorMessage,
        /// The key of the record that a load error is about.
        LoaderHolonKey,
        /// The key that a load could not find.
        UnresolvedKey,
        /// The finding behind a load error, as MessagePack.
        Finding,
    }
}

named_enum! {
    /// Relationships that the runtime reads or writes.
    #[non_exhaustive]
    CoreRelationshipTypeName {
        /// From a holon to its type.
        DescribedBy,
        /// From a type to the holons it describes.
        Instances,
        /// From a type to its parent.
        Extends,
        /// From a descriptor to its schema.
        ComponentOf,
        /// From a holon to its space.
        OwnedBy,
        /// From a version to the one it was made from.
        Predecessor,
        /// From a version to those made from it.
        Successor,
        /// From a load set to its bundles.
        Contains,
        /// From a bundle to its records.
        BundleMembers,
        /// From a record to its edges.
        HasRelationshipReference,
        /// From an edge to its source.
        ReferenceSource,
        /// From an edge to its targets.
        ReferenceTarget,
        /// From a commit response to what it saved.
        SavedHolons,
        /// From a commit response to what was abandoned or failed to save.
        AbandonedHolons,
        /// From a commit response to the holons with findings.
        RejectedHolons,
        /// From a load response to its errors.
        HasLoadError,
    }
}

macro_rules! core_name {
    ($core:ty, $name:ident, $convert:ident::$to:ident, $as:ident) => {
        impl $core {
            /// The name as holons carry it.
            pub fn $as(&self) -> $name {
                $name(self.as_str().into())
            }
        }

        impl $convert for $core {
            fn $to(self) -> $name {
                self.$as()
            }
        }

        impl $convert for &$core {
            fn $to(self) -> $name {
                self.$as()
            }
        }
    };
}

core_name!(
    CorePropertyTypeName,
    PropertyName,
    ToPropertyName::to_property_name,
    as_property_name
);
core_name!(
    CoreRelationshipTypeName,
    RelationshipName,
    ToRelationshipName::to_relationship_name,
    as_relationship_name
);
