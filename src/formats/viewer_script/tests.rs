use rand::seq::IndexedRandom;

use super::*;
use crate::life::reference::seeded_rng;

fn metadata(comments: &str) -> Metadata {
    Metadata { comments: comments.lines().map(str::to_owned).collect(), ..Metadata::default() }
}

fn script(comments: &str) -> ViewerScript {
    ViewerScript::from_metadata(&metadata(comments)).unwrap()
}

fn labels(metadata: &Metadata) -> Vec<(String, [f64; 2])> {
    let annotations =
        ViewerScript::from_metadata(metadata).map(|script| script.annotations).unwrap_or_default();
    let label = |annotation: Annotation| match &annotation.kind {
        AnnotationKind::Label(text) => Some((text.clone(), annotation.points(0.0).next()?)),
        _ => None,
    };
    annotations.into_iter().filter_map(label).collect()
}

#[test]
fn prose_and_wiki_links_are_no_script() {
    assert_eq!(ViewerScript::from_metadata(&metadata("See [[Glider]] and ZOOM 4")), None);
}

#[test]
fn blocks_join_and_unknown_words_are_passed_over() {
    let script = script("[[ THEME Book ZOOM -4 ]] X 9\n[[ NOGUI Y 1/2\nAUTOSTART GPS 10 STEP 3 ]]");
    assert_eq!(script.timeline.camera_at(0.0, 1.0), ([0.0, 0.5], 0.25));
    assert_eq!(script.timeline.generation_at(2.0), 60.0);
    assert!(script.starts_playing && script.cell_warning().is_none());
}

#[test]
fn waypoints_are_reached_in_time() {
    let timeline =
        script("[[ ZOOM 2 PAUSE 1 \"Wait\" T 20 GPS 10 X 10 ZOOM 8 PAUSE 2 Y 4 LOOP 30 ]]").timeline;
    assert_eq!(
        [0.5, 2.0, 3.0, 4.9, 5.5].map(|seconds| timeline.generation_at(seconds)),
        [0.0, 10.0, 20.0, 20.0, 25.0]
    );
    assert_eq!(timeline.camera_at(2.0, 1.0), ([5.0, 0.0], 4.0));
    assert_eq!(timeline.camera_at(5.0, 1.0), ([10.0, 4.0], 8.0));
    assert_eq!([0.5, 1.5].map(|seconds| timeline.caption_at(seconds)), [Some("Wait"), None]);
    assert_eq!(timeline.duration(), Some(6.0));
    assert!((timeline.time_after(13.0) - 1.0).abs() < 1e-6);
}

#[test]
fn a_label_rides_with_the_track_unless_it_is_fixed() {
    let script = script("[[ LABEL 0 0 4 \"Ship\" LABEL 0 0 4 FIXED \"Home\" TRACKLOOP 4 1/4 -1/4 ]]");
    let places = Vec::from_iter(script.annotations.iter().flat_map(|label| label.points(8.0)));
    assert_eq!(places, [[2.5, -1.5], [0.5, 0.5]]);
    assert_eq!(script.timeline.loop_at, Some(4));
}

#[test]
fn a_label_shows_at_its_zooms_and_times() {
    let label = &script("[[ LABELALPHA 0.5 LABELT 10 30 4 LABEL 0 0 4 \"A\" ]]").annotations[0];
    let opacity = |(zoom, generation)| label.opacity(zoom, generation, [0.0; 2]);
    assert_eq!(
        [(4.0, 20.0), (4.0, 12.0), (4.0, 31.0), (0.9, 20.0), (17.0, 20.0)].map(opacity),
        [0.5, 0.25, 0.0, 0.0, 0.0]
    );
    assert_eq!(label.size(8.0), 36.0);
}

#[test]
fn labels_are_added_changed_and_removed_and_all_else_is_kept() {
    let original = metadata("A gun\n[[ THEME Fire LABEL 1 2 4 \"Old\" ]]");
    let mut edited = original.clone();
    let awkward = "Say \"hi\" \\ é\nSTOP 3";
    add_label(&mut edited, [7, -3], 0.25, awkward);
    assert_eq!(labels(&edited), [(awkward.to_owned(), [7.5, -2.5]), ("Old".to_owned(), [1.5, 2.5])]);
    set_label_text(&mut edited, 0, "]] New");
    assert_eq!(labels(&edited)[0].0, "] ] New");
    remove_label(&mut edited, 0);
    assert_eq!(edited, original);
}

#[test]
fn a_file_counts_places_from_its_own_corner() {
    let metadata = metadata("[[ X 3 LABEL 1 2 4 \"A 1 2\" ARROW 0 0 5 5 4 ]]");
    let origin = ScriptOrigin { labels: [-10, 1], view: [2, 0], ..metadata.script_origin };
    assert_eq!(
        *comments_for_file(&metadata, || origin),
        ["[[ X 1 LABEL 11 1 4 \"A 1 2\" ARROW 10 -1 15 4 4 ]]"]
    );
}

#[test]
fn any_words_give_a_finite_camera() {
    let words = "T PAUSE GPS STEP X ZOOM TRACK TRACKLOOP TRACKBOX LOOP STOP LABEL POLYFILL COLOR POI 0 0 1 -1 7 1/0 1e29 1e-300 NaN \" é";
    let words = Vec::from_iter(words.split(' '));
    let rng = &mut seeded_rng(1);
    for _ in 0..5000 {
        let text =
            format!("[[ {} ]]", Vec::from_iter((0..12).map(|_| *words.choose(rng).unwrap())).join(" "));
        let timeline = script(&text).timeline;
        let ([x, y], zoom) = timeline.camera_at(timeline.time_after(1.5), 1.0);
        assert!(x.is_finite() && y.is_finite() && zoom > 0.0, "{text}");
    }
}
