# The rule for an inbox link fetches the message, which is private, so no peer can ever validate the
# link.
check: honest_write_refused
edits:
  - file: integrity/forum/src/lib.rs
    replace: |-
      HiddenPosts,
    with: |-
      HiddenPosts,
          SenderToMessages,
  - file: integrity/forum/src/links.rs
    replace: |-
      LinkTypes::HiddenPosts => unless(
    with: |-
      LinkTypes::SenderToMessages => match target.clone().into_entry_hash() {
                  Some(hash) => {
                      let message = crate::Message::try_from(must_get_entry(hash)?.content)?;
                      unless(*base == message.from.into(), "a message is filed under its sender")
                  }
                  None => Some("only a message is filed"),
              },
              LinkTypes::HiddenPosts => unless(
  - file: coordinator/forum/src/messages.rs
    replace: |-
      create_entry(EntryTypes::Message(Message { from, text })).map(drop)
    with: |-
      let message = Message { from: from.clone(), text };
          let hash = hash_entry(&message)?;
          create_entry(EntryTypes::Message(message))?;
          create_link(from, hash, forum_integrity::LinkTypes::SenderToMessages, ()).map(drop)
shown_by:
  - {call: send_message, input: {to: $bob, text: Psst}}
  - await_agreement
