//! Tools, the selection, the stamp, undo and the timeline.

use super::*;
use crate::app::action::{Mirror, PasteChoice};
use crate::app::editor::Tool;
use crate::seed::LibraryPattern;

const HOOK: [(i64, i64); 4] = [(0, 0), (1, 0), (2, 0), (0, 1)];

impl Harness {
    pub(super) fn blank() -> Self {
        let mut app = Self::new();
        app.send(Action::Clear);
        app
    }

    /// The hook, in a selection that just holds it.
    pub(super) fn with_selected_hook() -> Self {
        let mut app = Self::blank();
        app.stroke(&[(2, 0), (0, 0), (0, 1)]).send(Action::Select).stroke(&[(0, 0), (2, 1)]);
        app
    }

    pub(super) fn selection(&self) -> Option<Rect> {
        self.document().selection
    }
}

#[test]
fn a_drag_over_many_frames_is_one_step() {
    let mut app = Harness::new();
    let soup = app.cells();
    for x in -20..20 {
        let pixel = app.get::<ViewCamera>().pixels_of_cell(x, 3).center();
        app.send(Stroke::To(pixel));
    }
    let drawn = app.send(Stroke::End).cells();
    assert!((-20..20).all(|x| drawn.contains(&(x, 3))));
    assert_eq!(app.send(Action::Undo).cells(), soup);
    assert!(!app.status().can_undo);
    assert_eq!(app.send(Action::Redo).cells(), drawn);
}

#[test]
fn undo_and_redo_cover_every_kind_of_change() {
    let mut app = Harness::new();
    let state = |app: &Harness| {
        let status = app.status();
        (app.cells(), status.generation, status.rule.clone(), status.topology, app.document().name.clone())
    };
    let steps: [fn(&mut Harness) -> &mut Harness; 10] = [
        |app| app.go_to(7),
        |app| app.glider(),
        |app| app.send(ValueAction::Size(Size::clamped(30, 20))),
        |app| app.send(ValueAction::Edges(Edges::Infinite)),
        |app| app.send(ValueAction::Rule("HighLife".parse().unwrap())),
        |app| app.send(ValueAction::Rule("Star Wars".parse().unwrap())),
        |app| app.go_to(12),
        |app| app.send(Action::NewSoup),
        |app| app.send(ValueAction::LibraryPattern(LibraryPattern::find("acorn").unwrap())),
        |app| app.send(Action::Clear),
    ];
    let mut states = vec![state(&app)];
    states.extend(steps.map(|step| state(step(&mut app))));
    assert!(states.iter().rev().skip(1).all(|earlier| state(app.send(Action::Undo)) == *earlier));
    assert!(states.iter().skip(1).all(|later| state(app.send(Action::Redo)) == *later));
}

#[test]
fn a_slider_that_is_dragged_is_one_step() {
    let mut app = Harness::new();
    let soup = app.cells();
    let group = app.get_mut::<Simulation>().new_undo_group();
    app.get_mut::<Simulation>().set_undo_group(group);
    for share in [0.2, 0.3, 0.4] {
        app.send(ValueAction::Density(Density::from_fraction(share)));
    }
    assert_eq!(app.send(Action::Undo).cells(), soup);
}

#[test]
fn an_edit_in_the_past_starts_a_new_future_and_undo_brings_the_old_one_back() {
    let mut app = Harness::blank();
    let old = app.glider().go_to(20).stroke(&[(-9, -9), (-7, -9)]).go_to(40).cells();
    assert_eq!(
        (app.send(Action::StepBack).generation(), &app.get::<Simulation>().timeline().marks[..]),
        (39, &[0, 20][..])
    );
    app.go_to(10).stroke(&[(-20, 9)]);
    assert_eq!((app.get::<Simulation>().timeline().span, app.go_to(40).cells().len()), ([0, 10], 5));
    assert_eq!(app.send(Action::Undo).send(Action::Undo).get::<Simulation>().timeline().span, [0, 40]);
    assert_eq!(app.go_to(40).cells(), old);

    app.send(Action::PlayBackwards).wait(200);
    assert_eq!((app.generation(), app.get::<Simulation>().playback().is_playing()), (0, false));
}

#[test]
fn shapes_brushes_and_the_mirror() {
    let mut app = Harness::blank();
    assert_eq!(app.send(Action::Rectangle).stroke(&[(0, 0), (9, 9), (4, 3)]).cells().len(), 14);
    assert_eq!(
        app.send(Action::Clear)
            .send(Action::Pencil)
            .send(ValueAction::Brush(2))
            .stroke(&[(5, 5)])
            .cells()
            .len(),
        12
    );
    app.send(Action::Clear)
        .send(ValueAction::Brush(0))
        .send(ValueAction::Mirror(Mirror::Both))
        .stroke(&[(5, 2)]);
    assert_eq!(app.cells(), [(-6, -3), (5, -3), (-6, 2), (5, 2)]);
}

