mod arrival;
mod dialects;
mod proofs;
mod scene;
mod watch;
