# The rule against double posts fetches each of the author's recent entries, private messages
# included.
check: honest_write_refused
edits:
  - file: integrity/forum/src/lib.rs
    replace: |-
      entries::check(&app_entry, action.author())?
    with: |-
      let is_double = match (&app_entry, &action.header.prev_action) {
                      (EntryTypes::Post(post), Some(top)) => repeats(post, top)?,
                      _ => false,
                  };
                  entries::check(&app_entry, action.author())?
                      .or(unless(!is_double, "a post is not sent twice in a row"))
  - file: integrity/forum/src/lib.rs
    replace: |-
      fn wrote(
    with: |-
      /// Whether the last entry at or before `top` is this very post.
      fn repeats(post: &Post, top: &ActionHash) -> ExternResult<bool> {
          let mut next = Some(top.clone());
          while let Some(hash) = next {
              let action = must_get_action(hash)?.hashed.content;
              if let (Some(EntryType::App(_)), Some(hash)) = (action.entry_type(), action.entry_hash()) {
                  let entry = must_get_entry(hash.clone())?.content;
                  return Ok(Post::try_from(entry).is_ok_and(|it| it == *post));
              }
              next = action.header.prev_action;
          }
          Ok(false)
      }

      fn wrote(
shown_by:
  - {call: send_message, input: {to: $bob, text: Psst}}
  - {call: create_post, by: bob, input: {title: Hello, author: $bob}, as: post}
  - await_agreement
