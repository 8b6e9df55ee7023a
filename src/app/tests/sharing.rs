//! Links, from one window to another.

use super::*;
use crate::app::share::ShareLink;

impl Harness {
    pub(super) fn link(&mut self) -> String {
        self.send(Action::Share);
        self.get::<ShareLink>().link(self.get::<UserPreferences>()).unwrap()
    }
}

#[test]
fn a_soup_travels_as_its_recipe_until_it_is_edited() {
    let (mut ours, mut theirs) = (Harness::new(), Harness::new());
    ours.send(ValueAction::Seed(9)).send(ValueAction::LinkBase("https://example.org/".to_owned()));
    let short = ours.go_to(5).link();
    assert!(short.starts_with("https://example.org/#life.1.") && short.len() < 200);
    theirs.send(ValueAction::Paste(short.clone()));
    assert_eq!((theirs.generation(), theirs.cells()), (5, ours.cells()));

    let long = ours.glider().link();
    assert!(long.len() > 2 * short.len());
    assert_eq!(theirs.send(ValueAction::Paste(long)).cells(), ours.cells());
    assert_eq!(ours.send(Action::Undo).link(), short);
}

#[test]
fn a_restored_soup_has_its_recipe_and_a_pattern_that_a_link_replaces_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = Harness::restore(folder.path());
    let link = app.go_to(3).link();
    drop(app);
    let mut app = Harness::restore(folder.path());
    assert_eq!(app.link(), link);
    let cells = app.send(ValueAction::OpenText("acorn".to_owned())).wait(30).cells();
    let earlier = app.send(ValueAction::Paste(Harness::new().link())).wait(30).earlier();
    assert_eq!(app.send(ValueAction::OpenEarlier(earlier[0].clone())).cells(), cells);
    app.send(ValueAction::ForgetEarlier(earlier));
    assert!(app.earlier().is_empty() && folder.path().join("autosave.rle").exists());
}

#[test]
fn a_link_to_a_far_generation_can_be_cancelled() {
    let (size, rule) = (Size::clamped(200, 200), "B34/S34".parse::<crate::life::RuleSpec>().unwrap().rule);
    let soup = crate::seed::Soup { seed: 1, density: default(), size, symmetry: default() };
    let scene = crate::life::Pattern {
        rule: rule.clone(),
        generation: 1 << 100,
        topology: Some(Boundary::Torus.grid_for(size)),
        ..crate::life::Pattern::from_cells(soup)
    };
    let link = crate::seed::Link::encode_fragment(&scene, Some(soup), &default(), &default()).unwrap();
    let mut app = Harness::new();
    app.write(ValueAction::Paste(link));
    until_done(|| app.update().get::<Simulation>().playback().is_seeking());
    app.send(Action::Cancel).wait(1);
    assert!(!app.get::<Simulation>().playback().is_seeking() && app.status().rule == rule);
}

#[test]
fn a_link_that_comes_before_the_canvas_is_not_replaced_by_the_first_soup() {
    let mut app = Harness::new();
    let link = app.send(ValueAction::Seed(9)).link();
    let mut visitor = Harness::new();
    let canvas = std::mem::take(&mut visitor.get_mut::<ViewCamera>().canvas);
    visitor.app.insert_resource(crate::app::scenes::FillCanvas(None));
    visitor.send(ValueAction::Paste(link)).get_mut::<ViewCamera>().canvas = canvas;
    assert_eq!(visitor.settle().cells(), app.cells());
}
