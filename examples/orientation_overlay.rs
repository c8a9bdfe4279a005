//! Adds a layer to the view from outside the crate: a line along each agent's facing, labelled with its angle.
//!
//!     cargo run --example orientation_overlay -- circle

use throng::{Color, Context, Input, InputEvent, Pass, Registry};

/// The key F2 hides and shows it.
struct Orientation {
    shown: bool,
}

impl Context for Orientation {
    fn draw_3d(&mut self, pass: &mut Pass) {
        let agents = if self.shown { pass.frame().agents() } else { &[] };
        let mut canvas = pass.canvas().push();
        canvas.color(Color::rgb(255, 230, 140)).line_width(2.0).text_size(10.0).depth_test(false);
        for agent in agents {
            let tip = agent.position() + agent.facing() * agent.radius() * 4.0;
            canvas.line(agent.position(), tip);
            let degrees = agent.facing().truncate().to_angle().to_degrees();
            canvas.write_text_radially(&format!("{degrees:.0}°"), tip, agent.facing());
        }
    }

    fn handle_input(&mut self, input: &mut Input) {
        if input.event() == InputEvent::Key("F2") {
            self.shown = !self.shown;
            input.consume();
        }
    }
}

fn main() -> std::process::ExitCode {
    let mut registry = Registry::new();
    registry.add_context(|| Orientation { shown: true });
    throng::run(registry)
}
