//! Loads elements from a shared library, through the interface of `include/throng_plugin.h`.
//!
//! Only the command line or a program leads here. No file that a project names can cause code to be loaded.

mod elements;
mod extensions;
mod ffi;

use super::Registry;
use elements::RawElement;
use extensions::RawExtension;
use ffi::list;
use std::path::Path;

const ABI_VERSION: u32 = 2;

/// Every version of the interface begins like this.
#[repr(C)]
struct RawLibrary {
    version: u32,
    element_count: u32,
    elements: *const RawElement,
}

/// Version 2 adds a second list.
#[repr(C)]
struct RawLibrary2 {
    first: RawLibrary,
    extension_count: u32,
    extensions: *const RawExtension,
}

/// This error says why a C plug-in could not be loaded.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the plug-in {}: {reason}", path.display())]
pub struct PluginError {
    path: std::path::PathBuf,
    reason: String,
}

impl Registry {
    /// Loads a C plug-in, which runs its code, and adds all of its elements or none.
    pub fn load_library(&mut self, path: &Path) -> Result<(), PluginError> {
        let mut extended = self.clone();
        extended.load(path).map_err(|reason| PluginError { path: path.to_owned(), reason })?;
        *self = extended;
        Ok(())
    }

    fn load(&mut self, path: &Path) -> Result<(), String> {
        // A bare name would be looked for among the system's libraries.
        let path = path.canonicalize().ok().filter(|path| path.is_file()).ok_or("there is no such file")?;
        // SAFETY: the user has asked for this code to be run, and the header says what it must return. The version comes
        // first in every version, and nothing after it is read unless it matches.
        let (elements, extensions) = unsafe {
            let library = Box::leak(Box::new(libloading::Library::new(&path).map_err(|error| error.to_string())?));
            let entry = library.get::<unsafe extern "C" fn() -> *const RawLibrary>(b"throng_plugin\0");
            let raw = entry.map_err(|_| "it does not export the function throng_plugin")?();
            match raw.cast::<u32>().as_ref() {
                Some(1) => (list((*raw).elements, (*raw).element_count)?, &[][..]),
                Some(&ABI_VERSION) => {
                    let RawLibrary2 { first, extension_count, extensions } = &*raw.cast();
                    (list(first.elements, first.element_count)?, list(*extensions, *extension_count)?)
                }
                Some(other) => {
                    return Err(format!(
                        "it is built for version {other} of the interface, and this program has versions 1 to {ABI_VERSION}"
                    ));
                }
                None => return Err("throng_plugin returned NULL".into()),
            }
        };
        self.libraries.push(path);
        elements.iter().try_for_each(|element| self.adopt_element(element))?;
        extensions.iter().try_for_each(|extension| self.adopt_extension(extension))
    }

    /// Refuses a name that an element of this tag has. The tag is `None` for a model.
    fn check_name_is_free(&self, tag: Option<&str>, name: &str) -> Result<(), String> {
        let is_taken = match tag {
            Some(tag) => self.specs().any(|spec| spec.tag == tag && spec.is_named(name)),
            None => self.models().any(|spec| spec.is_named(name)),
        };
        if is_taken { Err(format!("the name {name} is taken")) } else { Ok(()) }
    }
}
