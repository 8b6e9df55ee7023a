//! The long work that is under way.
use bevy::prelude::*;
#[derive(Resource, Default)]
pub struct Tasks;
pub struct ListedTask {
    pub id: u64,
    pub label: &'static str,
    pub fraction: f32,
    pub age: std::time::Duration,
}
impl Tasks {
    pub fn listed(&self) -> Vec<ListedTask> {
        Vec::new()
    }
}
