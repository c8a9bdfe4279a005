//! Decides which threads do the work, and keeps long calls open to Ctrl-C.
//!
//! Rayon's global pool is never used, because a child of `fork` would have the pool without its threads.

use crate::errors::{failure, refusal};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Fewer agents than this are stepped on the caller's thread, because waking others would take longer than it saves.
const LEAST_SHARED: usize = 500;
/// Python can handle its signals at this interval.
const PATIENCE: Duration = Duration::from_millis(50);

/// The user has asked for this many threads, or for the default with 0.
static WANTED: AtomicUsize = AtomicUsize::new(0);
/// The pool is kept with the id of the process that made it. It is locked only under the GIL, and so never during a fork.
static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);

fn pool(_: Python) -> PyResult<Arc<ThreadPool>> {
    let mut kept = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    // Dropping a parent's pool would signal threads that this process does not have.
    std::mem::forget(kept.take_if(|(process, _)| *process != std::process::id()));
    if let Some((_, pool)) = &*kept {
        return Ok(Arc::clone(pool));
    }
    let pool = ThreadPoolBuilder::new().num_threads(WANTED.load(Relaxed)).build().map_err(refusal)?;
    Ok(Arc::clone(&kept.insert((std::process::id(), Arc::new(pool))).1))
}

#[pyfunction]
pub fn set_threads(count: usize) {
    WANTED.store(count, Relaxed);
    let old = POOL.lock().unwrap_or_else(PoisonError::into_inner).take();
    std::mem::forget(old.filter(|(process, _)| *process != std::process::id()));
}

#[pyfunction]
pub fn thread_count(py: Python) -> PyResult<usize> {
    Ok(pool(py)?.current_num_threads())
}

/// Makes this thread a pool of one, so that parallel work which it meets stays on it. Every call into throng needs that first.
pub fn stay_here() {
    if rayon::current_thread_index().is_none() {
        std::mem::forget(ThreadPoolBuilder::new().num_threads(1).use_current_thread().build());
    }
}

/// Does a short job on so many agents, without the GIL.
pub fn briefly<T: Send>(py: Python, agents: usize, job: impl FnOnce() -> T + Send) -> PyResult<T> {
    stay_here();
    if agents < LEAST_SHARED || WANTED.load(Relaxed) == 1 {
        return Ok(py.detach(job));
    }
    let pool = pool(py)?;
    Ok(py.detach(|| pool.install(job)))
}

/// Calls `advance` until it returns false. Ctrl-C, or the `threading.Event` in `stop`, ends that between two calls.
pub fn repeat<T: Send>(
    py: Python,
    state: &mut T,
    agents: impl Fn(&T) -> usize,
    stop: Option<&Bound<PyAny>>,
    mut advance: impl FnMut(&mut T) -> bool + Send,
) -> PyResult<()> {
    loop {
        let is_done = briefly(py, agents(state), || {
            let mut began = None;
            while advance(state) {
                if began.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
                    return false;
                }
            }
            true
        })?;
        if is_done {
            return Ok(());
        }
        py.check_signals()?;
        if stop.map_or(Ok(false), |stop| stop.call_method0("is_set")?.is_truthy())? {
            return Err(PyKeyboardInterrupt::new_err(()));
        }
    }
}

fn wait_for<T: Send>(py: Python, receiver: &mut Receiver<T>) -> PyResult<T> {
    loop {
        let receiver = &mut *receiver;
        match py.detach(move || receiver.recv_timeout(PATIENCE)) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(pyo3::panic::PanicException::new_err("throng has failed"));
            }
        }
    }
}

/// Does a long job in the background. After Ctrl-C, the job's `should_stop` returns true, and its result is dropped.
pub fn at_length<T: Send + 'static>(
    py: Python,
    job: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> Result<T, throng::Error> + Send + 'static,
) -> PyResult<T> {
    let pool = pool(py)?;
    let is_stopped = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&is_stopped);
    let (sender, mut receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || _ = sender.send(pool.install(|| job(&|| flag.load(Relaxed)))))?;
    let result = wait_for(py, &mut receiver).inspect_err(|_| {
        is_stopped.store(true, Relaxed);
        // A job that can stop gets a moment to remove its unfinished files. One that cannot, such as a load, is left behind.
        _ = py.detach(move || receiver.recv_timeout(4 * PATIENCE));
    });
    result?.map_err(failure)
}
