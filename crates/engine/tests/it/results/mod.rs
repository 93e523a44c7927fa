mod ci;
mod states;
mod storage;
mod views;
