mod dialects;
mod dispatch;
mod mishaps;
mod plan;
mod prebuilt;
mod scene;
mod whole_way;
