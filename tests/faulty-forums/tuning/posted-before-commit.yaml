# create_post signals from the call itself, before validation has had its say.
check: failed_call_has_effects
edits:
  - file: coordinator/forum/src/signals.rs
    replace: |-
      enum Signal {
    with: |-
      pub enum Signal {
  - file: coordinator/forum/src/signals.rs
    replace: |-
      Some(EntryTypes::Post(_)) => emit_signal(Signal::Posted {
                  post: action.hashed.hash,
              }),
    with: |-
      Some(EntryTypes::Post(_)) => Ok(()),
  - file: coordinator/forum/src/posts.rs
    replace: |-
      create_link(all_posts()?, hash.clone(), LinkTypes::AllPosts, ())?;
    with: |-
      create_link(all_posts()?, hash.clone(), LinkTypes::AllPosts, ())?;
          emit_signal(crate::signals::Signal::Posted { post: hash.clone() })?;
shown_by:
  - {call: create_post, input: {title: "", author: $alice}}
