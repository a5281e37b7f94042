# An edit bumps a post with a second link, but a delete takes away only the first.
check: deleted_but_listed
edits:
  - file: coordinator/forum/src/posts.rs
    replace: |-
      create_link(change.original, hash.clone(), LinkTypes::PostUpdates, ())?;
    with: |-
      create_link(all_posts()?, change.original.clone(), LinkTypes::AllPosts, ())?;
          create_link(change.original, hash.clone(), LinkTypes::PostUpdates, ())?;
  - file: coordinator/forum/src/posts.rs
    replace: |-
      /// Oldest first, without
    with: |-
      /// By when they last changed, without
  - file: coordinator/forum/src/posts.rs
    replace: |-
      listed.retain(|post| hidden
    with: |-
      let mut seen = HashSet::new();
          listed.reverse();
          listed.retain(|post| seen.insert(post.target.clone()));
          listed.reverse();
          listed.retain(|post| hidden
  - file: coordinator/forum/src/lib.rs
    replace: |-
      delete_link(link.create_link_hash, GetOptions::default())?;
    with: |-
      delete_link(link.create_link_hash, GetOptions::default())?;
                  break;
shown_by:
  - {call: create_post, input: {title: Hello, author: $alice}, as: post}
  - {call: update_post, input: {original: $post.hash, title: Goodbye}}
  - {call: delete_post, input: $post.hash}
  - {call: list_posts}
