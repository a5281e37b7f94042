# delete_post looks for a link to the deletion instead of one to the post.
check: deleted_but_listed
edits:
  - file: coordinator/forum/src/posts.rs
    replace: |-
      delete_entry(original.clone())?;
          unlink(all_posts()?, LinkTypes::AllPosts, original)?;
    with: |-
      delete_entry(original)?;
          unlink(all_posts()?, LinkTypes::AllPosts, deletion.clone())?;
shown_by:
  - {call: create_post, input: {title: Hello, author: $alice}, as: post}
  - {call: delete_post, input: $post.hash}
  - {call: list_posts}
