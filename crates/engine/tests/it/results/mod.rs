mod arrival;
mod ci;
mod states;
mod storage;
mod views;
