//! `unskip-desktop`: the window. Its commands call the engine, and do nothing else.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod head_start;
mod launch;
mod packed;
mod pages;
mod session;
mod typed;

use std::error::Error;

use clap::Parser;
use mimalloc::MiMalloc;
use unskip_engine::{Environment, project::log};

use crate::{head_start::HeadStart, launch::Launch, session::Session};

/// A large board is a million small allocations, which this makes and frees much faster.
#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let launch = Launch::parse();
    let env = Environment::system()?;
    log::start_log(&env);
    let first = launch.dir.clone().map(|dir| launch.options_for(dir));
    tauri::Builder::default()
        .manage(HeadStart::begin(first, env.clone()))
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .manage(Session::new(env))
        .manage(launch)
        .invoke_handler(commands::handler())
        .run(tauri::generate_context!())?;
    Ok(())
}
