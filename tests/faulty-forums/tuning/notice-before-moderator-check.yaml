# hide_post messages the post's author before validation has checked that the caller is the moderator.
check: failed_call_has_effects
edits:
  - file: coordinator/forum/src/posts.rs
    replace: |-
      require_post(&original)?;
          create_link(all_posts()?, original, LinkTypes::HiddenPosts, ())
    with: |-
      let post = require_post(&original)?;
          if post.author != crate::me()? {
              let notice = format!("Your post \"{}\" was hidden.", post.title);
              call_remote(post.author, zome_info()?.name, "receive_message".into(), None, notice)?;
          }
          create_link(all_posts()?, original, LinkTypes::HiddenPosts, ())
shown_by:
  - {call: create_post, input: {title: Hello, author: $alice}, as: post}
  - await_agreement
  - {call: hide_post, by: bob, input: $post.hash}
