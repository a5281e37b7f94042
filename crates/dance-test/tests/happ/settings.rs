//! What a hApp's `dance.yaml` says.

use dance_test::happ::{App, AppError};
use rstest::rstest;

use crate::support::{assert_fails, play_file};

/// The board's first role, with these settings.
fn open(settings: &str) -> Result<App, AppError> {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    board_happ::WASMS
        .iter()
        .for_each(|(name, wasm)| write(*name, wasm));
    write("sampler.wasm", test_happs::SAMPLER_WASM);
    write("dna.yaml", board_happ::DNA_MANIFESTS[0].1.as_bytes());
    write(
        "dance.yaml",
        format!("version: 1\nhapp: dna.yaml\n{settings}").as_bytes(),
    );
    App::open(folder.path())
}

#[test]
fn each_setting_reaches_the_conductor() {
    let app = open(
        "properties: {board: {progenitor: $alice}}
membrane_proofs: {phone: {board: {$signature: {by: alice, of: $phone}}}}
init_properties: {alice: {board: Welcome}}
coordinators: {extra: sampler.wasm}
without_arc: [phone]",
    );
    let text = "cases:
- name: founded
  agents: [alice, phone]
  steps:
  - {call: properties, returns: {progenitor: $alice}}
  - {call: post, input: Later}
  - {call: posts, by: phone, returns: [Welcome, Later]}
  - {go_offline: phone}
  - {call: post, input: Unseen}
  - {call: posts, by: phone, returns: {$contains: [Unseen]}}
- {name: uninvited, agents: [alice, bob], steps: [{call: posts}]}";
    let reports = play_file(app.unwrap(), text);
    assert_fails(
        &reports[0],
        6,
        &["alice's post (step 2) and alice's post (step 5) wrote has not been delivered"],
    );
    assert!(
        reports[1].to_string().contains("not invited"),
        "{}",
        reports[1]
    );
}

#[rstest]
#[case("properties: {progenitor: $alice}", "no role `progenitor`")]
#[case(
    "membrane_proofs: {bob: {board: {code: 1}}}",
    "write `{$packed: VALUE}`"
)]
#[case("coordinators: {extra: absent.wasm}", "build the zome")]
#[case(
    "coordinators: {extra: {path: sampler.wasm, depends_on: rulez}}",
    "no integrity zome is named"
)]
#[case("coordinators: {extra: dna.yaml}", "is not a WASM module")]
#[case("without_arcs: [bob]", "unknown field `without_arcs`")]
fn a_wrong_setting_is_named_at_its_line(#[case] settings: &str, #[case] text: &str) {
    let error = open(settings).unwrap_err().to_string();
    assert!(
        error.contains(text) && error.contains("dance.yaml:3:"),
        "{error}"
    );
}

#[test]
fn a_zome_that_is_older_than_its_source_is_not_opened() {
    let folder = tempfile::tempdir().unwrap();
    test_happs::lay_out_forum(folder.path()).unwrap();
    let wasm = folder.path().join(test_happs::BUILT).join("forum.wasm");
    let wasm = std::fs::File::options().append(true).open(wasm).unwrap();
    wasm.set_modified(std::time::UNIX_EPOCH).unwrap();
    let error = dance_test::happ::App::open(folder.path())
        .unwrap_err()
        .to_string();
    assert!(error.contains("forum.wasm is older than"), "{error}");
}
