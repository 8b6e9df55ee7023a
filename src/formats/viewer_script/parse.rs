//! Reads a script's commands. A word that is not known, or whose numbers are missing, is passed over.

use std::ops::Range;

use super::timeline::{DEFAULT_SPEED, ScriptTimeline, Waypoint};
use super::words::Word;
use super::{Annotation, AnnotationKind, AnnotationStyle, ScriptCamera, ViewerScript};
use crate::life::ScriptOrigin;

const CELL_COMMANDS: [&str; 5] = ["PASTE", "RANDOMIZE", "RANDOMIZE2", "RANDCELLS", "KILLGLIDERS"];
/// How the settings of labels, arrows and polygons begin, with their first size.
const STYLE_PREFIXES: [(&str, f64); 3] = [("LABEL", 18.0), ("ARROW", 2.0), ("POLY", 2.0)];
const MIN_ZOOM: f64 = 1.0 / 32.0;
const MAX_ZOOM: f64 = 64.0;
/// More than these are passed over.
const MAX_WAYPOINTS: usize = 1000;
const MAX_ANNOTATIONS: usize = 10_000;

/// A script, and which of its words say what.
pub struct Parsed {
    pub script: ViewerScript,
    /// The indices of the words that are a label's x and its y, and those of the camera.
    pub label_coordinates: [Vec<usize>; 2],
    pub view_coordinates: [Vec<usize>; 2],
    /// The words of each annotation.
    pub annotation_words: Vec<Range<usize>>,
}

struct Parser<'a> {
    words: &'a [Word<'a>],
    next: usize,
    parsed: Parsed,
    styles: [AnnotationStyle; 3],
    /// The annotations that move with the camera's track.
    riders: Vec<usize>,
    /// `GPS` and `STEP`, as far as the present waypoint has given them.
    steps_per_second: Option<f64>,
    step: Option<f64>,
    /// The settings are those of a bookmarked view, which is not on the camera's way.
    is_in_bookmark: bool,
}

pub fn parse(words: &[Word], origin: ScriptOrigin) -> Parsed {
    let start = Waypoint {
        generation: 0.0,
        pause: None,
        speed: DEFAULT_SPEED,
        camera: ScriptCamera::default(),
        caption: None,
        is_linear: false,
    };
    let timeline = ScriptTimeline {
        waypoints: vec![start],
        track: [0.0; 2],
        has_camera: false,
        has_speed: false,
        stop: None,
        loop_at: None,
    };
    let script = ViewerScript {
        origin,
        annotations: Vec::new(),
        timeline,
        starts_playing: false,
        keeps_fitting: false,
        start_from: 0,
        cell_commands: Vec::new(),
        has_angle: false,
    };
    let mut parser = Parser {
        words,
        next: 0,
        parsed: Parsed {
            script,
            label_coordinates: Default::default(),
            view_coordinates: Default::default(),
            annotation_words: Vec::new(),
        },
        styles: STYLE_PREFIXES.map(|(_, size)| AnnotationStyle::of_size(size)),
        riders: Vec::new(),
        steps_per_second: None,
        step: None,
        is_in_bookmark: false,
    };
    while let Some(word) = words.get(parser.next) {
        parser.next += 1;
        parser.read_command(word);
    }
    let script = &mut parser.parsed.script;
    for index in parser.riders {
        script.annotations[index].style.velocity = Some(script.timeline.track);
    }
    parser.parsed
}

/// `-n` is 1/n.
fn to_zoom(number: f64) -> f64 {
    (if number < 0.0 { -1.0 / number } else { number }).clamp(MIN_ZOOM, MAX_ZOOM)
}

