//! The built-in contexts, from the bottom up.

mod agents;
mod captions;
mod ground;
mod legends;
mod triggers;

use crate::draw::{Context, Overlay, Pass, Staging};
use crate::sim::{About, Scenery};
use std::sync::Arc;

pub(super) fn built_in(about: &Arc<About>, scenery: Scenery, staging: &Staging) -> Vec<Box<dyn Context>> {
    vec![
        Box::new(ground::Ground { about: Arc::clone(about), scenery }),
        Box::new(agents::Agents::default()),
        Box::new(Overlays),
        Box::new(captions::Captions::new(about, staging)),
        Box::new(triggers::InputTriggers::new(about)),
    ]
}

/// What the simulation drew to explain the selected agent.
struct Overlays;

impl Context for Overlays {
    fn draw_3d(&mut self, pass: &mut Pass) {
        let overlays = pass.inspection.iter().flat_map(|inspection| &inspection.overlays);
        for (overlay, list) in overlays.filter(|(overlay, _)| pass.display.overlays.contains(overlay)) {
            let fixed = matches!(overlay, Overlay::Network | Overlay::NetworkDetail | Overlay::Goal | Overlay::Path);
            pass.canvas.push().translate(if fixed { glam::DVec3::ZERO } else { pass.lag }).retained(list);
        }
    }
}
