# The author pings the receiver before sending a message, and opens `ping` to peers in `init`. An
# upgrade does not run `init` again, so agents who joined earlier never grant it, and no new build
# can message them even after everyone has upgraded.
edits:
  - file: coordinator/forum/src/lib.rs
    replace: |-
      let open = ["receive_message", "recv_remote_signal"].map(|it| (zome.clone(), it.into()));
    with: |-
      let open = ["ping", "receive_message", "recv_remote_signal"];
          let open = open.map(|it| (zome.clone(), it.into()));
  - file: coordinator/forum/src/messages.rs
    replace: |-
      match call_remote(to, zome_info()?.name, "receive_message".into(), None, text)? {
    with: |-
      let zome = zome_info()?.name;
          // A long text is sent only to an agent who is there to take it.
          let answer = call_remote(to.clone(), zome.clone(), "ping".into(), None, ())?;
          if !matches!(answer, ZomeCallResponse::Ok(_)) {
              return Err(wasm_error!("the message did not arrive: nobody answers"));
          }
          match call_remote(to, zome, "receive_message".into(), None, text)? {
  - file: coordinator/forum/src/messages.rs
    replace: |-
      /// The sender is whoever signed the call, so it cannot be forged.
    with: |-
      /// Tells a peer that this agent is online.
      #[hdk_extern]
      fn ping() -> ExternResult<()> {
          Ok(())
      }

      /// The sender is whoever signed the call, so it cannot be forged.
