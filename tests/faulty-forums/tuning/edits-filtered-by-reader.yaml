# get_post trusts the edits of the caller instead of those of the post's author.
check: agents_disagree
edits:
  - file: coordinator/forum/src/posts.rs
    replace: |-
      let latest = updates.rfind(|it| it.author == *first.action().author());
    with: |-
      let author = crate::me()?;
          let latest = updates.rfind(|it| it.author == author);
shown_by:
  - {call: create_post, input: {title: Hello, author: $alice}, as: post}
  - {call: update_post, input: {original: $post.hash, title: Goodbye}}
  - await_agreement
  - {call: get_post, input: $post.hash}
  - {call: get_post, by: bob, input: $post.hash}
