//! Guards the boundary to C: it checks pointers, catches panics, and keeps the text of the last error.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use throng_engine::{CommandError, Error, PluginError, Simulation};

/// A status says whether a call succeeded. One that fails changes nothing, and sets the text of `throng_error`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ThrongStatus {
    Ok = 0,
    /// A pointer is null, a text is not UTF-8, or a number, place or option cannot be used.
    InvalidArgument = 1,
    /// A scene or a plug-in cannot be loaded.
    LoadFailed = 2,
    /// The scene has no such agent, or nothing of that name.
    NotFound = 3,
    /// The caller's array is too short. The count that it needs has been written, and the array has not.
    ArrayTooShort = 4,
    /// Only a crowd can do that.
    Unsupported = 5,
    /// throng itself has failed. The handle can now only be restored from a copy, or freed.
    Broken = 6,
}

/// A simulation is a running crowd, flock or road. One thread at a time may change it.
pub struct ThrongSimulation {
    pub(crate) simulation: Simulation,
    is_broken: bool,
}

impl ThrongSimulation {
    pub(crate) fn new(simulation: Simulation) -> Self {
        Self { simulation, is_broken: false }
    }
}

pub(crate) struct Failure(pub ThrongStatus, pub String);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

pub(crate) fn invalid(why: impl Into<String>) -> Failure {
    Failure(ThrongStatus::InvalidArgument, why.into())
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status =
            if matches!(error, Error::Scene(_)) { ThrongStatus::LoadFailed } else { ThrongStatus::InvalidArgument };
        Self(status, error.to_string())
    }
}

impl From<PluginError> for Failure {
    fn from(error: PluginError) -> Self {
        Self(ThrongStatus::LoadFailed, error.to_string())
    }
}

impl From<CommandError> for Failure {
    fn from(error: CommandError) -> Self {
        let status = match error {
            CommandError::NoSuchAgent(_) | CommandError::UnknownName { .. } => ThrongStatus::NotFound,
            CommandError::Unsupported => ThrongStatus::Unsupported,
            _ => ThrongStatus::InvalidArgument,
        };
        Self(status, error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

/// Returns the text of this thread's last failure, with its file and line if it has any. It lasts until the next failure.
#[unsafe(no_mangle)]
pub extern "C" fn throng_error() -> *const c_char {
    LAST_ERROR.try_with(|text| text.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of an exported function, and turns its failure or its panic into a status.
pub(crate) fn guard(body: impl FnOnce() -> Outcome) -> ThrongStatus {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let why = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure(ThrongStatus::Broken, format!("throng has failed: {}", why.unwrap_or("for no known reason"))))
    });
    let Err(Failure(status, text)) = outcome else { return ThrongStatus::Ok };
    _ = LAST_ERROR.try_with(|own| own.replace(c_string(&text)));
    status
}

fn check_whole(handle: &ThrongSimulation) -> Outcome {
    match handle.is_broken {
        true => Err(Failure(ThrongStatus::Broken, "an earlier failure has left this simulation broken".into())),
        false => Ok(()),
    }
}

pub(crate) fn reading(handle: Option<&ThrongSimulation>, body: impl FnOnce(&Simulation) -> Outcome) -> ThrongStatus {
    guard(|| {
        let handle = given(handle, "simulation")?;
        check_whole(handle).and_then(|()| body(&handle.simulation))
    })
}

/// A panic may leave a change half made, so the handle counts as broken until the body has returned.
pub(crate) fn changing(
    handle: Option<&mut ThrongSimulation>,
    body: impl FnOnce(&mut Simulation) -> Outcome,
) -> ThrongStatus {
    guard(|| {
        let handle = given(handle, "simulation")?;
        check_whole(handle)?;
        handle.is_broken = true;
        let outcome = body(&mut handle.simulation);
        handle.is_broken = false;
        outcome
    })
}

pub(crate) fn given<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| invalid(format!("{name} is NULL")))
}

/// # Safety
/// A pointer that is not null must lead to a string that ends with a NUL, and outlives the call.
pub(crate) unsafe fn optional_text<'a>(pointer: *const c_char) -> Outcome<Option<&'a str>> {
    // SAFETY: the caller promises that.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) });
    text.map(|text| text.to_str().map_err(|_| invalid(format!("{text:?} is not UTF-8")))).transpose()
}

/// # Safety
/// This needs what [`optional_text`] does.
pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Outcome<&'a str> {
    // SAFETY: the caller makes the same promise.
    given(unsafe { optional_text(pointer) }?, name)
}

/// # Safety
/// A pointer that is not null must lead to `count` items that outlive the call.
pub(crate) unsafe fn items<'a, T>(pointer: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    match count {
        0 => Ok(&[]),
        // SAFETY: the caller promises that.
        _ => given((!pointer.is_null()).then(|| unsafe { std::slice::from_raw_parts(pointer, count) }), name),
    }
}

/// Writes items into a caller's array, and their number into `count`. A null array with no capacity only asks for the number.
///
/// # Safety
/// An array that is not null must have room for `capacity` items.
pub(crate) unsafe fn deliver<T>(
    items: impl ExactSizeIterator<Item = T>,
    array: *mut T,
    capacity: usize,
    count: Option<&mut usize>,
) -> Outcome {
    let needed = items.len();
    let is_question = array.is_null() && capacity == 0 && count.is_some();
    if let Some(count) = count {
        *count = needed;
    }
    if is_question {
        return Ok(());
    } else if needed > capacity {
        return Err(Failure(
            ThrongStatus::ArrayTooShort,
            format!("the array has room for {capacity}, and needs {needed}"),
        ));
    } else if array.is_null() && needed > 0 {
        return Err(invalid("the array is NULL"));
    }
    for (item, index) in items.zip(0..capacity) {
        // SAFETY: the index is below the capacity.
        unsafe { array.add(index).write(item) };
    }
    Ok(())
}

/// Writes a text with its NUL, as [`deliver`] writes items.
///
/// # Safety
/// This needs what [`deliver`] does.
pub(crate) unsafe fn deliver_text(
    text: &str,
    buffer: *mut c_char,
    capacity: usize,
    size: Option<&mut usize>,
) -> Outcome {
    let text = c_string(text);
    // SAFETY: the caller makes the same promise.
    unsafe { deliver(text.as_bytes_with_nul().iter().map(|&byte| byte as c_char), buffer, capacity, size) }
}

#[test]
fn a_panic_becomes_a_status_and_breaks_only_its_handle() {
    let [mut broken, mut whole] = [(); 2].map(|()| ThrongSimulation::new(Simulation::open("doorway").unwrap()));
    assert_eq!(changing(Some(&mut broken), |_| panic!("a test")), ThrongStatus::Broken);
    assert_eq!(LAST_ERROR.with_borrow(Clone::clone), c"throng has failed: a test".to_owned());
    assert_eq!(reading(Some(&broken), |_| Ok(())), ThrongStatus::Broken);
    assert_eq!(changing(Some(&mut whole), |_| Ok(())), ThrongStatus::Ok);
    // SAFETY: both handles are valid.
    assert_eq!(unsafe { crate::lifecycle::throng_restore(&mut broken, &whole) }, ThrongStatus::Ok);
    assert_eq!(reading(Some(&broken), |_| Ok(())), ThrongStatus::Ok);
}
