# Posts are also linked from their author, and delete_post leaves that link.
check: deleted_but_listed
edits:
  - file: integrity/forum/src/lib.rs
    replace: |-
      HiddenPosts,
    with: |-
      HiddenPosts,
          AuthorToPosts,
  - file: integrity/forum/src/links.rs
    replace: |-
      LinkTypes::HiddenPosts => unless(
    with: |-
      LinkTypes::AuthorToPosts => unless(
                  is_author(base) && owner_of(target)?.as_ref() == Some(author),
                  "an agent lists only its own posts",
              ),
              LinkTypes::HiddenPosts => unless(
  - file: coordinator/forum/src/posts.rs
    replace: |-
      create_link(all_posts()?, hash.clone(), LinkTypes::AllPosts, ())?;
    with: |-
      create_link(all_posts()?, hash.clone(), LinkTypes::AllPosts, ())?;
          create_link(crate::me()?, hash.clone(), LinkTypes::AuthorToPosts, ())?;
  - file: coordinator/forum/src/posts.rs
    replace: |-
      #[hdk_extern]
      fn update_post(
    with: |-
      #[hdk_extern]
      fn list_posts_by(author: AgentPubKey) -> ExternResult<Vec<ActionHash>> {
          let links = links_from(author, LinkTypes::AuthorToPosts)?.into_iter();
          Ok(links.filter_map(|it| it.target.into_action_hash()).collect())
      }

      #[hdk_extern]
      fn update_post(
shown_by:
  - {call: create_post, input: {title: Hello, author: $alice}, as: post}
  - {call: delete_post, input: $post.hash}
  - {call: list_posts_by, input: $alice}
