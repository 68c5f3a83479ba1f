//! Takes dropped files on Windows before miniquad sees them. It reads each one whole, and panics if that is a folder.

use std::cell::RefCell;
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::Threading::GetCurrentThreadId;
use windows_sys::Win32::UI::Shell::{DragFinish, DragQueryFileW, HDROP};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CallNextHookEx, MSG, PM_REMOVE, SetWindowsHookExW, WH_GETMESSAGE, WM_DROPFILES, WM_NULL,
};

thread_local! {
    static DROPPED: RefCell<Vec<PathBuf>> = {
        // SAFETY: the hook is a function of this program, and it is set for this thread alone.
        unsafe { SetWindowsHookExW(WH_GETMESSAGE, Some(intercept), null_mut(), GetCurrentThreadId()) };
        RefCell::default()
    };
}

/// The paths that have been dropped since the last call. Call it on the window's thread, from the first frame on.
pub(super) fn take() -> Vec<PathBuf> {
    DROPPED.take()
}

unsafe extern "system" fn intercept(code: i32, flags: WPARAM, message: LPARAM) -> LRESULT {
    // SAFETY: when `code` is not negative, this hook gets a message that it may change. That of a drop has its handle.
    unsafe {
        if code >= 0
            && flags as u32 & PM_REMOVE != 0
            && let Some(message) = (message as *mut MSG).as_mut().filter(|it| it.message == WM_DROPFILES)
        {
            let drop = message.wParam as HDROP;
            for index in 0..DragQueryFileW(drop, u32::MAX, null_mut(), 0) {
                let mut path = vec![0; DragQueryFileW(drop, index, null_mut(), 0) as usize + 1];
                let length = DragQueryFileW(drop, index, path.as_mut_ptr(), path.len() as u32) as usize;
                DROPPED.with_borrow_mut(|paths| paths.push(OsString::from_wide(&path[..length]).into()));
            }
            DragFinish(drop);
            message.message = WM_NULL;
        }
        CallNextHookEx(null_mut(), code, flags, message)
    }
}
