//! Lets a packed game print on Windows, where it starts with no console.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::ptr::null_mut;

use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, FILE_TYPE_PIPE, FILE_TYPE_UNKNOWN, GetFileType};
use windows_sys::Win32::System::Console::{
    ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};

/// Prints to the terminal that started the program, if there is one. It does nothing in a program that has a console.
pub(super) fn attach() {
    // SAFETY: these calls take no pointers, and accept a missing or invalid handle.
    unsafe {
        let streams = [STD_OUTPUT_HANDLE, STD_ERROR_HANDLE].map(|stream| (stream, GetStdHandle(stream)));
        let redirected = streams
            .map(|it| Some(it).filter(|(_, handle)| matches!(GetFileType(*handle), FILE_TYPE_DISK | FILE_TYPE_PIPE)));
        AttachConsole(ATTACH_PARENT_PROCESS);
        // Attaching can point a redirected stream at the console.
        for (stream, handle) in redirected.into_iter().flatten() {
            SetStdHandle(stream, handle);
        }
    }
}

/// Shows `error` in a message box if standard error leads nowhere, as it does after a double click.
pub(super) fn show_if_unseen(error: &str) {
    let text = Vec::from_iter(error.encode_utf16().chain([0]));
    // SAFETY: `GetFileType` accepts a missing handle, and the text ends with a zero and outlives the call.
    unsafe {
        if GetFileType(io::stderr().as_raw_handle()) == FILE_TYPE_UNKNOWN {
            MessageBoxW(null_mut(), text.as_ptr(), null_mut(), MB_ICONERROR);
        }
    }
}
