# The sender's copy of a message has a limit on its length that is checked only after the receiver has
# stored it.
check: failed_call_has_effects
edits:
  - file: integrity/forum/src/entries.rs
    replace: |-
      /// Kept by its receiver alone.
    with: |-
      /// The sender's copy of a message.
      #[hdk_entry_helper]
      #[derive(Clone, PartialEq)]
      pub struct Sent {
          pub to: AgentPubKey,
          pub text: String,
      }

      /// Kept by its receiver alone.
  - file: integrity/forum/src/lib.rs
    replace: |-
      pub use entries::{Comment, Message, Post, Profile};
    with: |-
      pub use entries::{Comment, Message, Post, Profile, Sent};
  - file: integrity/forum/src/lib.rs
    replace: |-
      Message(Message),
    with: |-
      Message(Message),
          #[entry_type(visibility = "private")]
          Sent(Sent),
  - file: coordinator/forum/src/signals.rs
    replace: |-
      Some(EntryTypes::Profile(_)) | None
    with: |-
      Some(EntryTypes::Profile(_) | EntryTypes::Sent(_)) | None
  - file: integrity/forum/src/entries.rs
    replace: |-
      EntryTypes::Message(_) => None,
    with: |-
      EntryTypes::Message(_) => None,
              EntryTypes::Sent(it) => unless(fits(&it.text, 280), "a message has 1 to 280 letters"),
  - file: coordinator/forum/src/messages.rs
    replace: |-
      match call_remote(to, zome_info()?.name, "receive_message".into(), None, text)? {
              ZomeCallResponse::Ok(_) => Ok(()),
    with: |-
      let copy = forum_integrity::Sent { to: to.clone(), text: text.clone() };
          match call_remote(to, zome_info()?.name, "receive_message".into(), None, text)? {
              ZomeCallResponse::Ok(_) => create_entry(EntryTypes::Sent(copy)).map(drop),
shown_by:
  - {call: send_message, input: {to: $bob, text: {$repeat: [x, 281]}}}
