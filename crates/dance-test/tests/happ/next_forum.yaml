# The forum's next release, in which each change is of another kind. Its integrity zome stays.
edits:
  # A new function, and one that is gone.
  - file: coordinator/forum/src/posts.rs
    replace: |-
      fn hide_post(original: ActionHash) -> ExternResult<ActionHash> {
    with: |-
      fn count_posts() -> ExternResult<usize> {
          Ok(list_posts(())?.len())
      }

      #[hdk_extern]
      fn bury_post(original: ActionHash) -> ExternResult<ActionHash> {
  # An old client's content is dropped.
  - file: coordinator/forum/src/posts.rs
    replace: "    content: Option<String>,"
    with: |-
      #[serde(rename = "body")]
      content: Option<String>,
  # An old client's message is as good as before.
  - file: coordinator/forum/src/messages.rs
    replace: "    to: AgentPubKey,"
    with: |-
      to: AgentPubKey,
      urgent: Option<bool>,
      #[serde(rename = "words", alias = "text")]
  - file: coordinator/forum/src/messages.rs
    replace: Envelope { to, text }
    with: Envelope { to, text, .. }
  # Twice the reads.
  - file: coordinator/forum/src/likes.rs
    replace: |-
      let likes = links_from(post, LinkTypes::PostToLikers)?;
    with: |-
      links_from(post.clone(), LinkTypes::PostToLikers)?;
      let likes = links_from(post, LinkTypes::PostToLikers)?;
  # Old comments have no tag.
  - file: coordinator/forum/src/comments.rs
    replace: LinkTypes::PostToComments, ())?;
    with: LinkTypes::PostToComments, vec![1])?;
  - file: coordinator/forum/src/comments.rs
    replace: |-
      links.filter_map(|it| target_of(it).transpose()).collect()
    with: |-
      if links.clone().any(|it| it.tag.0.is_empty()) {
          return Err(wasm_error!("a comment has no kind"));
      }
      links.filter_map(|it| target_of(it).transpose()).collect()
  # Each version decodes only its own notices.
  - file: coordinator/forum/src/signals.rs
    replace: "fn recv_remote_signal(post: ActionHash)"
    with: "fn recv_remote_signal((post, _): (ActionHash, u8))"
  - file: coordinator/forum/src/signals.rs
    replace: send_remote_signal(comment.post,
    with: send_remote_signal((comment.post, 1),
