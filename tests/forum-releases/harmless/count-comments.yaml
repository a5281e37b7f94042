# The author adds a function that counts a post's comments. It only reads links that both versions
# write alike, and no other function changes.
edits:
  - file: coordinator/forum/src/comments.rs
    replace: |-
      #[hdk_extern]
      fn delete_comment(
    with: |-
      /// How many comments a post has, without fetching them.
      #[hdk_extern]
      fn count_comments(post: ActionHash) -> ExternResult<usize> {
          Ok(links_from(post, LinkTypes::PostToComments)?.len())
      }

      #[hdk_extern]
      fn delete_comment(
