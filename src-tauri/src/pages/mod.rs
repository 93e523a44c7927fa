//! The commands behind the pages beside triage: a module for each page, and one list.

pub mod files;
pub mod history;
pub mod lint;
pub mod results;
pub mod review;
pub mod settings;
pub mod tickets;
pub mod trials;
pub mod upkeep;

/// Adds the pages' commands to the window's own. Tauri takes them all as a single list.
macro_rules! handler_with {
    ($($own:tt)*) => {
        tauri::generate_handler![
            $($own)*
            crate::pages::files::inspect_file,
            crate::pages::files::import_files,
            crate::pages::files::follow_drags,
            crate::pages::history::stretches,
            crate::pages::history::unreadable_versions,
            crate::pages::lint::lint_catalog,
            crate::pages::results::failure_groups,
            crate::pages::results::test_states,
            crate::pages::results::set_aside,
            crate::pages::results::compare_pull_request,
            crate::pages::results::lane_coverage,
            crate::pages::results::lane_of,
            crate::pages::results::unmapped_jobs,
            crate::pages::results::ci_jobs,
            crate::pages::review::overview,
            crate::pages::review::off_at,
            crate::pages::review::weekly_review,
            crate::pages::review::render_review,
            crate::pages::review::preview_issue,
            crate::pages::review::publish_review,
            crate::pages::review::record_review,
            crate::pages::review::check_policy,
            crate::pages::review::releases,
            crate::pages::review::release_report,
            crate::pages::review::render_release,
            crate::pages::review::backport,
            crate::pages::review::review_workflow,
            crate::pages::review::write_review_workflow,
            crate::pages::settings::settings_form,
            crate::pages::settings::save_settings,
            crate::pages::settings::preview_lanes,
            crate::pages::settings::simulate,
            crate::pages::settings::services,
            crate::pages::settings::check_connection,
            crate::pages::settings::log_in,
            crate::pages::settings::log_out,
            crate::pages::tickets::list_tickets,
            crate::pages::tickets::search_tickets,
            crate::pages::tickets::ticket_page,
            crate::pages::tickets::refresh_ticket,
            crate::pages::tickets::import_tickets,
            crate::pages::tickets::suggested_links,
            crate::pages::tickets::accept_links,
            crate::pages::tickets::unwritten_links,
            crate::pages::tickets::preview_ticket,
            crate::pages::tickets::file_ticket,
            crate::pages::tickets::preview_comment,
            crate::pages::tickets::post_comment,
            crate::pages::tickets::preview_remote_link,
            crate::pages::tickets::add_remote_link,
            crate::pages::trials::run_here,
            crate::pages::trials::list_trials,
            crate::pages::trials::plan_trial,
            crate::pages::trials::start_trial,
            crate::pages::trials::advance_trials,
            crate::pages::trials::preview_finish,
            crate::pages::trials::finish_trial,
            crate::pages::trials::cancel_trial,
            crate::pages::trials::trial_workflow,
            crate::pages::trials::write_trial_workflow,
            crate::pages::upkeep::preview_share,
            crate::pages::upkeep::share_decisions,
            crate::pages::upkeep::lapsed_decisions,
            crate::pages::upkeep::back_up,
            crate::pages::upkeep::restore,
            crate::pages::upkeep::doctor,
        ]
    };
}

pub(crate) use handler_with;
