# Paging clamps the end of a page to the list, but not its start.
check: trap
edits:
  - file: coordinator/forum/src/posts.rs
    replace: |-
      pub fn require_post(
    with: |-
      #[derive(Debug, Serialize, Deserialize)]
      struct Page {
          offset: usize,
          limit: usize,
      }

      #[hdk_extern]
      fn list_posts_page(page: Page) -> ExternResult<Vec<ActionHash>> {
          let posts = list_posts(())?;
          let end = page.offset.saturating_add(page.limit).min(posts.len());
          Ok(posts[page.offset..end].to_vec())
      }

      pub fn require_post(
shown_by:
  - {call: list_posts_page, input: {offset: 10, limit: 10}}
