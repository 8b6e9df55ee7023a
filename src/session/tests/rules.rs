//! Rules from files, and LifeViewer's scripts.

use super::*;
use crate::life::reference::states;

/// A dead cell comes to life below a live one.
const DRIP: &str =
    "@RULE Drip\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n010001\n100002\n";

fn opened(text: &str) -> SceneSource {
    SceneSource::OpenedText(text.to_owned())
}

#[test]
fn every_family_comes_back_after_a_restart_with_its_past() {
    let drip = format!("x = 1, y = 1, rule = Drip\nA!\n{DRIP}");
    for text in [
        &drip,
        "x = 3, y = 1, rule = LifeHistory\nACA!",
        "x = 3, y = 1, rule = R2,C3,S2-4,B3,NN\n3A!",
        "langtons-ant",
    ] {
        let mut app = Fixture::new();
        app.load(opened(text)).go_to(2).draw(&[(9, 9)]).go_to(4);
        let seen = |app: &Fixture| (app.session.status().rule.clone(), app.session.runner().read(states));
        let last = seen(&app);
        let earlier = seen(app.go_to(1));
        let mut app = {
            app.go_to(4);
            app.restart()
        };
        assert_eq!(seen(&app), last);
        assert_eq!(seen(app.go_to(1)), earlier);
    }
}

#[test]
fn an_opened_rule_file_is_kept_for_patterns_that_name_it() {
    let elsewhere = tempfile::tempdir().unwrap();
    let path = elsewhere.path().join("Drip.rule");
    fs::write(&path, DRIP).unwrap();
    let pattern = "x = 1, y = 1, rule = Drip\nA!";
    let mut app = Fixture::new();
    assert!(app.load(opened(pattern)).has_notice("Drip.rule"));
    let cells = app.cells();
    assert_eq!(
        (app.load(file(path)).session.status().rule.to_string(), app.cells()),
        ("Drip".to_owned(), cells)
    );
    drop(elsewhere);
    assert_eq!(app.undo().load(opened(pattern)).go_to(3).cells().len(), 4);
}

#[test]
fn a_script_sets_the_pace_and_no_event_is_skipped() {
    let post = |script: &str| opened(&format!("x = 3, y = 3\nbo$2bo$3o!\n#C [[ AUTOSTART {script} ]]"));
    let mut app = Fixture::new();
    assert_eq!(app.load(post("STEP 50 STOP 77")).run_for(30, 0).generation(), 77);
    assert!(!app.session.playback().is_playing());
    assert!(app.act(Session::play).run_for(5, 0).generation() > 77);

    assert_eq!(app.load(post("T 5 PAUSE 1")).run_for(50, 0).generation(), 5);
    assert!(app.run_for(30, 0).generation() > 5);

    app.load(post("STEP 2 LOOP 5"));
    let generations = Vec::from_iter((0..20).map(|_| app.run_for(1, 0).generation()));
    assert!(generations.iter().max() == Some(&5) && generations[4..].contains(&0), "{generations:?}");
}
