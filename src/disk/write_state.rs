//! A browser takes a file at once, and only later says whether it could keep it.

use std::io;

/// What has become of all the files that were finished so far.
#[derive(Debug)]
pub enum WriteState {
    /// They are kept.
    Done,
    /// Some are still on their way.
    UnderWay,
    /// Some are not kept. They are tried again.
    Failed(io::Error),
}
