mod dialects;
mod proofs;
mod scene;
mod watch;
