//! Playback, by the injected clock.

use super::*;

impl Fixture {
    /// So many sixtieths of a second, of which `lost` in each ten go by without a tick.
    pub fn run_for(&mut self, ticks: u32, lost: u32) -> &mut Self {
        for tick in 0..ticks {
            if tick % 10 >= lost {
                self.session.tick(self.session.speed(&self.preferences));
            }
            self.wait(1.0 / 60.0);
        }
        self
    }
}

#[test]
fn the_speed_that_is_really_reached_is_measured() {
    let mut app = Fixture::blank();
    app.session.choose_speed(Speed::nearest(120.0), &mut app.preferences);
    app.draw(&GLIDER).act(Session::play);
    for (lost, expected) in [(0, 120.0), (5, 60.0)] {
        let measured = app.run_for(150, lost).session.playback().measured_speed().unwrap();
        assert!((measured - expected).abs() < 6.0, "{measured}");
    }
    assert_eq!(app.act(Session::pause).session.playback().measured_speed(), None);
}

#[test]
fn what_cannot_be_done_in_time_is_dropped() {
    let mut app = Fixture::blank();
    // A glider on a torus never comes to rest.
    app.draw(&GLIDER).session.play();
    for _ in 0..40 {
        app.session.tick(Speed::nearest(1e12));
    }
    assert!((1..=125_000_000_000).contains(&app.session.runner.queued_generations()));
    assert_eq!(app.act(Session::pause).session.runner.queued_generations(), 0);
}

#[test]
fn a_picture_stands_for_a_while_and_a_stroke_holds_the_run() {
    let mut app = Fixture::new();
    app.act(Session::play).load(photograph());
    assert_eq!(app.run_for(70, 0).generation(), 0);
    let reached = app.run_for(20, 0).generation();
    assert!(reached > 0);
    assert_eq!(app.act(|session| session.hold_run(true)).run_for(20, 0).generation(), reached);
}
