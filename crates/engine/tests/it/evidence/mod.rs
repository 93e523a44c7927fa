mod proofs;
mod scene;
mod watch;
