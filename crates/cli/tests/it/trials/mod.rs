mod dialects;
mod dispatch;
mod mishaps;
mod plan;
mod prebuilt;
#[cfg(target_os = "linux")]
mod prove;
#[cfg(target_os = "linux")]
mod runners;
pub mod scene;
mod starting;
mod whole_way;
