//! Everything that a user can ask for. Widgets, keys and menus only send these; systems carry them out.

mod escape;
mod value;

use bevy::prelude::*;
use bevy_egui::egui::{Key, KeyboardShortcut, Modifiers};
use egui_phosphor::regular as icon;
pub use escape::{AddEscapeHandler, EscapeLayer};
pub use value::{Mirror, OnSettling, PasteChoice, TableKind, TaskId, ValueAction};

use super::Stage;
use crate::life::Transform;

pub(super) fn plugin(app: &mut App) {
    use ActionOrder::*;
    let order = (Escape, Appearance, Scenes, Picture, Edits, Playback, Files).chain();
    app.add_message::<Action>()
        .add_message::<ValueAction>()
        .add_plugins(escape::plugin)
        .configure_sets(PostUpdate, order.in_set(Stage::Actions));
}

/// The order in which the actions of one frame become requests. A slow frame may hold several.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ActionOrder {
    Escape,
    Appearance,
    Scenes,
    Picture,
    Edits,
    Playback,
    Files,
}

/// How an action is shown and reached.
pub struct ActionInfo {
    pub label: &'static str,
    pub icon: &'static str,
    pub tooltip: &'static str,
    /// The first is the one that is shown.
    pub shortcuts: &'static [KeyboardShortcut],
}

const fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn ctrl(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::SHIFT, key)
}

macro_rules! actions {
    ($($name:ident: $label:literal, $icon:ident, [$($shortcut:expr),*], $tooltip:literal;)*) => {
        /// An action with a name.
        #[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action {
            $($name),*
        }

        impl Action {
            pub const ALL: &[Action] = &[$(Self::$name),*];

            pub fn info(self) -> ActionInfo {
                match self {
                    $(Self::$name => ActionInfo {
                        label: $label,
                        icon: icon::$icon,
                        tooltip: $tooltip,
                        shortcuts: const { &[$($shortcut),*] },
                    }),*
                }
            }
        }
    };
}

