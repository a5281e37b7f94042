# list_posts sizes its result as listed minus hidden, but a post can be hidden twice, or hidden and
# then deleted.
check: trap
edits:
  - file: coordinator/forum/src/posts.rs
    replace: |-
      listed.retain(|post| hidden.iter().all(|it| it.target != post.target));
          Ok(listed
              .into_iter()
              .filter_map(|it| it.target.into_action_hash())
              .collect())
    with: |-
      let mut shown = Vec::with_capacity(listed.len() - hidden.len());
          listed.retain(|post| hidden.iter().all(|it| it.target != post.target));
          shown.extend(listed.into_iter().filter_map(|it| it.target.into_action_hash()));
          Ok(shown)
shown_by:
  - {call: create_post, input: {title: Hello, author: $alice}, as: post}
  - {call: hide_post, input: $post.hash}
  - {call: delete_post, input: $post.hash}
  - {call: list_posts}
