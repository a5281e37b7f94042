# The author tags the links to comments, to tell them from the replies that are planned, and lists
# only those with the tag. Comments that the old version wrote have no tag, so they vanish from
# their posts.
edits:
  - file: coordinator/forum/src/comments.rs
    replace: |-
      #[hdk_extern]
      fn create_comment(
    with: |-
      /// Marks a comment on the post itself. Replies will have a tag of their own.
      const TOP_LEVEL: &str = "top";

      #[hdk_extern]
      fn create_comment(
  - file: coordinator/forum/src/comments.rs
    replace: |-
      create_link(post, hash.clone(), LinkTypes::PostToComments, ())?;
    with: |-
      let tag = LinkTag::new(TOP_LEVEL);
          create_link(post, hash.clone(), LinkTypes::PostToComments, tag)?;
  - file: coordinator/forum/src/comments.rs
    replace: |-
      links.filter_map(|it| target_of(it).transpose()).collect()
    with: |-
      let links = links.filter(|it| it.tag == LinkTag::new(TOP_LEVEL));
          links.filter_map(|it| target_of(it).transpose()).collect()