actions! {
    PlayPause: "Play or pause", PLAY, [key(Key::Enter)], "Play or pause";
    Step: "Step", SKIP_FORWARD, [key(Key::Space)], "Pause, and go on by one generation";
    StepBack: "Step back", SKIP_BACK, [key(Key::Backspace), key(Key::B)], "Pause, and go back by one generation";
    PlayBackwards: "Play backwards", REWIND, [shift(Key::B)], "Play backwards, or pause";
    Restart: "Back to the start", CARET_LINE_LEFT, [key(Key::R)], "Back to the first generation, under the rule and boundary that you chose";
    GoTo: "Go to generation…", SKIP_FORWARD_CIRCLE, [key(Key::G)], "Go to any generation";
    Faster: "Faster", CARET_DOUBLE_UP, [key(Key::Plus), key(Key::Equals)], "More generations a second";
    Slower: "Slower", CARET_DOUBLE_DOWN, [key(Key::Minus)], "Fewer generations a second";
    NewSoup: "New soup", DICE_FIVE, [key(Key::N)], "Make a random soup with a new seed";
    Clear: "Clear everything", TRASH, [key(Key::Delete)], "Kill every cell and pause, ready to draw";
    SurpriseRule: "Surprise me", SPARKLE, [], "Find a random rule that neither dies nor explodes, and show its soup";
    MutateRule: "Mutate", DNA, [], "Change the rule a little, to one that neither dies nor explodes";
    StartFromPicture: "Start from the picture", IMAGE, [key(Key::I)], "Replace the scene with the cells of this picture";
    Invert: "Invert", CIRCLE_HALF, [], "Let the dark parts live instead of the light ones";
    Camera: "Camera", CAMERA, [], "Turn the camera on or off. What it sees feeds the cells, and stays on this device";
    Uncrop: "Whole picture", X, [], "Use all of the picture again";
    SendGliders: "Send gliders", PAPER_PLANE_TILT, [key(Key::J)], "Send gliders in, aimed so that their crashes spread";
    Pencil: "Pencil", PENCIL_SIMPLE, [key(Key::D)], "Pencil: draw cells. A stroke that starts on a live cell erases";
    Eraser: "Eraser", ERASER, [key(Key::E)], "Eraser: kill cells";
    Line: "Line", LINE_SEGMENT, [key(Key::K)], "Line: drag from one end to the other";
    Rectangle: "Rectangle", RECTANGLE, [key(Key::U)], "Rectangle: drag from corner to corner";
    Ellipse: "Ellipse", CIRCLE, [key(Key::O)], "Ellipse: drag from corner to corner";
    Spray: "Spray", SPRAY_BOTTLE, [key(Key::A)], "Spray: random cells, at a density of its own";
    Select: "Select", SELECTION, [key(Key::S)], "Select: drag out a rectangle, then drag it to move its cells";
    Stamp: "Stamp", STAMP, [key(Key::T)], "Stamp: put down a pattern from the library";
    Inspect: "Inspect", INFO, [key(Key::Q)], "Inspect: name the object under the pointer, and follow it with a click";
    KeyboardCursor: "Draw with the keyboard", KEYBOARD, [key(Key::W)], "The arrows move a cursor, Space uses the tool, and Shift drags";
    Follow: "Follow", CROSSHAIR, [], "Keep the object under the pointer in the middle of the view";
    Analyse: "Analyse further", CHART_LINE, [], "Look up to ten million generations ahead for where it settles";
    ColourByKind: "Colour objects by kind", SHAPES, [], "Still lifes, oscillators and spaceships each get a colour";
    ExportCensus: "Export the census…", TABLE, [], "Save what the pattern leaves, as CSV or JSON";
    ExportPlots: "Export the plots…", TABLE, [], "Save population, births and deaths, as CSV or JSON";
    SoupSearch: "Search soups", BINOCULARS, [], "Hunt for rare objects in thousands of soups a second";
    StartSoupSearch: "Start or stop the soup search", BINOCULARS, [], "Go on searching soups under this scene's rule, or stop";
    Experiment: "Experiment…", FLASK, [], "Run many soups for each density, size, boundary and rule, and plot how they end";
    RunExperiment: "Run or stop the experiment", FLASK, [], "Run every soup of the experiment, or stop";
    ExportExperiment: "Export the experiment…", TABLE, [], "Save a row for each run as CSV, or the means as JSON";
    Compare: "Compare…", COLUMNS, [], "Run these cells side by side with one flipped, or under another boundary or rule";
Mirror: "Mirror drawing", BUTTERFLY, [key(Key::M)], "Draw each stroke's mirror image too";
    Undo: "Undo", ARROW_U_UP_LEFT, [ctrl(Key::Z)], "Undo the last stroke, run or other change";
    Redo: "Redo", ARROW_U_UP_RIGHT, [KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z), ctrl(Key::Y)], "Redo what was undone";
    SelectAll: "Select all", SELECTION_ALL, [ctrl(Key::A)], "Select the grid, or on the plane all live cells";
    Cut: "Cut", SCISSORS, [ctrl(Key::X)], "Copy the selection as RLE, and clear it";
    Copy: "Copy", COPY, [ctrl(Key::C)], "Copy the selection, or else everything, as RLE";
    ClearSelection: "Clear selection", TRASH, [], "Kill the selected cells, as Delete does";
    InvertSelection: "Invert selection", SELECTION_INVERSE, [], "Swap live and dead in the selection";
    FillSelection: "Fill at random", DICE_FIVE, [], "Fill the selection with soup";
    CropToSelection: "Crop to selection", CROP, [], "Kill every cell outside the selection";
    SaveSelection: "Save selection…", FLOPPY_DISK, [], "Save the selected cells as a pattern file";
    ExportSelection: "Export selection…", FILM_STRIP, [], "Make a video or a picture of the selected rectangle";
    ClearMarks: "Clear marks", BROOM, [], "Leave only the live cells of the selection, or else of everything";
    AddLabel: "Add a label…", TEXT_T, [shift(Key::L)], "Write words over the cells: on the selection, at the pointer, or in the middle of the view";
    Describe: "Name and comments…", NOTE_PENCIL, [], "Change the pattern's name, author, comments and labels";
    RotateRight: "Rotate right", ARROW_CLOCKWISE, [key(Key::Period)], "Rotate the selection or the stamp clockwise";
    RotateLeft: "Rotate left", ARROW_COUNTER_CLOCKWISE, [key(Key::Comma)], "Rotate the selection or the stamp anticlockwise";
    FlipHorizontal: "Flip left to right", FLIP_HORIZONTAL, [key(Key::X)], "Flip the selection or the stamp left to right";
    FlipVertical: "Flip top to bottom", FLIP_VERTICAL, [key(Key::Y)], "Flip the selection or the stamp top to bottom";
    StepStamp: "Step the stamp", SKIP_FORWARD, [], "Run the stamp on by one generation before it lands, as Space does";
    PlaceStamp: "Place the stamp", STAMP, [], "Put it down in the middle of the view. A click on the grid puts it there";
    OpenStamp: "Open the stamp on its own", ARROW_SQUARE_OUT, [], "Open this pattern as a new scene instead";
    PanTool: "Pan", HAND, [key(Key::P)], "Pan: move the view, as the right button always does";
    ZoomIn: "Zoom in", PLUS, [key(Key::CloseBracket)], "Zoom in, as the wheel does";
    ZoomOut: "Zoom out", MINUS, [key(Key::OpenBracket)], "Zoom out, as the wheel does";
    Fit: "Fit", CORNERS_OUT, [key(Key::F)], "Show everything";
    KeepFitting: "Keep fitting", ARROWS_OUT, [shift(Key::F)], "Go on showing everything as it grows";
    PanLeft: "Pan left", ARROW_LEFT, [key(Key::ArrowLeft)], "Look to the left";
    PanRight: "Pan right", ARROW_RIGHT, [key(Key::ArrowRight)], "Look to the right";
    PanUp: "Pan up", ARROW_UP, [key(Key::ArrowUp)], "Look upwards";
    PanDown: "Pan down", ARROW_DOWN, [key(Key::ArrowDown)], "Look downwards";
    FillView: "Grid as large as the view", FRAME_CORNERS, [], "Make the grid as large as the view";
    GridLines: "Grid lines", GRID_FOUR, [key(Key::L)], "Draw lines between cells when zoomed in";
    ShowMarks: "Marks", HIGHLIGHTER, [], "Show where cells have lived, and the other marks of a History rule";
    ShowLabels: "Labels", TAG, [], "Show the pattern's labels";
    RoundCells: "Round cells", CIRCLE, [], "Draw cells as discs where they are large enough";
    PictureColours: "Picture colours", PALETTE, [key(Key::C)], "Cells take the colour of the picture under them";
    ReduceMotion: "Reduce motion", LEAF, [], "No fading trails and no eased camera moves";
    LightInterface: "Light interface", SUN, [], "Dark text on light panels";
    LargerInterface: "Larger interface", MAGNIFYING_GLASS_PLUS, [ctrl(Key::Plus), ctrl(Key::Equals)], "Larger text and controls";
    SmallerInterface: "Smaller interface", MAGNIFYING_GLASS_MINUS, [ctrl(Key::Minus)], "Smaller text and controls";
    FullScreen: "Full screen", MONITOR, [key(Key::F11)], "Only the cells, on the whole screen";
    Search: "Search…", MAGNIFYING_GLASS, [key(Key::Slash)], "Find a command, a pattern or a rule";
    Lesson: "Learn Life", GRADUATION_CAP, [], "A short lesson on the rules, and four puzzles";
    Open: "Open…", FOLDER_OPEN, [ctrl(Key::O)], "Open a pattern or a picture";
    OpenTyped: "Open a typed path…", KEYBOARD, [], "Type or paste the path of a pattern or a picture";
    ChoosePicture: "Picture from a file…", FOLDER_OPEN, [], "Choose a picture on this computer";
    Paste: "Paste", CLIPBOARD, [ctrl(Key::V)], "Place the pattern, or open the picture, that is on the clipboard";
    Export: "Export…", FILM_STRIP, [ctrl(Key::E)], "Make a video, a GIF or pictures";
    ChooseExportPath: "Browse…", FOLDER_OPEN, [], "Choose where the video goes";
    StartExport: "Export", FILM_STRIP, [], "Make the video. The window stays yours meanwhile";
    Save: "Save…", FLOPPY_DISK, [ctrl(Key::S)], "Save this generation as a pattern file or a PNG";
    SaveTyped: "Save to a typed path…", KEYBOARD, [], "Type or paste the path to save to";
    SystemFileDialogs: "Use the system's file dialogs", FOLDERS, [], "Choose files in the desktop's own dialog, which needs a portal or zenity";
    EarlierScenes: "Earlier scenes…", CLOCK_COUNTER_CLOCKWISE, [], "Open, name or delete the work that other scenes have replaced";
    Share: "Share…", LINK, [shift(Key::S)], "Copy a link that holds this scene";
    Cancel: "Cancel", X, [key(Key::Escape)], "Stop what is under way";
    Help: "Keys and mouse", QUESTION, [key(Key::H), key(Key::Questionmark)], "List the keys";
    Quit: "Quit", SIGN_OUT, [ctrl(Key::Q)], "Close Vivarium";
    QuitNow: "Quit now", SIGN_OUT, [], "Close Vivarium without finishing the file";
}

