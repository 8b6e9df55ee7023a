//! The features, driven by their actions.

mod analysis;
mod editing;
mod escape;
pub mod harness;
mod library;
mod monkey;
mod pictures;
mod running;
mod saving;
mod sharing;

use std::path::Path;

use bevy::math::DVec2;
use bevy::prelude::*;
use harness::Harness;

use super::action::{Action, ValueAction};
use super::camera::{CameraGesture, ViewCamera};
use super::editor::{Editor, Stroke};
use super::notices::{Notices, Severity};
use super::preferences::UserPreferences;
use super::simulation::Simulation;
use super::tasks::Tasks;
use crate::life::{Boundary, Edges, Rect, Size};
use crate::seed::{Density, SceneOptions};
use crate::session::tests::fixture::until_done;
