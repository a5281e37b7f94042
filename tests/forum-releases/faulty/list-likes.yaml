# The author renames `list_likers` to `list_likes`, to match `list_posts` and `list_comments`. Old
# clients still call the old name, and get an error.
edits:
  - file: coordinator/forum/src/likes.rs
    replace: |-
      if !list_likers(post.clone())?
    with: |-
      if !list_likes(post.clone())?
  - file: coordinator/forum/src/likes.rs
    replace: |-
      fn list_likers(
    with: |-
      fn list_likes(
