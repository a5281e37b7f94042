# get_post records that the caller has read another agent's post.
check: read_writes
edits:
  - file: integrity/forum/src/lib.rs
    replace: |-
      HiddenPosts,
    with: |-
      HiddenPosts,
          PostToReaders,
  - file: integrity/forum/src/links.rs
    replace: |-
      LinkTypes::HiddenPosts => unless(
    with: |-
      LinkTypes::PostToReaders => unless(is_author(target), "an agent reads only for itself"),
              LinkTypes::HiddenPosts => unless(
  - file: coordinator/forum/src/posts.rs
    replace: |-
      // Holochain also gives the links that this agent has refused.
    with: |-
      let reader = crate::me()?;
          let readers = links_from(original.clone(), LinkTypes::PostToReaders)?;
          if reader != *first.action().author() && readers.iter().all(|it| it.author != reader) {
              create_link(original.clone(), reader, LinkTypes::PostToReaders, ())?;
          }
          // Holochain also gives the links that this agent has refused.
shown_by:
  - {call: create_post, input: {title: Hello, author: $alice}, as: post}
  - await_agreement
  - {call: get_post, by: bob, input: $post.hash}