impl Parser<'_> {
    fn numbers<const N: usize>(&mut self) -> Option<[f64; N]> {
        let numbers = self.words[self.next..].iter().take(N).map(Word::number).collect::<Option<Vec<_>>>()?;
        let numbers = numbers.try_into().ok()?;
        self.next += N;
        Some(numbers)
    }

    fn number(&mut self) -> Option<f64> {
        self.numbers().map(|[number]| number)
    }

    fn generation(&mut self) -> Option<u128> {
        self.number().filter(|&number| number >= 1.0).map(|number| number as u128)
    }

    /// Takes the next word if it is this one.
    fn take(&mut self, text: &str) -> bool {
        let is_next = self.words.get(self.next).is_some_and(|word| word.text == text);
        self.next += usize::from(is_next);
        is_next
    }

    fn string(&mut self) -> Option<String> {
        let string = self.words.get(self.next)?.string()?;
        self.next += 1;
        Some(string)
    }

    fn timeline(&mut self) -> &mut ScriptTimeline {
        &mut self.parsed.script.timeline
    }

    /// The waypoint that settings go to.
    fn waypoint(&mut self) -> Option<&mut Waypoint> {
        if self.is_in_bookmark { None } else { self.timeline().waypoints.last_mut() }
    }

    fn read_command(&mut self, word: &Word) -> Option<()> {
        match word.text {
            "X" | "Y" => {
                let axis = usize::from(word.text == "Y");
                let coordinate = self.number()?;
                self.parsed.view_coordinates[axis].push(self.next - 1);
                self.waypoint()?.camera.middle[axis] = coordinate;
                self.timeline().has_camera = true;
            }
            "ZOOM" | "Z" => {
                let zoom = to_zoom(self.number()?);
                self.waypoint()?.camera.zoom = Some(zoom);
                self.timeline().has_camera = true;
            }
            "ANGLE" => self.parsed.script.has_angle |= self.number()? % 360.0 != 0.0 && !self.is_in_bookmark,
            "TRACK" | "TRACKLOOP" | "TRACKBOX" | "TRACKBOXLOOP" => self.read_track(word.text)?,
            "GPS" | "STEP" => self.read_speed(word.text)?,
            "T" | "PAUSE" => self.read_waypoint(word.text)?,
            "POI" => self.is_in_bookmark = true,
            "LINEAR" | "BEZIER" => {
                // What it is for, such as `ALL` or `X`.
                self.next = self.words.len().min(self.next + 1);
                self.waypoint()?.is_linear = word.text == "LINEAR";
            }
            "AUTOSTART" => self.parsed.script.starts_playing = !self.take("OFF"),
            "AUTOFIT" => self.parsed.script.keeps_fitting = !self.take("OFF"),
            "STOP" => self.timeline().stop = self.generation(),
            "LOOP" => self.timeline().loop_at = self.generation(),
            "STARTFROM" => self.parsed.script.start_from = self.generation()?,
            "LABEL" | "ARROW" | "POLYLINE" | "POLYFILL" => self.read_annotation(word.text)?,
            "COLOR" | "COLOUR" => self.read_colour()?,
            // Their strings are no captions.
            "TITLE" | "POPUPTITLE" => drop(self.string()),
            text if text.starts_with('"') => self.waypoint()?.caption = word.string(),
            text => match CELL_COMMANDS.into_iter().find(|&command| command == text) {
                Some(command) if !self.parsed.script.cell_commands.contains(&command) => {
                    self.parsed.script.cell_commands.push(command)
                }
                Some(_) => {}
                None => self.read_style(text)?,
            },
        }
        Some(())
    }

    fn read_track(&mut self, command: &str) -> Option<()> {
        let period = if command.ends_with("LOOP") { Some(self.generation()?) } else { None };
        let track = if command.contains("BOX") {
            let [east, south, west, north] = self.numbers()?;
            [east.midpoint(west), south.midpoint(north)]
        } else {
            self.numbers()?
        };
        let timeline = self.timeline();
        timeline.track = track;
        timeline.loop_at = period.or(timeline.loop_at);
        timeline.has_camera = true;
        Some(())
    }

    /// In a waypoint, either one alone sets the other back.
    fn read_speed(&mut self, command: &str) -> Option<()> {
        let number = self.number().filter(|&number| number > 0.0 && !self.is_in_bookmark)?;
        *(if command == "GPS" { &mut self.steps_per_second } else { &mut self.step }) = Some(number);
        let speed = self.steps_per_second.unwrap_or(DEFAULT_SPEED).clamp(1.0, DEFAULT_SPEED)
            * self.step.unwrap_or(1.0).max(1.0);
        self.waypoint()?.speed = speed;
        self.timeline().has_speed = true;
        Some(())
    }

    fn read_waypoint(&mut self, command: &str) -> Option<()> {
        let number = self.number().filter(|&number| number >= 0.0)?;
        self.steps_per_second = None;
        self.step = None;
        let waypoints = &mut self.parsed.script.timeline.waypoints;
        self.is_in_bookmark = waypoints.len() > MAX_WAYPOINTS;
        let last = waypoints.last().filter(|_| !self.is_in_bookmark)?.clone();
        let (generation, pause) = if command == "PAUSE" {
            (last.generation, Some(number))
        } else {
            (number.floor().max(last.generation), None)
        };
        waypoints.push(Waypoint { generation, pause, caption: None, ..last });
        Some(())
    }

    fn read_annotation(&mut self, command: &str) -> Option<()> {
        let first = self.next;
        let mut numbers = Vec::from_iter(std::iter::from_fn(|| self.number()));
        let zoom = to_zoom(numbers.pop()?);
        let (points @ [_, ..], []) = numbers.as_chunks::<2>() else { return None };
        let is_fixed = self.take("FIXED");
        let [label_style, arrow_style, polygon_style] = self.styles;
        let (kind, style) = match (command, points.len()) {
            ("LABEL", 1) => (AnnotationKind::Label(self.string()?), label_style),
            ("ARROW", 2) => (AnnotationKind::Arrow, arrow_style),
            ("POLYLINE", 2..) => (AnnotationKind::Line, polygon_style),
            ("POLYFILL", 3..) => (AnnotationKind::Area, polygon_style),
            _ => return None,
        };
        for at in 0..numbers.len() {
            self.parsed.label_coordinates[at % 2].push(first + at);
        }
        let annotations = &mut self.parsed.script.annotations;
        if annotations.len() < MAX_ANNOTATIONS {
            if !is_fixed && style.velocity.is_none() {
                self.riders.push(annotations.len());
            }
            annotations.push(Annotation { kind, points: points.to_vec(), zoom, style });
            self.parsed.annotation_words.push(first - 1..self.next);
        }
        Some(())
    }

    /// `COLOR`, what it is for, and three numbers or a name.
    fn read_colour(&mut self) -> Option<()> {
        let target = self.words.get(self.next)?.text;
        self.next += 1;
        let colour = match self.numbers::<3>() {
            Some(channels) => channels.map(|channel| channel as u8),
            None => {
                let [red, green, blue, _] =
                    csscolorparser::parse(self.words.get(self.next)?.text).ok()?.to_rgba8();
                self.next += 1;
                [red, green, blue]
            }
        };
        let kind = STYLE_PREFIXES.iter().position(|&(prefix, _)| prefix == target)?;
        self.styles[kind].colour = Some(colour);
        Some(())
    }

    /// A setting such as `LABELSIZE` or `ARROWALPHA`. A word in place of its numbers switches it off.
    fn read_style(&mut self, word: &str) -> Option<()> {
        let (kind, setting) = STYLE_PREFIXES
            .iter()
            .enumerate()
            .find_map(|(kind, (prefix, _))| Some((kind, word.strip_prefix(prefix)?)))?;
        let mut style = self.styles[kind];
        match setting {
            "SIZE" => style.size = self.number()?.clamp(1.0, 128.0),
            "ALPHA" => style.opacity = self.number()?.clamp(0.0, 1.0),
            "ANGLE" => style.angle = self.number()?,
            "ZOOMRANGE" => style.zoom_range = self.numbers().map(|range| range.map(to_zoom)),
            "T" => style.times = self.numbers(),
            "TRACK" => style.velocity = self.numbers(),
            "VIEWDIST" => style.view_distance = self.number().filter(|&distance| distance > 0.0),
            _ => {}
        }
        self.styles[kind] = style;
        Some(())
    }
}