impl Action {
    /// The action for a key. Shift counts only with letters: other signs need it on some keyboards.
    pub fn for_key(key: Key, held: Modifiers) -> Option<Action> {
        let is_letter = key.name().len() == 1 && key.name().chars().all(char::is_alphabetic);
        let matches = |shortcut: &KeyboardShortcut| {
            let wanted = shortcut.modifiers;
            shortcut.logical_key == key
                && if is_letter { held.matches_exact(wanted) } else { held.matches_logically(wanted) }
        };
        Self::ALL.iter().copied().find(|action| action.shortcuts().iter().any(matches))
    }

    /// A page has no paths, and cannot close itself. Only a page has a camera.
    pub fn is_available(self) -> bool {
        if self == Self::Camera {
            return crate::IN_BROWSER;
        }
        !(crate::IN_BROWSER
            && matches!(
                self,
                Self::OpenTyped
                    | Self::SaveTyped
                    | Self::SystemFileDialogs
                    | Self::ChooseExportPath
                    | Self::Quit
            ))
    }

    /// A browser keeps its own keys for zooming.
    pub fn shortcuts(self) -> &'static [KeyboardShortcut] {
        let is_browsers = crate::IN_BROWSER && matches!(self, Self::LargerInterface | Self::SmallerInterface);
        if self.is_available() && !is_browsers { self.info().shortcuts } else { &[] }
    }

    /// Whether it does nothing unless cells are selected, or for a transform a stamp is held.
    pub fn needs_selection(self) -> bool {
        use self::Action::*;
        self.is_transform()
            || matches!(
                self,
                Cut | ClearSelection
                    | InvertSelection
                    | FillSelection
                    | CropToSelection
                    | SaveSelection
                    | ExportSelection
            )
    }

    /// Whether it makes sense away from the control that sends it.
    pub fn is_searchable(self) -> bool {
        use self::Action::*;
        self.is_available()
            && !matches!(
                self,
                ChooseExportPath
                    | StartExport
                    | Cancel
                    | SystemFileDialogs
                    | Search
                    | Follow
                    | PlaceStamp
                    | OpenStamp
                    | StepStamp
                    | QuitNow
            )
    }

    pub fn is_transform(self) -> bool {
        self.transform().is_some()
    }

    /// What it does to the selection or the stamp, if it is a rotation or a flip.
    pub fn transform(self) -> Option<Transform> {
        match self {
            Self::RotateRight => Some(Transform::RotateClockwise),
            Self::RotateLeft => Some(Transform::RotateAnticlockwise),
            Self::FlipHorizontal => Some(Transform::FlipHorizontal),
            Self::FlipVertical => Some(Transform::FlipVertical),
            _ => None,
        }
    }

    /// Whether holding the key does it again and again.
    pub fn repeats(self) -> bool {
        use self::Action::*;
        matches!(
            self,
            Step | StepBack
                | StepStamp
                | Undo
                | Redo
                | Faster
                | Slower
                | ZoomIn
                | ZoomOut
                | PanLeft
                | PanRight
                | PanUp
                | PanDown
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_shortcuts_clash() {
        for &action in Action::ALL {
            for shortcut in action.info().shortcuts {
                assert_eq!(Action::for_key(shortcut.logical_key, shortcut.modifiers), Some(action));
            }
        }
        assert_eq!(Action::for_key(Key::Plus, Modifiers::SHIFT), Some(Action::Faster));
        assert_eq!(Action::for_key(Key::N, Modifiers::COMMAND), None);
    }
}
