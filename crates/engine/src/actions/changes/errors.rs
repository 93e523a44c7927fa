//! What to do about an edit that was not made.

use unskip_catalog::EditError;
use unskip_model::wording;

use crate::{Error, ErrorKind};

impl From<EditError> for Error {
    fn from(error: EditError) -> Self {
        let kind = match error {
            EditError::ReasonNeedsKey { .. }
            | EditError::Inexpressible(_)
            | EditError::Unverified(_) => ErrorKind::Refused,
            _ => ErrorKind::Input,
        };
        Self { hint: next_step(&error), ..Self::new(kind, error.to_string()) }
    }
}

fn next_step(error: &EditError) -> Option<String> {
    use EditError::*;
    Some(match error {
        UnknownTest { near, .. } | UnknownTarget { near, .. } if !near.is_empty() => {
            format!("Did you mean {}?", near.join(" or "))
        }
        UnknownTest { .. } => "`unskip list` shows the disabled tests.".into(),
        UnknownTarget { .. } => {
            "Use a label such as amd_linux, amd_windows, asan or gfx942.".into()
        }
        NotDisabled { off_on, .. } if off_on.is_empty() => "It is not off on any target.".into(),
        NotDisabled { off_on, .. } => format!("It is off on {}.", wording::list(off_on)),
        AlreadyOff { .. } => "Leave that target out. `unskip show` tells why it is off.".into(),
        Contradictory { .. } => "Drop one of the two changes.".into(),
        EmptyReason(_) => "Say why it is off, with the ticket's key.".into(),
        LongReason(_) => "Put the details in the ticket.".into(),
        ReasonNeedsKey { projects, .. } => {
            format!("Write the reason as \"{}-12345 - what goes wrong\".", projects.first()?)
        }
        Broken(_) => "Correct that file first. `unskip lint` shows the place.".into(),
        Unverified(_) => "Nothing was changed. Make this edit by hand.".into(),
        Inexpressible(_) => return None,
    })
}
