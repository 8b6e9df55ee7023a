//! The panel at the right, which in a narrow window is a sheet at the bottom.

mod analyse;
mod library;
mod look;
mod picture;
mod plots;
mod rule;
mod soup_search;
mod thumbnails;
mod world;

use bevy::prelude::World;
use bevy_egui::egui::{ScrollArea, Ui};
pub use picture::PictureTextures;

use super::run;
use super::state::{Panels, Tab};
use super::widgets::{self, Choice, choice};

const TABS: [Choice<Tab>; 6] = [
    choice(Tab::World, "World", "Speed, soup, grid and pictures"),
    choice(Tab::Patterns, "Patterns", "The library: guns, spaceships, oscillators and more"),
    choice(Tab::Picture, "Picture", "Start from your own picture or words"),
    choice(Tab::Look, "Look", "Themes, colours, grid lines and motion"),
    choice(Tab::Analyse, "Analyse", "When it settles, plots, and a census of what it leaves"),
    choice(Tab::Search, "Search", "Hunt for rare objects in many soups"),
];

pub fn show(world: &mut World, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let tabs = if world.resource::<Panels>().has_search_tab { &TABS } else { &TABS[..TABS.len() - 1] };
    widgets::tab_bar(ui, &mut world.resource_mut::<Panels>().tab, tabs);
    let tab = world.resource::<Panels>().tab;
    let content: fn(&mut World, &mut Ui) = match tab {
        Tab::World => |world, ui| {
            run(world, ui, world::show_speed);
            run(world, ui, world::show_soup);
            widgets::section(ui, |ui| run(world, ui, world::show_boundary));
            widgets::section(ui, |ui| run(world, ui, rule::show));
            run(world, ui, picture::show_summary);
        },
        // It scrolls by itself, under a search field that stays in place.
        Tab::Patterns => return run(world, ui, library::show),
        Tab::Picture => |world, ui| {
            run(world, ui, picture::show_chooser);
            run(world, ui, picture::show_source);
            run(world, ui, picture::show_conversion);
        },
        Tab::Look => |world, ui| run(world, ui, look::show),
        Tab::Analyse => |world, ui| {
            run(world, ui, analyse::show_fate);
            run(world, ui, plots::show);
            run(world, ui, analyse::show_more);
            run(world, ui, analyse::show_census);
        },
        Tab::Search => |world, ui| {
            run(world, ui, soup_search::show_controls);
            run(world, ui, soup_search::show_gallery);
        },
    };
    widgets::scrolled(ui, ScrollArea::vertical().id_salt(tab).auto_shrink(false), |ui| content(world, ui));
}
