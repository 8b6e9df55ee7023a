//! The Windows console. Shells wait only for a console program, and Explorer gives every such program a console.
#![allow(unsafe_code, reason = "the standard library has no calls for consoles")]

use std::io::{self, IsTerminal};
use std::os::windows::io::{AsRawHandle, RawHandle};

use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_UNKNOWN, GetFileType};
use windows_sys::Win32::System::Console::{
    ATTACH_PARENT_PROCESS, AttachConsole, FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_HANDLE,
    STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};

/// One of the three standard streams, as it is now.
struct Stream {
    id: STD_HANDLE,
    handle: RawHandle,
    is_console: bool,
}

impl Stream {
    fn new(id: STD_HANDLE, stream: impl AsRawHandle + IsTerminal) -> Self {
        Self { id, handle: stream.as_raw_handle(), is_console: stream.is_terminal() }
    }

    fn all() -> [Self; 3] {
        [
            Self::new(STD_INPUT_HANDLE, io::stdin()),
            Self::new(STD_OUTPUT_HANDLE, io::stdout()),
            Self::new(STD_ERROR_HANDLE, io::stderr()),
        ]
    }
}

fn is_open(handle: RawHandle) -> bool {
    // SAFETY: the call only looks the handle up, and has an answer for one that is null or stale.
    unsafe { GetFileType(handle) != FILE_TYPE_UNKNOWN }
}

/// Lets the windowed copy of the program print to the console that it was started from, if there is one.
pub fn attach_to_parent_console() {
    let redirected = Vec::from_iter(Stream::all().into_iter().filter(|stream| is_open(stream.handle)));
    // SAFETY: it takes no pointer, and where it fails it changes nothing.
    unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
    // Attaching may point all three streams at the console, even those that were given a file or a pipe.
    for stream in redirected {
        // SAFETY: the handle is this stream's own, and attaching has not closed it.
        unsafe { SetStdHandle(stream.id, stream.handle) };
    }
}

/// Closes the console if Windows made it for this program alone, as versions before 11 24H2 do on a double click.
pub(super) fn close_if_unshared() {
    let mut process = 0;
    // SAFETY: the list has room for the one id that the call is told of.
    let sharers = unsafe { GetConsoleProcessList(&raw mut process, 1) };
    if sharers != 1 || !io::stderr().is_terminal() {
        return;
    }
    // The system will reuse the values of the console's handles, and a message must not land in another file.
    for stream in Stream::all().into_iter().filter(|stream| stream.is_console) {
        // SAFETY: the standard library asks for the handle at every use, and takes null for a closed stream.
        unsafe { SetStdHandle(stream.id, std::ptr::null_mut()) };
    }
    // SAFETY: no stream refers to the console any more.
    unsafe { FreeConsole() };
}

/// Whether standard error leads to a console, a file or a pipe.
pub(super) fn has_stderr() -> bool {
    is_open(io::stderr().as_raw_handle())
}
