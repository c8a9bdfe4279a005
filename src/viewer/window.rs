//! This module runs the native window and its event loop. The window is drawn only when something has changed.

use super::app::{App, StartupFailure};
use super::commands::Command;
use super::compositor::Compositor;
use super::loading::Launch;
use super::recent::Recent;
use super::settings::Settings;
use super::viewpoints::ViewpointStore;
use super::{file_dialog, icon, store};
use crate::render::{WindowContext, catch_panic};
use glutin::surface::{GlSurface, SwapInterval};
use glutin_winit::GlWindow;
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use std::error::Error;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use throng_engine::project::Registry;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Icon, Window, WindowAttributes, WindowId};

/// An idle window looks for Ctrl-C at this interval. A window that has not been drawn for this long may be hidden.
const POLL: Duration = Duration::from_millis(250);
/// Frames are at least this far apart, in case the driver does not pace them itself.
const SHORTEST_FRAME: Duration = Duration::from_millis(6);
/// The window waits this long for its first file, so that a small one opens at once and a wrong name flashes no window.
const LOAD_GRACE: Duration = Duration::from_millis(300);
const ICON_SIDE: u32 = 128;
const NO_DISPLAY: &str =
    "cannot open a window: there is no display, or its libraries are missing; `throng shot` and `throng run` need none";

/// An `Exit` says why the viewer has ended.
pub(crate) enum Exit {
    Closed,
    /// The launch's load has failed.
    LoadFailed,
}

/// Opens the window while the launch loads, and returns when it has closed. `interruption` starts to catch Ctrl-C.
pub(crate) fn show(
    registry: &Registry,
    launch: Option<Launch>,
    interruption: fn() -> Arc<AtomicBool>,
) -> Result<Exit, String> {
    let Ok(events) = catch_panic(|| Ok(event_loop()?)) else {
        // A mistake in the file is reported with or without a display.
        let has_failed = launch.is_some_and(|launch| (launch.load)(&mut |_| true).is_none());
        return if has_failed { Ok(Exit::LoadFailed) } else { Err(NO_DISPLAY.into()) };
    };
    let context = egui::Context::default();
    let proxy = std::sync::Mutex::new(events.create_proxy());
    context.set_request_repaint_callback(move |request| {
        if let Some(at) = Instant::now().checked_add(request.delay)
            && let Ok(proxy) = proxy.lock()
        {
            let _ = proxy.send_event(at);
        }
    });
    let mut starting = launch.map(|launch| launch.start(&context));
    let view_size = match starting.as_mut().and_then(|task| task.wait(LOAD_GRACE)) {
        Some(None) => return Ok(Exit::LoadFailed),
        Some(Some(startup)) => startup.projects.viewport.view_config.size,
        None => None,
    };
    let settings = Settings::load(store::default_path("settings.json"));
    let size = window_size(view_size, settings.window);
    let mut app = App::new(&context, registry, Recent::load(store::default_path("recent.json")), settings);
    app.state.viewpoints = ViewpointStore::in_configuration_folder();
    app.state.has_file_dialog = file_dialog::is_available();
    app.state.starting = starting;
    app.recover_from(store::default_path("unsaved"));
    let mut handler = EventHandler {
        app,
        size,
        native_window: None,
        due: None,
        drawn: Instant::now(),
        is_occluded: false,
        interrupted: interruption(),
        failure: None,
    };
    events.run_app(&mut handler).map_err(|error| format!("the window failed: {error}"))?;
    match (handler.failure, handler.app.startup_failure) {
        (Some(message), _) | (_, Some(StartupFailure::Recording(message))) => Err(message),
        (_, Some(StartupFailure::Load)) => Ok(Exit::LoadFailed),
        (None, None) => Ok(Exit::Closed),
    }
}

/// Returns a size that has room for the view file's size and the panels, or else the size that the window last had.
fn window_size(view_size: Option<[u32; 2]>, remembered: Option<[f32; 2]>) -> LogicalSize<u32> {
    if let (None, Some([width, height])) = (view_size, remembered) {
        return LogicalSize::new(width as u32, height as u32);
    }
    let [width, height] = view_size.unwrap_or_default();
    LogicalSize::new(width.saturating_add(540).clamp(1280, 2560), height.saturating_add(120).clamp(800, 1440))
}

fn event_loop() -> Result<EventLoop<Instant>, winit::error::EventLoopError> {
    let mut builder = EventLoop::with_user_event();
    // That menu's Cmd+Q would quit without asking about edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build()
}

fn window_attributes(size: LogicalSize<u32>) -> WindowAttributes {
    let attributes = Window::default_attributes()
        .with_title("throng")
        .with_window_icon(Icon::from_rgba(icon::pixels(ICON_SIDE), ICON_SIDE, ICON_SIDE).ok())
        .with_inner_size(size)
        .with_min_inner_size(LogicalSize::new(480, 320));
    // Desktops group windows, and look for their icons, by this name.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "throng", "throng");
    attributes
}

