# The author stops lookalike nicknames by ignoring spaces, dots, hyphens and underscores in them.
# A nickname such as "Ada Lovelace" that the old version stored is now sought under another
# anchor, so its owner is not found and anyone can take it.
edits:
  - file: coordinator/forum/src/profiles.rs
    replace: |-
      let anchor = nickname_anchor(&profile.nickname)?;
    with: |-
      let anchor = anchor_of(&profile.nickname)?;
  - file: coordinator/forum/src/profiles.rs
    replace: |-
      links_from(nickname_anchor(&nickname)?,
    with: |-
      links_from(anchor_of(&nickname)?,
  - file: coordinator/forum/src/profiles.rs
    replace: |-
      Ok(claims.into_iter().next().map(|it| it.author))
      }
    with: |-
      Ok(claims.into_iter().next().map(|it| it.author))
      }

      /// Nicknames that differ only in what stands between their words are the same.
      fn anchor_of(nickname: &str) -> ExternResult<EntryHash> {
          nickname_anchor(&nickname.replace([' ', '.', '-', '_'], ""))
      }
