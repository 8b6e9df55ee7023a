//! Esc undoes only the topmost thing, and a task is cancelled by its id.

use super::*;
use crate::app::appearance::Appearance;
use crate::app::editor::Tool;
use crate::app::tasks::TaskKind;
use crate::job::Progress;

fn run_until_cancelled(progress: &Progress) {
    until_done(|| progress.is_cancelled());
}

#[test]
fn escape_takes_one_layer_at_a_time() {
    let mut app = Harness::with_selected_hook();
    let task = app.get_mut::<Tasks>().spawn(TaskKind::Foreground, "Waiting", run_until_cancelled);
    app.write(Action::FullScreen).drag(&[(10, 10), (15, 15)]).update();
    let layers = |app: &Harness| {
        let is_dragging = app.get::<Editor>().shown_selection(app.document()) != app.selection();
        [is_dragging, !task.is_cancelled(), app.selection().is_some(), app.get::<Appearance>().full_screen]
    };
    for undone in 0..=4 {
        assert_eq!(layers(&app), [0, 1, 2, 3].map(|layer| layer >= undone));
        app.write(Action::Cancel).update();
    }
}

#[test]
fn escape_drops_a_stamp_and_leaves_the_run_and_full_screen() {
    let mut app = Harness::new();
    app.send(Action::FullScreen).send(Action::Stamp).send(Action::PlayPause).wait(3).send(Action::Cancel);
    assert_ne!(app.get::<Editor>().tool, Tool::Stamp);
    assert!(app.get::<Appearance>().full_screen && app.get::<Simulation>().playback().is_playing());
}

#[test]
fn of_two_tasks_with_one_label_only_the_chosen_is_cancelled_and_escape_takes_neither() {
    let mut app = Harness::new();
    let tasks =
        [(); 2].map(|()| app.get_mut::<Tasks>().spawn(TaskKind::Background, "Saving", run_until_cancelled));
    let second = app.get::<Tasks>().listed().nth(1).unwrap().id;
    app.write(Action::Cancel).write(ValueAction::CancelTask(second)).update();
    assert_eq!(tasks.each_ref().map(|task| task.is_cancelled()), [false, true]);
    assert_eq!(app.get::<Tasks>().listed().count(), 1);
}
