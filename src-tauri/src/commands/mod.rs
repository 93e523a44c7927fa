//! What the UI may ask for. `ui/src/backend` has a function for each.

mod board;
mod changes;
mod meeting;
mod project;
mod system;
mod text;

use tauri::ipc::Invoke;

pub fn handler() -> impl Fn(Invoke) -> bool + Send + Sync {
    crate::pages::handler_with![
        board::load_board,
        board::ailing_tests,
        board::watched_tests,
        board::search_ticket_keys,
        board::test_detail,
        board::test_grid,
        board::explain_proof,
        board::disable_offer,
        board::decide,
        board::decide_on_running,
        board::running_standings,
        board::undo_decisions,
        board::overrule,
        changes::preview_changes,
        changes::write_changes,
        changes::open_pull_request,
        meeting::current_meeting,
        meeting::start_meeting,
        meeting::record_in_minutes,
        meeting::meeting_minutes,
        meeting::end_meeting,
        project::launch_request,
        project::recent_projects,
        project::open_project,
        project::open_demo,
        project::clone_project,
        project::project_settings,
        project::trust_project,
        project::revision,
        project::read_git,
        project::sync,
        project::read_document,
        project::write_document,
        project::cancel,
        system::open_link,
        system::pick_folder,
        system::pick_files,
        system::pick_save_path,
        system::save_text,
        system::notify,
        text::read_markdown,
    ]
}
