//! What the autosave does only in a page: it hears late of a failure, and a second tab can be reloaded.

use std::io;

use super::*;
use crate::disk::WriteState;
use crate::session::storage::DataFolder;

fn full() -> WriteState {
    WriteState::Failed(io::ErrorKind::StorageFull.into())
}

fn state(app: &Fixture) -> SaveState {
    app.autosaver.state(&app.session)
}

fn failures_told(app: &Fixture) -> usize {
    app.notices.iter().filter(|notice| notice.contains("not being kept")).count()
}

#[test]
fn a_save_counts_only_once_the_browser_has_kept_it() {
    let mut app = Fixture::blank();
    app.wait(10.0).writes = || WriteState::UnderWay;
    assert_eq!(state(app.draw(&GLIDER).wait(1.0)), SaveState::Pending);
    app.writes = || WriteState::Done;
    assert_eq!(state(app.settle()), SaveState::Saved);
}

#[test]
fn a_late_failure_is_told_once_and_shown_until_a_save_is_kept() {
    let mut app = Fixture::blank();
    app.draw(&GLIDER).wait(1.0);
    for writes in [full, || WriteState::UnderWay, full] {
        app.writes = writes;
        assert_eq!(state(app.settle().settle()), SaveState::Failing);
    }
    assert_eq!(failures_told(&app), 1);
    app.writes = || WriteState::Done;
    assert_eq!(state(app.settle()), SaveState::Saved);
    app.writes = full;
    assert_eq!(failures_told(app.settle()), 2);
}

#[test]
fn when_the_storage_is_full_only_what_can_be_made_again_gives_way() {
    let mut app = Fixture::blank();
    app.draw(&GLIDER)
        .load(photograph())
        .wait(10.0)
        .act(Session::clear)
        .draw(&BLOCK)
        .act(Session::clear)
        .wait(10.0);
    let has_photograph =
        |app: &Fixture| app.autosaver.earlier_scenes().iter().any(|scene| scene.name == "cat");
    assert!(has_photograph(&app));
    app.writes = full;
    app.update();
    assert_eq!((has_photograph(&app), failures_told(&app)), (false, 0));
    app.update();
    assert_eq!(failures_told(&app), 1);
    let mut kept = [0, 1].map(|index| app.open_earlier(index).cells());
    kept.sort();
    assert_eq!(kept, [BLOCK.to_vec(), GLIDER.to_vec()]);
}

#[test]
fn a_second_window_that_resumes_has_its_own_scene_and_leaves_the_autosave_alone() {
    let mut first = Fixture::blank();
    first.draw(&GLIDER);
    let mut second = Fixture::restore(&first.folder);
    second.act(Session::clear).draw(&BLOCK).wait(1.0);
    let slot = first.autosaver.earlier_scenes()[0].path.with_extension("");
    drop(second);
    let folder = first.quit();

    let resumed = DataFolder::resume(folder.path().to_owned(), slot);
    let mut second = Fixture::launch_in(resumed, launch_of(SceneOptions::default(), TEST_MEMORY));
    assert_eq!(second.cells(), BLOCK);
    assert_eq!(second.undo().wait(1.0).cells(), []);
    let third = Fixture::restore(folder.path());
    assert_eq!(third.cells(), GLIDER);
    assert!(third.autosaver.earlier_scenes().iter().any(|scene| scene.is_in_use));
}
