//! The loader on MAP's own packages, from the folder that `MAP_SCHEMA_DIR` names.

#[expect(dead_code, reason = "the other test target uses the rest")]
#[path = "dances/space.rs"]
mod space;

use holons_model::LoadSet;
use space::{Space, package};

fn map_package(name: &str) -> LoadSet {
    let folder = std::env::var_os("MAP_SCHEMA_DIR").expect("MAP_SCHEMA_DIR is not set");
    package(std::path::Path::new(&folder).join(name))
}

fn on(core: LoadSet) -> Space {
    let mut space = Space::bare();
    space.provide(core);
    space
}

#[test]
fn maps_packages_load_with_their_published_figures() {
    let mut space = Space::bare();
    assert_eq!(space.provide(map_package("core")), (191, 863));
    assert_eq!(space.provide(map_package("dance")), (83, 384));
    assert_eq!(space.provide(map_package("validation")), (155, 512));
    assert_eq!(space.provide(map_package("test")), (9, 42));
}

#[test]
fn maps_test_package_describes_books_on_either_core() {
    for core in [package("happ/older-core-schema"), map_package("core")] {
        let mut space = on(core);
        assert_eq!(space.provide(map_package("test")), (9, 42));
        space.stage_a("Person", "Ada").with("Name", "Ada");
        space
            .stage_a("Book", "Notes")
            .relate("AuthoredBy", &["Ada"])
            .relate("ReferencesProperty", &["Title.PropertyType"]);
        space.save();
        assert_eq!(space.related("Ada", "AuthorOf"), ["Notes"]);
    }
}

#[test]
fn our_test_schemas_load_and_are_enforced_on_maps_core() {
    use holons_model::Rule::{EnumTokenMembership, IntegerRange, StringLength};

    let mut space = on(map_package("core"));
    space.provide(package("tests/sweetests/schemas/library"));
    space.provide(package("tests/sweetests/schemas/rules"));
    space
        .ship("Argo")
        .with("CallSign", "ABCDEFGHI")
        .with("Draught", 20)
        .with("Rig", "Junk");
    assert_eq!(
        space.broken_rules(),
        [StringLength, IntegerRange, EnumTokenMembership]
    );
    space
        .edit("Argo")
        .with("CallSign", "ABCDEFGH")
        .with("Draught", 19)
        .with("Rig", "Ketch");
    assert_eq!(space.broken_rules(), []);
}

#[test]
fn maps_block_holds_an_author_and_no_holon_for_its_built_in_links() {
    use holons_model::HolonErrorKind::DeletionNotAllowed;
    use holons_model::StagedState::ForUpdateNewVersion;

    for core in [package("happ/older-core-schema"), map_package("core")] {
        let mut space = on(core);
        space.provide(map_package("test"));
        space.stage_a("Person", "Ada");
        space
            .stage_a("Book", "Notes")
            .relate("AuthoredBy", &["Ada"])
            .relate("OwnedBy", &["LocalHolonSpace"]);
        space.save();
        space.update(
            "notes",
            "Notes",
            ForUpdateNewVersion,
            &["AuthoredBy", "OwnedBy"],
        );
        space.save();
        let (ada, notes) = (space.id("Ada"), space.id("Notes"));
        assert_eq!(
            space.delete(ada.clone()).unwrap_err().kind(),
            DeletionNotAllowed
        );
        space.delete(notes).unwrap();
        space.delete(ada).unwrap();
    }
}

#[test]
fn maps_inverse_minimums_between_types_ask_nothing_of_instances() {
    let mut space = on(map_package("core"));
    space.provide(map_package("dance"));
    space
        .stage("Reply")
        .relate("DescribedBy", &["HolonLoadResponse.DanceResponseType"]);
    space.commit();
    let findings = &space.entry("Reply").findings;
    assert!(
        findings
            .iter()
            .all(|it| !it.message.contains("ResponseFor")),
        "{findings:#?}"
    );
}
