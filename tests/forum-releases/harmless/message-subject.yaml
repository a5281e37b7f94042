# The author lets a message have an optional subject, which becomes the first line of its text.
# Old clients leave it out and send what they always did, and peers still receive a plain text.
edits:
  - file: coordinator/forum/src/messages.rs
    replace: |-
      to: AgentPubKey,
          text: String,
    with: |-
      to: AgentPubKey,
          text: String,
          /// Goes above the text.
          subject: Option<String>,
  - file: coordinator/forum/src/messages.rs
    replace: |-
      fn send_message(Envelope { to, text }: Envelope)
    with: |-
      fn send_message(Envelope { to, text, subject }: Envelope)
  - file: coordinator/forum/src/messages.rs
    replace: |-
      match call_remote(
    with: |-
      let text = match subject {
              Some(subject) => format!("{subject}\n\n{text}"),
              None => text,
          };
          match call_remote(
