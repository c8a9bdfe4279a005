//! Opens, steps, copies and frees simulations.

use crate::boundary::{
    Outcome, ThrongSimulation, ThrongStatus, changing, given, guard, invalid, items, optional_text, reading, text,
};
use std::ffi::c_char;
use throng_engine::{Options, Registry, Simulation};

/// These choices outrank a scene's own. A field that is 0 or NULL changes nothing, so start from `{0}`.
#[repr(C)]
pub struct ThrongOptions {
    /// The pedestrian model, by a name that `throng models` lists.
    pub model: *const c_char,
    /// The behaviour file, for a scene file in Menge's form.
    pub behavior: *const c_char,
    /// The seed of all random draws.
    pub seed: u64,
    /// The seconds from one step to the next.
    pub time_step: f64,
    /// The seconds after which the run has ended at the latest.
    pub duration: f64,
    /// Texts of the form `PATH=VALUE`, as for `--set`.
    pub settings: *const *const c_char,
    pub setting_count: usize,
    /// The paths of plug-ins to load.
    pub plugins: *const *const c_char,
    pub plugin_count: usize,
}

impl ThrongOptions {
    /// # Safety
    /// Each pointer must be null, or valid for what it names.
    unsafe fn read(&self) -> Outcome<Options> {
        let mut options = Options::new();
        let mut registry = Registry::new();
        // SAFETY: the caller promises that.
        unsafe {
            if let Some(model) = optional_text(self.model)? {
                options = options.model(model);
            }
            if let Some(behavior) = optional_text(self.behavior)? {
                options = options.behavior(behavior);
            }
            for &setting in items(self.settings, self.setting_count, "settings")? {
                let setting = text(setting, "a setting")?;
                let (path, value) =
                    setting.split_once('=').ok_or_else(|| invalid(format!("{setting:?} is not PATH=VALUE")))?;
                options = options.set(path, value);
            }
            for &plugin in items(self.plugins, self.plugin_count, "plugins")? {
                registry.load_library(text(plugin, "a plug-in")?.as_ref())?;
            }
        }
        if self.seed != 0 {
            options = options.seed(self.seed);
        }
        if self.time_step != 0.0 {
            options = options.time_step(self.time_step);
        }
        if self.duration != 0.0 {
            options = options.duration(self.duration);
        }
        Ok(options.registry(registry).measure_sparingly())
    }
}

/// Sets the caller's pointer to a new handle, or to null if there is none.
fn hand_over(place: Option<&mut *mut ThrongSimulation>, make: impl FnOnce() -> Outcome<Simulation>) -> Outcome {
    let place = given(place, "the place for the handle")?;
    *place = std::ptr::null_mut();
    *place = Box::into_raw(Box::new(ThrongSimulation::new(make()?)));
    Ok(())
}

/// Returns the version of the library, such as "0.2.0".
#[unsafe(no_mangle)]
pub extern "C" fn throng_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Opens a project file, or the bundled scene of this name. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_open(
    file: *const c_char,
    options: Option<&ThrongOptions>,
    simulation: Option<&mut *mut ThrongSimulation>,
) -> ThrongStatus {
    guard(|| {
        hand_over(simulation, || {
            // SAFETY: the header asks the caller for valid pointers.
            let (file, options) = unsafe {
                (text(file, "file")?, options.map_or(Ok(Options::new().measure_sparingly()), |it| it.read())?)
            };
            Ok(Simulation::open_with(file, &options)?)
        })
    })
}

/// Opens the XML text of a project. The files that it names are found from the working directory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_open_text(
    xml: *const c_char,
    options: Option<&ThrongOptions>,
    simulation: Option<&mut *mut ThrongSimulation>,
) -> ThrongStatus {
    guard(|| {
        hand_over(simulation, || {
            // SAFETY: the header asks the caller for valid pointers.
            let (xml, options) =
                unsafe { (text(xml, "xml")?, options.map_or(Ok(Options::new().measure_sparingly()), |it| it.read())?) };
            Ok(Simulation::open_text(xml, &options)?)
        })
    })
}

/// Frees a simulation. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_free(simulation: *mut ThrongSimulation) {
    if !simulation.is_null() {
        // SAFETY: the pointer came from `hand_over`, and the caller gives it up.
        let handle = unsafe { Box::from_raw(simulation) };
        guard(|| {
            drop(handle);
            Ok(())
        });
    }
}

/// Advances by one time step. A crowd can be stepped on after it has ended.
#[unsafe(no_mangle)]
pub extern "C" fn throng_step(simulation: Option<&mut ThrongSimulation>) -> ThrongStatus {
    changing(simulation, |simulation| {
        simulation.step();
        Ok(())
    })
}

/// Makes an independent copy, which continues exactly as the original would. It also serves as a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn throng_copy(
    simulation: Option<&ThrongSimulation>,
    copy: Option<&mut *mut ThrongSimulation>,
) -> ThrongStatus {
    reading(simulation, |simulation| hand_over(copy, || Ok(simulation.fork())))
}

/// Puts a simulation into the state of a copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_restore(
    simulation: *mut ThrongSimulation,
    copy: *const ThrongSimulation,
) -> ThrongStatus {
    let mut restored = None;
    // SAFETY: the header asks the caller for valid pointers. The two may be equal, so this borrow ends before the next.
    let status = reading(unsafe { copy.as_ref() }, |copy| {
        restored = Some(ThrongSimulation::new(copy.fork()));
        Ok(())
    });
    let Some(restored) = restored else { return status };
    // SAFETY: the header asks the caller for valid pointers.
    guard(|| given(unsafe { simulation.as_mut() }, "simulation").map(|own| *own = restored))
}
