//! What the UI may ask for. `ui/src/backend` has a function for each.

mod project;
mod system;

use tauri::ipc::Invoke;

pub fn handler() -> impl Fn(Invoke) -> bool + Send + Sync {
    crate::pages::handler_with![
        project::open_project,
        project::revision,
        project::cancel,
        system::open_link,
        system::pick_folder,
        system::pick_files,
        system::save_text,
        system::notify,
    ]
}
