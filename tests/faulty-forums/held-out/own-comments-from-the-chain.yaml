# list_my_comments reads the caller's chain, where a deleted comment's create remains.
check: deleted_but_listed
edits:
  - file: coordinator/forum/src/comments.rs
    replace: |-
      #[hdk_extern]
      fn delete_comment(
    with: |-
      #[hdk_extern]
      fn list_my_comments() -> ExternResult<Vec<Record>> {
          let kind = forum_integrity::UnitEntryTypes::Comment.try_into()?;
          query(ChainQueryFilter::new().entry_type(kind).include_entries(true))
      }

      #[hdk_extern]
      fn delete_comment(
shown_by:
  - {call: create_post, input: {title: Hello, author: $alice}, as: post}
  - {call: create_comment, input: {post: $post.hash, text: Welcome}, as: comment}
  - {call: delete_comment, input: $comment.hash}
  - {call: list_my_comments}
