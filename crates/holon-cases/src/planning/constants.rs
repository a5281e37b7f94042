//! The constants that MAP's fixtures use.

use crate::steps::ExpectedLoadStatus;

/// The key of the sample book.
pub const BOOK_KEY: &str =
    "Emerging World: The Evolution of Consciousness and the Future of Humanity";
/// The key of the first sample person.
pub const PERSON_1_KEY: &str = "Roger Briggs";
/// The key of the second sample person.
pub const PERSON_2_KEY: &str = "George Smith";
/// The key of the sample publisher.
pub const PUBLISHER_KEY: &str = "Publishing Company";
/// From a book to its authors.
pub const BOOK_TO_PERSON_RELATIONSHIP: &str = "AuthoredBy";
/// From a book to its publisher.
pub const PUBLISHED_BY: &str = "PublishedBy";
/// From a person to what they edit.
pub const EDITOR_FOR: &str = "EditorFor";
/// The key of the type of books.
pub const BOOK_DESCRIPTOR_KEY: &str = "Book.HolonType";
/// The key of the type of people.
pub const PERSON_DESCRIPTOR_KEY: &str = "Person.HolonType";
/// A description for a count at the start of a case.
pub const ENSURE_DB_EMPTY: &str = "the space holds only its own holon";

/// The figures of a load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CoreSchemaLoadMetrics {
    /// Holons staged.
    pub staged: i64,
    /// Holons saved, and so added to the count.
    pub committed: i64,
    /// Forward links.
    pub links_created: i64,
    /// Errors.
    pub errors: i64,
    /// Files.
    pub total_bundles: i64,
    /// Records.
    pub total_loader_holons: i64,
    /// How the load ends.
    pub commit_status: ExpectedLoadStatus,
}

const fn clean_load(holons: i64, links: i64, files: i64) -> CoreSchemaLoadMetrics {
    CoreSchemaLoadMetrics {
        staged: holons,
        committed: holons,
        links_created: links,
        errors: 0,
        total_bundles: files,
        total_loader_holons: holons,
        commit_status: ExpectedLoadStatus::Complete,
    }
}

/// What `LoadCoreSchema` adds to a provisioned space: nothing, as Core is already there.
pub const CORE_SCHEMA_METRICS: CoreSchemaLoadMetrics = clean_load(0, 0, 0);

/// What loading MAP's `test` package, with its books and people, adds.
pub const BOOK_PERSON_INVERSE_METRICS: CoreSchemaLoadMetrics = clean_load(9, 42, 1);