#[test]
fn the_spray_keeps_to_its_own_density_however_often_it_goes_over_a_place() {
    let mut app = Harness::blank();
    let path = [(-25, 0), (25, 0)].repeat(5);
    let middle = Rect::centred(40, 20);
    app.send(ValueAction::SprayDensity(Density::from_fraction(0.15)))
        .send(ValueAction::Density(Density::from_fraction(0.9)));
    let cells = app.send(Action::Spray).send(ValueAction::Brush(2)).stroke(&path).cells();
    assert!((60..190).contains(&cells.iter().filter(|&&(x, y)| middle.contains(x, y)).count()));
}

#[test]
fn a_stroke_crosses_the_seam_of_a_torus_and_of_no_other_grid() {
    let mut app = Harness::blank();
    assert_eq!(app.stroke(&[(28, 0), (31, 0)]).cells(), [(-30, 0), (-29, 0), (28, 0), (29, 0)]);
    app.send(Action::Clear).send(ValueAction::Edges(Edges::Bounded(Boundary::Dead)));
    assert_eq!(app.stroke(&[(28, 0), (31, 0)]).cells(), [(28, 0), (29, 0)]);
}

#[test]
fn a_selection_moves_turns_and_flips() {
    let mut app = Harness::with_selected_hook();
    assert_eq!(app.stroke(&[(1, 1), (2, 1), (11, 6)]).cells(), HOOK.map(|(x, y)| (x + 10, y + 5)));
    assert_eq!(app.send(Action::RotateRight).cells(), [(10, 5), (11, 5), (11, 6), (11, 7)]);
    assert_eq!(app.selection(), Some(Rect::from_corners([10, 5], [11, 7])));
    assert_eq!(app.send(Action::FlipVertical).cells(), [(11, 5), (11, 6), (10, 7), (11, 7)]);
    assert_eq!(app.send(Action::Undo).send(Action::Undo).send(Action::Undo).cells(), HOOK);
    assert_eq!(app.send(Action::SelectAll).send(Action::RotateLeft).cells(), HOOK);
    assert!(app.notice().1.contains("would not fit"));
}

#[test]
fn a_selection_is_inverted_cleared_filled_cropped_and_saved() {
    let (mut app, folder) = (Harness::with_selected_hook(), tempfile::tempdir().unwrap());
    assert_eq!(app.send(Action::InvertSelection).cells(), [(1, 1), (2, 1)]);
    assert_eq!(app.send(Action::ClearSelection).cells(), []);

    let filled = app.stroke(&[(-30, -20), (9, 9)]).send(Action::FillSelection).cells();
    assert!((110..260).contains(&filled.len()) && filled.iter().all(|&(x, y)| x <= 9 && y <= 9));
    let (part, path) = (Rect::from_corners([0, 0], [20, 15]), folder.path().join("part.rle"));
    let inside = Vec::from_iter(filled.iter().copied().filter(|&(x, y)| part.contains(x, y)));
    app.stroke(&[(20, 15), (0, 0)]).send(ValueAction::SaveSelection(path.clone()));
    assert_eq!(app.send(Action::CropToSelection).cells(), inside);
    assert_eq!(app.send(Action::Undo).cells(), filled);
    assert_eq!(app.send(ValueAction::Open(path)).cells(), inside);
}

#[test]
fn what_is_cut_is_pasted_as_a_stamp_that_turns_before_it_lands() {
    let mut app = Harness::with_selected_hook();
    let text = app.send(Action::Cut).take_copied().unwrap();
    assert_eq!((text.as_str(), app.cells()), ("x = 3, y = 2, rule = B3/S23\n3o$o!\n", vec![]));
    app.send(ValueAction::Paste(text)).send(Action::FlipHorizontal);
    assert_eq!((app.get::<Editor>().tool, app.cells()), (Tool::Stamp, vec![]));
    assert_eq!(app.stroke(&[(11, 6)]).cells(), [(10, 5), (11, 5), (12, 5), (12, 6)]);
    assert_eq!(app.selection(), Some(Rect::from_corners([10, 5], [12, 6])));

    app.send(Action::Clear).send(ValueAction::Paste("blinker".to_owned())).send(Action::StepStamp);
    assert_eq!(app.stroke(&[(0, 0)]).cells(), [(0, -1), (0, 0), (0, 1)]);
}

#[test]
fn a_pattern_of_another_rule_is_asked_about() {
    for (answer, rule, tool) in [
        (PasteChoice::KeepRule, "B3/S23", Tool::Stamp),
        (PasteChoice::SwitchRule, "B36/S23", Tool::Stamp),
        (PasteChoice::Cancel, "B3/S23", Tool::Pencil),
    ] {
        let mut app = Harness::blank();
        app.send(ValueAction::Stamp(LibraryPattern::find("replicator").unwrap()));
        assert!(app.get::<Editor>().paste_conflict.as_ref().unwrap().question.contains("B36/S23"));
        app.send(ValueAction::PasteChoice(answer));
        assert_eq!((app.status().rule.to_string().as_str(), app.get::<Editor>().tool), (rule, tool));
    }
}
