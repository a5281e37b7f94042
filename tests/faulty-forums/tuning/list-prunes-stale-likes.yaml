# list_likers tidies away the caller's like when it finds that the post is gone.
check: read_writes
edits:
  - file: coordinator/forum/src/likes.rs
    replace: |-
      let likes = links_from(post, LinkTypes::PostToLikers)?;
    with: |-
      if require_post(&post).is_err() {
              unlike_post(post)?;
              return Ok(Vec::new());
          }
          let likes = links_from(post, LinkTypes::PostToLikers)?;
shown_by:
  - {call: create_post, input: {title: Hello, author: $alice}, as: post}
  - {call: like_post, input: $post.hash}
  - {call: delete_post, input: $post.hash}
  - {call: list_likers, input: $post.hash}
