use std::fs;
use std::path::Path;

use bevy_egui::egui::Key;

use super::window::Window;
use crate::app::action::{Action, ValueAction};
use crate::app::appearance::Appearance;
use crate::app::export::{ExportCards, ExportFacts, Exporter};
use crate::app::notices::Severity;
use crate::export::{CameraMove, ExportFormat, ExportTarget, PlayOrder, Preset, PresetOptions, export};
use crate::job::Progress;
use crate::life::{Limits, Size};
use crate::paint::{Aspect, Glow, Scale};
use crate::seed::{Fit, SAMPLE_PICTURES, Source};

impl Window {
    /// With the cat on the small grid.
    fn with_picture() -> Self {
        let mut window = Self::new();
        window.send(ValueAction::Fit(Some(Fit::Cover))).send(ValueAction::Sample(&SAMPLE_PICTURES[1]));
        window
    }

    fn facts(&self) -> &ExportFacts {
        self.get::<Exporter>().preview.facts.as_ref().expect("a preview").as_ref().unwrap()
    }

    fn export_to(&mut self, path: &Path) -> &mut Self {
        self.enter("Export path", path.to_str().unwrap())
    }

    /// Keeps a preset's preview quick.
    fn choose_tiny_video(&mut self) -> &mut Self {
        self.enter("Length, in seconds", "0.5").click("Size").enter("Frame size", "96x96")
    }

    /// Scrolls to a control, as Tab would.
    fn reach(&mut self, name: &str) -> &mut Self {
        if self.has_button(name) { self.button(name) } else { self.field(name) }.scroll_to_me();
        for _ in 0..8 {
            self.refresh();
        }
        self
    }
}

#[test]
fn a_card_exports_what_its_preset_makes_of_the_cropped_picture() {
    let folder = tempfile::tempdir().unwrap();
    let [from_window, from_library] = ["window.gif", "library.gif"].map(|name| folder.path().join(name));
    let crop = "200x200+100+20".parse().unwrap();
    let mut window = Window::with_picture();
    window.send(ValueAction::Crop(crop));
    assert!(window.click("Export…").is_on("Plain"));
    window.choose_tiny_video().click("Reveal");
    assert!(window.is_on("Reveal") && !window.has_button("Size"));
    window.export_to(&from_window).click("Export");

    let mut options = PresetOptions::new(ExportFormat::Gif);
    options.duration = Some(0.5);
    options.resolution = Some(Size::clamped(96, 96));
    options.scene.crop = Some(crop);
    options.scene.seed = Some(window.document().soup.seed);
    let source = Source::Picture(window.document().picture.image.picture.clone());
    let progress = &Progress::default();
    let (scene, settings) = Preset::Reveal.prepare(source, &options, Limits::default(), progress).unwrap();
    export(scene.universe, &settings, &ExportTarget::new(&from_library).unwrap(), progress).unwrap();
    assert!(fs::read(from_window).unwrap() == fs::read(from_library).unwrap());
}

#[test]
fn every_card_leads_to_a_video_even_for_a_soup() {
    let mut window = Window::new();
    window.click("Export…").choose_tiny_video();
    for name in ["Dissolve", "Reveal", "Assemble", "Living", "Shatter", "Wallpaper"] {
        assert!(window.click(name).shows("96 × 96, 15 frames"), "{name}");
        let needs_picture = ["Assemble", "Living", "Shatter"].contains(&name);
        assert_eq!(window.has_button("Choose yours…"), needs_picture, "{name}");
        assert_eq!(window.shows("Astronaut stands in"), needs_picture, "{name}");
    }
    window.click("Living").send(ValueAction::Sample(&SAMPLE_PICTURES[1]));
    assert!(!window.refresh().shows("stands in"));
    assert!(window.field_text("Export path").ends_with("cat.mp4"));
}

#[test]
fn controls_override_a_preset_until_they_are_reset() {
    let mut window = Window::with_picture();
    window.click("Export…").choose_tiny_video().click("Reveal").click("9:16");
    assert_eq!(window.facts().size, [96, 170]);
    assert_eq!(window.facts().settings.play, PlayOrder::Reverse);
    assert!(window.facts().settings.tint.is_some());
    window.click("Theme").click("Ember").click("More");
    window.reach("Order").click("Order").click("Bounce").reach("Caption").click("Caption");
    let settings = &window.facts().settings;
    assert_eq!((settings.theme.name, settings.play, settings.caption), ("ember", PlayOrder::Bounce, true));
    assert!(settings.tint.is_none());
    assert_eq!(window.get::<Appearance>().theme.name, "aurora");
    window.click("Plain").reach("Reset").click("Reset");
    assert_eq!(window.facts().settings.scale, Scale::Auto);
}

