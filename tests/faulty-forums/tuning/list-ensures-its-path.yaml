# list_posts ensures the path that it reads from, which writes a link if there is none.
check: read_writes
edits:
  - file: integrity/forum/src/lib.rs
    replace: |-
      HiddenPosts,
    with: |-
      HiddenPosts,
          Paths,
  - file: integrity/forum/src/links.rs
    replace: |-
      LinkTypes::HiddenPosts => unless(
    with: |-
      LinkTypes::Paths => None,
              LinkTypes::HiddenPosts => unless(
  - file: coordinator/forum/src/posts.rs
    replace: |-
      let hidden = links_from(all_posts()?, LinkTypes::HiddenPosts)?;
    with: |-
      Path::from("all_posts").typed(LinkTypes::Paths)?.ensure()?;
          let hidden = links_from(all_posts()?, LinkTypes::HiddenPosts)?;
shown_by:
  - {call: list_posts}
