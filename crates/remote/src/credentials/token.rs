//! A secret that cannot be printed or stored by accident.

use secrecy::{ExposeSecret, SecretString};

/// It has no `Display` and no `Serialize`, and its `Debug` is redacted.
#[derive(Debug, Clone)]
pub struct Token(SecretString);

impl Token {
    /// Drops the space and line ends that pasting brings along. Blank text is no token.
    /// From here on, it is scrubbed from whatever this process prints, stores or sends.
    pub fn new(text: &str) -> Option<Self> {
        let text = text.trim();
        unskip_secrets::remember(text);
        (!text.is_empty()).then(|| Self(text.into()))
    }

    pub fn expose(&self) -> &str {
        self.0.expose_secret()
    }

    /// Cleans text from a server or a proxy, which may quote the request back.
    pub fn redact(&self, text: &str) -> String {
        text.replace(self.expose(), "[token]")
    }
}
