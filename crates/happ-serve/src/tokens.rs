//! The tokens with which clients connect to one conductor's apps.

use std::collections::HashMap;
use std::time::Duration;

use holochain_conductor_api::{AppAuthenticationTokenIssued, IssueAppAuthenticationTokenPayload};
use sweet_stage::holochain::prelude::Timestamp;

use crate::wire::new_secret;

#[derive(Default)]
pub struct Tokens(HashMap<Vec<u8>, Token>);

struct Token {
    app: String,
    expires_at: Option<Timestamp>,
    is_single_use: bool,
}

impl Tokens {
    /// An expiry of 0 is none.
    pub fn issue(
        &mut self,
        request: IssueAppAuthenticationTokenPayload,
        now: Timestamp,
    ) -> AppAuthenticationTokenIssued {
        let lifetime = Some(Duration::from_secs(request.expiry_seconds)).filter(|it| !it.is_zero());
        let (token, expires_at) = (
            new_secret().into_bytes(),
            lifetime.map(|it| now.saturating_add(&it)),
        );
        let known = Token {
            app: request.installed_app_id,
            expires_at,
            is_single_use: request.single_use,
        };
        self.0.insert(token.clone(), known);
        AppAuthenticationTokenIssued { token, expires_at }
    }

    /// The id of the app that `token` opens.
    pub fn redeem(&mut self, token: &[u8], now: Timestamp) -> Option<String> {
        let known = self
            .0
            .get(token)
            .filter(|it| it.expires_at.is_none_or(|end| now < end))?;
        let app = known.app.clone();
        if known.is_single_use {
            self.revoke(token);
        }
        Some(app)
    }

    pub fn revoke(&mut self, token: &[u8]) {
        self.0.remove(token);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_ends_with_its_one_use_or_its_time() {
        let (mut tokens, minute) = (Tokens::default(), Timestamp(60_000_000));
        let usual = || IssueAppAuthenticationTokenPayload::for_installed_app_id("forum".into());
        let [once, late, lasting] = [
            usual(),
            usual(),
            usual().single_use(false).expiry_seconds(0),
        ]
        .map(|it| tokens.issue(it, Timestamp(0)).token);
        let mut opens = |token: &[u8], now| tokens.redeem(token, now).is_some();

        assert_eq!([0; 2].map(|_| opens(&once, Timestamp(1))), [true, false]);
        assert!(!opens(&late, minute));
        assert_eq!([0; 2].map(|_| opens(&lasting, minute)), [true; 2]);
        assert!(!opens(b"guessed", minute));
    }
}
