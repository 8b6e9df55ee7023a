//! The interface over the real app, worked as a user would: controls are found by their labels.

mod dialogs;
mod escape;
mod export;
mod files;
mod tabs;
mod tools;
mod window;
