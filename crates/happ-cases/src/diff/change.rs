//! One thing that a client or stored data may notice.

use serde::Serialize;

#[derive(Debug, Serialize)]
pub(super) struct Change {
    pub kind: ChangeKind,
    pub breaking: bool,
    pub role: String,
    pub zome: Option<String>,
    /// Of the function or the type.
    pub name: Option<String>,
    pub sentence: String,
    /// An input that the old build takes.
    pub example: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ChangeKind {
    RoleRemoved,
    FunctionRemoved,
    InputRefused,
    FieldIgnored,
    ResultReshaped,
    TypeRemoved,
    TypeReordered,
    VisibilityChanged,
    RoleAdded,
    FunctionAdded,
    InputChanged,
    ResultChanged,
    TypeAdded,
    NeedsRestart,
}

#[derive(Default)]
pub(super) struct Changes {
    pub all: Vec<Change>,
    pub not_compared: Vec<String>,
}

impl ChangeKind {
    fn is_breaking(self) -> bool {
        match self {
            Self::RoleRemoved
            | Self::FunctionRemoved
            | Self::InputRefused
            | Self::FieldIgnored
            | Self::ResultReshaped
            | Self::TypeRemoved
            | Self::TypeReordered
            | Self::VisibilityChanged => true,
            Self::RoleAdded
            | Self::FunctionAdded
            | Self::InputChanged
            | Self::ResultChanged
            | Self::TypeAdded
            | Self::NeedsRestart => false,
        }
    }
}

impl Changes {
    /// The zome and the name are empty if it has none.
    pub fn add(
        &mut self,
        kind: ChangeKind,
        [role, zome, name]: [&str; 3],
        sentence: String,
    ) -> &mut Change {
        let [zome, name] = [zome, name].map(|it| (!it.is_empty()).then(|| it.to_owned()));
        self.all.push_mut(Change {
            kind,
            breaking: kind.is_breaking(),
            role: role.to_owned(),
            zome,
            name,
            sentence,
            example: None,
        })
    }
}
