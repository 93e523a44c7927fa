//! Tokens in the operating system's keyring, each under the address of its site.

use keyring::Entry;
use url::Url;

use super::Token;

#[derive(Debug, thiserror::Error)]
#[error("the system's keyring cannot be used")]
pub struct KeyringError(#[from] keyring::Error);

/// A machine with no keyring simply has no token in it.
pub fn load(url: &Url) -> Option<Token> {
    Token::new(&entry(url).ok()?.get_password().ok()?)
}

pub fn save(url: &Url, token: &Token) -> Result<(), KeyringError> {
    Ok(entry(url)?.set_password(token.expose())?)
}

/// Says whether there was a token to remove.
pub fn remove(url: &Url) -> Result<bool, KeyringError> {
    match entry(url)?.delete_credential() {
        Ok(()) => Ok(true),
        Err(keyring::Error::NoEntry) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

/// The path counts, since Atlassian's gateway serves every site from one host.
fn entry(url: &Url) -> keyring::Result<Entry> {
    let origin = url.origin().ascii_serialization();
    Entry::new("unskip", &format!("{origin}{}", url.path().trim_end_matches('/')))
}
