//! The commands behind the pages beside triage: a module for each page, and one list.

/// Adds the pages' commands to the window's own. Tauri takes them all as a single list.
macro_rules! handler_with {
    ($($own:tt)*) => {
        tauri::generate_handler![
            $($own)*
        ]
    };
}

pub(crate) use handler_with;