#[test]
fn the_plain_export_has_the_windows_glow_and_a_camera_and_pace_of_its_own() {
    let mut window = Window::new();
    assert_eq!(window.get::<Appearance>().glow, Glow::OFF);
    window.click("Look").slide("Glow", 0.999);
    window.click("World").click("Export…").choose_tiny_video().click("1:1").click("More");
    window.reach("Camera").click("Camera").click("To the current view");
    window.reach("Generations a second").enter("Generations a second", "4");
    let settings = &window.facts().settings;
    assert_eq!((settings.glow, settings.scale), (Glow::MAX, Scale::Fill(Aspect::Square.frame(96))));
    assert_eq!((settings.speed, settings.fade, settings.camera), (Some(4.0), true, CameraMove::Fixed));
    assert!(settings.last_view.is_some());
    assert!(!window.is_enabled("Transparent background"));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cells.png");
    window.export_to(&path).reach("Transparent background").click("Transparent background").click("Export");
    assert!(image::open(&path).unwrap().into_rgba8().pixels().any(|pixel| pixel[3] < 200));
    window.click("Export…").reach("Format").click("Format").click("SVG").click("Export");
    assert!(fs::read_to_string(path.with_extension("svg")).unwrap().contains("<svg"));
}

#[test]
fn defaults_suit_the_format_and_typed_values_stay() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::with_picture();
    window.click("Export…").export_to(&folder.path().join("cat.mp4"));
    assert!(window.shows("240 × 160, 390 frames"));
    assert!(window.click("Format").click("GIF").shows("50 frames, 4.0 seconds"));
    window.enter("Frames", "5").click("Format").click("PNG series").click("Export");
    assert_eq!(folder.path().join("cat").read_dir().unwrap().count(), 5);
    window.click("Export…").click("More").reach("Hold, in seconds").enter("Hold, in seconds", "1");
    assert!(window.shows("35 frames"));
}

#[test]
fn the_estimate_is_near_the_size_of_the_file_and_never_that_of_other_settings() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("soup.gif");
    let mut window = Window::new();
    window.click("Export…").export_to(&path).enter("Frames", "20").wait(30);
    assert!(window.refresh().shows(", about "));
    assert!(!window.enter("Frames", "40").shows(", about "));
    let estimate = window.wait(30).get::<Exporter>().estimate.bytes.unwrap();
    window.click("Export");
    let bytes = fs::metadata(path).unwrap().len();
    assert!(estimate.abs_diff(bytes) < bytes / 4, "{estimate} for {bytes}");
}

#[test]
fn an_empty_video_is_warned_of_before_and_after_without_flags() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::new();
    assert!(!window.click("Export…").enter("Frames", "20").shows("of the video"));
    window.click("Cancel").send(Action::Clear);
    window.click("Export…").export_to(&folder.path().join("empty.gif"));
    assert!(window.shows("Most of the video is empty") && !window.shows("--"));
    let (severity, text) = window.click("Export").notice();
    assert!(severity == Severity::Warning && text.contains("try a shorter Length"), "{text}");
}

#[test]
fn the_crop_is_large_and_keeps_the_chosen_shape() {
    let mut window = Window::with_picture();
    window.click("Export…").choose_tiny_video().click("9:16").click("Crop");
    let place = window.button("Drag to crop").rect();
    assert!(place.height() > 300.0);
    window.drag(&[0.1, 0.2, 0.4].map(|fraction| place.lerp_inside([fraction, fraction])));
    let size = window.document().picture.crop.unwrap().size;
    assert!((16 * size.width()).abs_diff(9 * size.height()) <= 16, "{size}");
    let size = window.click("1:1").click("Done").document().picture.crop.unwrap().size;
    assert_eq!(size.width(), size.height());
    assert!(window.click("Crop").press(Key::Escape).shows("96 × 96"), "Esc leaves only the crop");
    assert_eq!(window.click("Crop").click("Whole picture").document().picture.crop, None);
}

#[test]
fn cards_are_previewed_once_for_each_look() {
    let mut window = Window::with_picture();
    window.click("Export…").choose_tiny_video().app.init_resource::<ExportCards>();
    window.get_mut::<ExportCards>().scale = Scale::Frame(Size::clamped(64, 64));
    let first_frame = |window: &Window, preset| {
        let frames = &window.get::<ExportCards>().preview(preset).expect("a complete preview").frames;
        assert!(frames.iter().any(|frame| frame.pixels != frames[0].pixels), "{preset:?} moves");
        frames[0].clone()
    };
    window.refresh();
    let before = Preset::ALL.map(|preset| first_frame(&window, Some(preset)));
    window.click("Dissolve").click("Cancel").click("Export…");
    assert!(std::sync::Arc::ptr_eq(&before[0], &first_frame(&window, Some(Preset::Dissolve))));
    window.button("1:1").click();
    window.draw();
    assert!(window.update().get::<ExportCards>().preview(Some(Preset::Wallpaper)).is_none());
}

#[test]
fn the_export_button_is_in_view_on_every_screen() {
    for [width, height] in [[1280.0, 720.0], [1024.0, 768.0], [390.0, 800.0], [360.0, 640.0], [800.0, 400.0]]
    {
        let mut window = Window::with_size(width, height);
        window.send(Action::Clear).send(Action::Export);
        let button = window.refresh().button("Export").rect();
        assert!(button.right() < width && button.bottom() < height, "{button} in {width} x {height}");
        assert!(
            window.button("Plain").rect().top() > 0.0 && window.button("Wallpaper").rect().right() < width
        );
    }
}
