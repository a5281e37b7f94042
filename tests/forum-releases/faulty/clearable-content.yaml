# The author lets an edit clear a post's content by giving none. Old clients leave the content out
# when they change only the title, so their edits now erase the text.
edits:
  - file: coordinator/forum/src/posts.rs
    replace: |-
      content: Option<String>,
    with: |-
      /// Without it, the post is only a title.
          content: Option<String>,
  - file: coordinator/forum/src/posts.rs
    replace: |-
      change.content.unwrap_or(latest.content)
    with: |-
      change.content.unwrap_or_default()
