//! How a hApp developer tests with `sweet-stage`.

use sweet_stage::holochain::prelude::{ActionHash, ActionType};
use sweet_stage::{BoxError, Happ, Stage, StageError, Template};

fn stage() -> Result<Stage, StageError> {
    let happ = Happ::from_dna_manifest(notes_happ::DNA_MANIFEST, notes_happ::WASMS)?;
    Ok(Stage::new(happ).agents(["alice", "bob"]))
}

/// Runs once, however many tests and processes ask for it.
fn with_a_welcome() -> Result<Template<ActionHash>, StageError> {
    stage()?.set_up(|cast| Ok(cast.zome("notes").call("add_note", "Welcome")?))
}

#[test]
fn bob_replies_to_the_welcome() -> Result<(), BoxError> {
    let lease = with_a_welcome()?.lease()?;
    let bob = lease.agent("bob")?.zome("notes");

    bob.attempt("reply", (lease.output(), "Thanks"))
        .assert_wrote(&[ActionType::Create, ActionType::CreateLink]);

    let listed: Vec<String> = lease.zome("notes").call("list_notes", ())?;
    assert_eq!(listed, ["Welcome", "Thanks"]);
    Ok(())
}

#[test]
fn a_note_is_removed_only_once() -> Result<(), BoxError> {
    let lease = with_a_welcome()?.lease()?;
    let notes = lease.zome("notes");

    notes.call::<_, ()>("remove_note", lease.output())?;

    notes
        .attempt("remove_note", lease.output())
        .assert_guest_error("no such note");
    Ok(())
}

#[test]
fn only_its_author_removes_a_note() -> Result<(), BoxError> {
    let lease = with_a_welcome()?.lease()?;
    let bob = lease.agent("bob")?.zome("notes");
    bob.attempt("remove_note", lease.output())
        .assert_rejected("only its author removes a note");
    Ok(())
}

#[test]
fn an_empty_note_is_rejected() -> Result<(), BoxError> {
    let lease = with_a_welcome()?.lease()?;
    lease
        .zome("notes")
        .attempt("add_note", "")
        .assert_rejected("a note is never empty")
        .assert_wrote_nothing();
    Ok(())
}

#[test]
fn a_note_reaches_another_conductor() -> Result<(), BoxError> {
    let network = stage()?.scripted().template()?.lease()?;
    let (alice, bob) = (network.agent("alice")?, network.agent("bob")?);

    let note: ActionHash = alice.zome("notes").call("add_note", "Hello")?;
    let read = || {
        bob.zome("notes")
            .call::<_, Option<String>>("read_note", &note)
    };
    assert_eq!(read()?, None);

    alice.deliver_to(&bob)?.assert_accepted();
    assert_eq!(read()?.as_deref(), Some("Hello"));
    Ok(())
}
