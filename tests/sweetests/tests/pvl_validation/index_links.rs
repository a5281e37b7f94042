//! What Integrity asks of the five types of index link.

use dance_test::conductor_support::*;
use holons_model::LinkKind::{
    self, AllHolonNodes, DeletedLineage, HolonKey, HolonVersion, LocalHolonSpace,
};
use holons_model::{LocalId, key_anchor};
use rstest::rstest;
use sweet_stage::holochain::prelude::ActionType;

use super::{anchor, index, raw_link};
use crate::zome_support::*;

#[rstest]
#[case(AllHolonNodes, "all_holon_nodes")]
#[case(LocalHolonSpace, "local_holon_space")]
#[case(DeletedLineage, "deleted_lineages")]
#[tokio::test]
async fn an_index_of_lineages_goes_from_its_path_to_a_root(
    #[case] kind: LinkKind,
    #[case] path: &str,
) {
    let backend = lease_probe_enabled_conductor().await;
    let probes = backend.probes();
    let root = publish_root(&backend.holons(), "Ada");
    let version = publish_version(&backend.holons(), "Ada", &root);
    let (base, elsewhere) = (anchor(&probes, path), anchor(&probes, "elsewhere"));

    for (base, target, tag, must) in [
        (
            &elsewhere,
            &root,
            &b""[..],
            &*format!("use the canonical `{path}` path base"),
        ),
        (&base, &root, b"tag", "use an empty tag"),
        (&base, &elsewhere, b"", "target an ActionHash"),
        (
            &base,
            &version,
            b"",
            "target a HolonNode lineage-root Create action",
        ),
    ] {
        let outcome = raw_link(&probes, kind, base, target, tag);
        let result = outcome.assert_wrote_nothing().result().as_ref();
        assert_commit_rejected_with_message(result, &format!("{kind} links must {must}"));
    }
    raw_link(&probes, kind, &base, &root, b"").assert_wrote(&[ActionType::CreateLink]);
}

#[tokio::test]
async fn the_indexes_of_keys_and_versions_cannot_lie() {
    let backend = lease_probe_enabled_conductor().await;
    let (holons, probes) = (backend.holons(), backend.probes());
    let (ada, bob) = (publish_root(&holons, "Ada"), publish_root(&holons, "Bob"));
    let version = publish_version(&holons, "Ada", &ada);
    let (ada_key, versions) = (
        anchor(&probes, &key_anchor("Ada")),
        anchor(&probes, "holon_versions"),
    );
    let after = |root: &LocalId| root.0.repeat(2);
    const OF_LINEAGE: &str = "target a HolonNode of the lineage in their tag";

    for (kind, base, target, tag, must) in [
        (
            HolonKey,
            &ada_key,
            &bob,
            vec![],
            "use the path of their target's key as base",
        ),
        (HolonKey, &ada_key, &version, bob.0.clone(), OF_LINEAGE),
        (HolonVersion, &versions, &version, after(&bob), OF_LINEAGE),
        (HolonVersion, &versions, &version, ada.0.clone(), OF_LINEAGE),
        (HolonVersion, &versions, &ada, after(&ada), OF_LINEAGE),
        (
            HolonVersion,
            &ada_key,
            &version,
            after(&ada),
            "use the canonical `holon_versions` path base",
        ),
    ] {
        assert_rejected(
            &raw_link(&probes, kind, base, target, &tag),
            &format!("{kind} links must {must}"),
        );
    }
}

#[rstest]
#[case(AllHolonNodes, "all_holon_nodes")]
#[case(HolonKey, "holon_key:Ada")]
#[case(HolonVersion, "holon_versions")]
#[case(DeletedLineage, "deleted_lineages")]
#[tokio::test]
async fn an_index_link_cannot_be_deleted(#[case] kind: LinkKind, #[case] path: &str) {
    let backend = lease_probe_enabled_conductor().await;
    let probes = backend.probes();
    let root = publish_root(&backend.holons(), "Ada");
    publish_version(&backend.holons(), "Ada", &root);
    raw_link(
        &probes,
        DeletedLineage,
        &anchor(&probes, "deleted_lineages"),
        &root,
        b"",
    )
    .assert_ok::<LocalId>();

    let outcome = probes.attempt("probe_delete_link", &index(&probes, kind, path)[0].link_id);

    assert_rejected(&outcome, &format!("{kind} links cannot be deleted"));
}