/// A `NativeWindow` is the window with all that draws in it. The fields drop in the order that OpenGL needs.
struct NativeWindow {
    compositor: Compositor,
    input: egui_winit::State,
    target: WindowContext,
}

impl NativeWindow {
    fn open(events: &ActiveEventLoop, app: &App, size: LogicalSize<u32>) -> Result<Self, Box<dyn Error>> {
        let room = events
            .primary_monitor()
            .map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()))
            .filter(|room| room.width > 0);
        let size = room.map_or(size, |room| LogicalSize::new(size.width.min(room.width), size.height.min(room.height)));
        let target = WindowContext::open(events, window_attributes(size))?;
        let window = &target.window;
        // On Wayland, a swap that waits never returns while the window is hidden. There, `pre_present_notify` paces the
        // frames instead.
        let is_wayland = matches!(window.window_handle()?.as_raw(), RawWindowHandle::Wayland(_));
        let interval = if is_wayland { SwapInterval::DontWait } else { SwapInterval::Wait(NonZeroU32::MIN) };
        let _ = target.surface.set_swap_interval(&target.context, interval);
        let input = egui_winit::State::new(
            app.context.clone(),
            egui::ViewportId::ROOT,
            window,
            Some(window.scale_factor() as f32),
            None,
            None,
        );
        Ok(Self { compositor: Compositor::new(&target.gl)?, input, target })
    }

    /// Returns whether the window has no pixels, as on Windows while it is minimised.
    fn is_empty(&self) -> bool {
        <[u32; 2]>::from(self.target.window.inner_size()).contains(&0)
    }

    fn draw(&mut self, app: &mut App) -> Result<(), String> {
        let WindowContext { window, surface, context, .. } = &self.target;
        let size: [u32; 2] = window.inner_size().into();
        app.state.settings.window = Some(size.map(|side| (f64::from(side) / window.scale_factor()).round() as f32));
        window.resize_surface(surface, context);
        let mut output = app.context.clone().run_ui(self.input.take_egui_input(window), |ui| app.ui(ui));
        self.input.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        // Outside a text field, Ctrl+C and Ctrl+V are commands.
        self.input.set_clipboard_shortcuts(app.context.text_edit_focused());
        for command in output.viewport_output.values().flat_map(|viewport| &viewport.commands) {
            if let egui::ViewportCommand::Title(title) = command {
                window.set_title(title);
            }
        }
        self.compositor.paint(app, output, size, None)?;
        window.pre_present_notify();
        surface.swap_buffers(context).map_err(|error| format!("cannot show the picture: {error}"))
    }
}

struct EventHandler {
    app: App,
    size: LogicalSize<u32>,
    native_window: Option<NativeWindow>,
    due: Option<Instant>,
    drawn: Instant,
    /// The window is minimised or wholly covered. Not every system says so.
    is_occluded: bool,
    interrupted: Arc<AtomicBool>,
    failure: Option<String>,
}

impl ApplicationHandler<Instant> for EventHandler {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.native_window.is_none() {
            match catch_panic(|| NativeWindow::open(events, &self.app, self.size)) {
                Ok(native_window) => self.native_window = Some(native_window),
                Err(why) => self.failure = Some(format!("cannot open a window with OpenGL 3.3: {why}")),
            }
            self.due = Some(Instant::now());
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, at: Instant) {
        self.due = Some(self.due.map_or(at, |due| due.min(at)));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(native_window) = &mut self.native_window else { return };
        match event {
            WindowEvent::CloseRequested => self.app.run_command(Command::Quit),
            WindowEvent::Destroyed => self.app.quitting = true,
            WindowEvent::Occluded(is_occluded) => {
                self.is_occluded = is_occluded;
                self.user_event(events, Instant::now());
            }
            WindowEvent::RedrawRequested if native_window.is_empty() => {}
            WindowEvent::RedrawRequested => {
                self.drawn = Instant::now();
                self.failure = self.failure.take().or(native_window.draw(&mut self.app).err());
            }
            _ if native_window.input.on_window_event(&native_window.target.window, &event).repaint => {
                self.user_event(events, Instant::now())
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let has_failed = self.failure.is_some() || self.app.startup_failure.is_some();
        if self.app.quitting || has_failed || self.interrupted.load(Relaxed) {
            return events.exit();
        }
        // A hidden window is not drawn, so its export is served from here.
        if let Some(native_window) = self.native_window.as_mut().filter(|_| self.drawn.elapsed() >= POLL) {
            native_window.compositor.serve_export(&self.app);
        }
        let now = Instant::now();
        self.due = self.due.map(|due| due.max(self.drawn + SHORTEST_FRAME));
        if self.due.take_if(|due| *due <= now).is_some()
            && let Some(native_window) = &self.native_window
            && !self.is_occluded
        {
            native_window.target.window.request_redraw();
        }
        events.set_control_flow(ControlFlow::WaitUntil(self.due.map_or(now + POLL, |due| due.min(now + POLL))));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.app.state.export = None;
        self.app.state.starting = None;
        self.app.state.session = None;
        self.native_window = None;
    }
}
