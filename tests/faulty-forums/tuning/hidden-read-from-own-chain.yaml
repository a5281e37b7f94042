# list_posts looks for hidden posts on the caller's own chain, so they are hidden only from the
# moderator.
check: agents_disagree
edits:
  - file: coordinator/forum/src/posts.rs
    replace: |-
      let hidden = links_from(all_posts()?, LinkTypes::HiddenPosts)?;
    with: |-
      let kind = ScopedLinkType::try_from(LinkTypes::HiddenPosts)?.zome_type;
          let hidden: Vec<_> = query(ChainQueryFilter::new().action_type(ActionType::CreateLink))?
              .iter()
              .filter_map(|it| match &it.action().data {
                  ActionData::CreateLink(it) if it.link_type == kind => Some(it.target_address.clone()),
                  _ => None,
              })
              .collect();
  - file: coordinator/forum/src/posts.rs
    replace: |-
      hidden.iter().all(|it| it.target != post.target)
    with: |-
      !hidden.contains(&post.target)
shown_by:
  - {call: create_post, input: {title: Hello, author: $alice}, as: post}
  - {call: hide_post, input: $post.hash}
  - await_agreement
  - {call: list_posts}
  - {call: list_posts, by: bob}
