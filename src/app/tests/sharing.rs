//! Links, from one window to another.

use super::*;
use crate::app::share::ShareLink;
use crate::app::store::Store;

impl Harness {
    fn link(&mut self) -> String {
        self.send(Action::Share);
        self.get::<ShareLink>().link(self.get::<Store>()).unwrap()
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
fn the_scene_that_a_link_replaces_is_kept_and_a_restored_soup_has_its_recipe() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = Harness::restored(folder.path());
    let (link, cells) = (app.go_to(3).autosave().link(), app.cells());
    drop(app);
    let mut app = Harness::restored(folder.path());
    assert_eq!(app.link(), link);
    app.send(ValueAction::Paste(Harness::new().link())).autosave();
    let earlier = app.earlier();
    assert_eq!(app.send(ValueAction::Open(earlier[0].clone())).cells(), cells);
    app.0.world_mut().resource_mut::<Store>().forget_earlier();
    assert!(app.earlier().is_empty() && folder.path().join("autosave.rle").exists());
}

#[test]
fn a_link_to_a_far_generation_can_be_cancelled() {
    let (size, rule) = (Size::clamped(200, 200), "B34/S34".parse::<crate::life::RuleSpec>().unwrap().rule);
    let soup = crate::seed::Soup { seed: 1, density: default(), size, symmetry: default() };
    let scene = crate::life::Pattern {
        rule,
        generation: 1 << 100,
        topology: Some(Boundary::Torus.grid_for(size)),
        ..crate::life::Pattern::from_cells(soup)
    };
    let link = crate::seed::Link::encode_fragment(&scene, Some(soup), &default(), &default()).unwrap();
    let mut app = Harness::new();
    app.0.world_mut().write_message(ValueAction::Paste(link));
    while app.get::<Playback>().journey.is_none() {
        app.0.update();
    }
    app.send(Action::Cancel).wait(1);
    assert!(app.get::<Playback>().journey.is_none() && app.get::<Simulation>().status.rule == rule);
}
