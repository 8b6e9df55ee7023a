//! What a message tells the user to do. It is written for the command line, and the window puts its own controls in.

/// One piece of advice, in the words of each front.
pub struct Remedy {
    pub command_line: &'static str,
    #[cfg_attr(not(any(feature = "app", test)), expect(dead_code, reason = "there is no window"))]
    window: &'static str,
}

pub const INVERT: Remedy = Remedy { command_line: "use --invert", window: "switch Invert on" };
pub const DO_NOT_INVERT: Remedy = Remedy { command_line: "leave out --invert", window: "switch Invert off" };
pub const NO_GLIDERS: Remedy =
    Remedy { command_line: "--gliders adds gliders", window: "Send gliders adds gliders" };
pub const LOWER_FPS: Remedy = Remedy { command_line: "a lower --fps", window: "fewer Frames a second" };
pub const SMALLER_FRAME: Remedy =
    Remedy { command_line: "a smaller --cell-size or --resolution", window: "a smaller Size or Area" };
pub const LATER_START: Remedy =
    Remedy { command_line: "only from --start", window: "only with Skip generations from" };
pub const CHOOSE_PATTERN: Remedy = Remedy {
    command_line: "choose another with --pattern N",
    window: "for another, copy that part of the text and paste it",
};
pub const SUPPLY_RULE: Remedy =
    Remedy { command_line: "Name its folder with --rules DIR", window: "Drop that file here first" };
/// The window has no control for it.
pub const MORE_MEMORY: Remedy = Remedy {
    command_line: "raise the cap with --memory",
    window: "start Vivarium from a terminal with a higher --memory",
};

/// A message with the window's words for each remedy in it.
#[cfg(any(feature = "app", test))]
pub fn for_window(message: &str) -> String {
    let all = [
        INVERT,
        DO_NOT_INVERT,
        NO_GLIDERS,
        LOWER_FPS,
        SMALLER_FRAME,
        LATER_START,
        CHOOSE_PATTERN,
        SUPPLY_RULE,
        MORE_MEMORY,
    ];
    all.iter().fold(message.to_owned(), |text, remedy| text.replace(remedy.command_line, remedy.window))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_names_its_controls() {
        assert_eq!(for_window("lower that, or use --invert"), "lower that, or switch Invert on");
        assert_eq!(for_window("Saved a--b.rle"), "Saved a--b.rle");
    }
}
