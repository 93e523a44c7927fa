//! `unskip-desktop`: the window. Its commands call the engine, and do nothing else.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

#[cfg(test)]
mod bindings;
mod command;
mod commands;
mod launch;
#[cfg(unix)]
mod login_path;
mod packed;
mod preload;
mod session;

use std::error::Error;

use clap::Parser;
use mimalloc::MiMalloc;
use unskip_engine::{Environment, project::log};

use crate::{launch::Launch, session::Session};

/// A large board is a million small allocations, which this makes and frees much faster.
#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let launch = Launch::parse();
    let env = Environment::system()?;
    log::start_log(&env);
    #[cfg(unix)]
    login_path::restart_with_it();
    let session = Session::new(env, launch);
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .invoke_handler(command::handler(commands::ALL, session))
        .run(tauri::generate_context!())?;
    Ok(())
}
