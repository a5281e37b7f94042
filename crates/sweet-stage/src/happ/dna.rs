//! A role's DNA, as Holochain makes it when it installs the hApp.

use holochain::prelude::DnaDefHashed;

use super::bundle;
use super::contents::{Contents, Role};
use crate::error::{Result, StageError};

impl Contents {
    /// With the modifiers that `happ.yaml` has for the role.
    pub fn dna<'a>(&self, role: &'a Role) -> Result<&'a DnaDefHashed> {
        if let Some(known) = role.definition.get() {
            return Ok(known);
        }
        let origin = &format!("role {:?}", role.name);
        let mut listed = self.manifest.app_roles().into_iter();
        let modifiers = listed
            .find(|it| it.name == role.name)
            .map(|it| it.dna.modifiers);
        let modifiers = modifiers.unwrap_or_default().serialized();
        let modifiers = modifiers.map_err(|it| StageError::bundle(origin, it))?;
        // It only hashes, so it needs no runtime.
        let making = bundle::unpack_dna(&role.dna, origin)?.into_dna_file(modifiers);
        let (file, _) =
            futures::executor::block_on(making).map_err(|it| StageError::bundle(origin, it))?;
        Ok(role
            .definition
            .get_or_init(|| file.dna_def_hashed().clone()))
    }
}
