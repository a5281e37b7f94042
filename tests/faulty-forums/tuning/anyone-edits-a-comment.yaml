# The rule for an edited comment checks its text but not who edits it.
check: changed_by_another
edits:
  - file: coordinator/forum/src/comments.rs
    replace: |-
      #[hdk_extern]
      fn delete_comment(
    with: |-
      #[derive(Debug, Serialize, Deserialize)]
      struct CommentChange {
          original: ActionHash,
          text: String,
      }

      #[hdk_extern]
      fn update_comment(CommentChange { original, text }: CommentChange) -> ExternResult<Record> {
          let found = live::<Comment>(original.clone())?;
          let (_, comment) = found.ok_or(wasm_error!("there is no such comment"))?;
          just_written(update_entry(original, EntryTypes::Comment(Comment { text, ..comment }))?)
      }

      #[hdk_extern]
      fn delete_comment(
  - file: integrity/forum/src/entries.rs
    replace: |-
      let EntryTypes::Post(_) = entry else {
    with: |-
      if let EntryTypes::Comment(_) = entry {
              return check(entry, action.author());
          }
          let EntryTypes::Post(_) = entry else {
shown_by:
  - {call: create_post, input: {title: Hello, author: $alice}, as: post}
  - {call: create_comment, input: {post: $post.hash, text: Welcome}, as: comment}
  - await_agreement
  - {call: update_comment, by: bob, input: {original: $comment.hash, text: Mine}}
  - await_agreement
