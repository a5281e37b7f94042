# create_comment signals the post's author from the call itself, so a refused comment is announced
# too.
check: failed_call_has_effects
edits:
  - file: coordinator/forum/src/signals.rs
    replace: |-
      use crate::me;
      use crate::posts::require_post;

      #[derive(
    with: |-
      #[derive(
  - file: coordinator/forum/src/signals.rs
    replace: |-
      Some(EntryTypes::Comment(comment)) => match require_post(&comment.post)?.author {
                  author if author == me()? => Ok(()),
                  author => send_remote_signal(comment.post, vec![author]),
              },
    with: |-
      Some(EntryTypes::Comment(_)) => Ok(()),
  - file: coordinator/forum/src/comments.rs
    replace: |-
      require_post(&post)?;
          let hash = create_entry(EntryTypes::Comment(comment))?;
    with: |-
      let author = require_post(&post)?.author;
          let hash = create_entry(EntryTypes::Comment(comment))?;
          if author != crate::me()? {
              send_remote_signal(post.clone(), vec![author])?;
          }
shown_by:
  - {call: create_post, input: {title: Hello, author: $alice}, as: post}
  - await_agreement
  - {call: create_comment, by: bob, input: {post: $post.hash, text: ""}}
