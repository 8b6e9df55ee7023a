//! The interface over the real app, worked as a user would: controls are found by their labels.

mod accessibility;
mod answers;
mod choices;
mod dialogs;
mod earlier_scenes;
mod escape;
mod export;
mod files;
mod keyboard;
mod lesson;
mod many_runs;
mod phone;
mod rules;
mod tabs;
mod tools;
mod window;
mod wrong_values;
