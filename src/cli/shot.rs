//! `throng shot`.

use super::options::{FILE_HELP, Options, finite};
use super::output::{Failure, Outcome, print, remark, reported, show, wrote};
use super::run::progress_bar;
use crate::draw::{Colouring, MapLayer};
use crate::frame::AgentId;
use crate::measure::Survey;
use crate::project::{Registry, Request};
use crate::record::{AtomicFile, cannot_write};
use crate::render::Headless;
use crate::sim::Clock;
use crate::viewer::{Framing, Viewpoint, photograph, save_png};
use std::path::PathBuf;

const SIDES: std::ops::RangeInclusive<u32> = 16..=8192;

#[derive(clap::Args)]
pub(super) struct Shot {
    #[arg(help = FILE_HELP)]
    file: PathBuf,
    /// The .png file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The simulated second to show
    #[arg(long, value_name = "S", default_value = "0", value_parser = seconds)]
    time: f64,
    /// Show why this agent moves as it does
    #[arg(long, value_name = "ID")]
    select: Option<u32>,
    /// In pixels [default: the view file's, or 1280x800]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Add the viewer's panels
    #[arg(long)]
    ui: bool,
    /// top, oblique, follow (the selected agent), or the number of one of the view's cameras
    #[arg(long, value_name = "WHICH", value_parser = viewpoint, requires_if("follow", "select"))]
    camera: Option<Viewpoint>,
    /// What the agents' colours mean
    #[arg(long, alias = "color", value_name = "BY")]
    colour: Option<Colouring>,
    /// Maps to lay on the ground, with commas between
    #[arg(long, value_name = "MAPS", value_delimiter = ',')]
    show: Vec<MapLayer>,
    /// The view file, in place of the project's
    #[arg(long, value_name = "FILE")]
    view: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

fn seconds(text: &str) -> Result<f64, String> {
    Some(finite(text)?).filter(|&time| time >= 0.0).ok_or_else(|| "a time cannot be negative".into())
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides
        .ok_or_else(|| format!("write width and height as in 1280x800, each from {} to {}", SIDES.start(), SIDES.end()))
}

fn viewpoint(text: &str) -> Result<Viewpoint, String> {
    match (text, text.parse()) {
        ("top", _) => Ok(Viewpoint::Top),
        ("oblique", _) => Ok(Viewpoint::Oblique),
        ("follow", _) => Ok(Viewpoint::Follow),
        (_, Ok(number @ 1..)) => Ok(Viewpoint::Numbered(number)),
        _ => Err("write top, oblique, follow, or a number from 1".into()),
    }
}

impl Shot {
    pub fn execute(self, registry: &Registry) -> Outcome {
        if !self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            return Err(Failure::Usage(format!(
                "cannot tell what to write to {}: end its name with .png",
                self.output.display()
            )));
        }
        let mut project = reported(registry.open(&Request {
            view: self.view,
            with_view: true,
            ..self.options.request(Some(self.file))?
        }))?;
        if let Some(layer) = self.show.iter().find(|layer| !project.simulation.about().map_layers.contains(layer)) {
            let component = if *layer == MapLayer::Field { "navigation_field" } else { "route" };
            return Err(
                format!("this scene has no such map: it comes with <VelComponent type=\"{component}\"/>").into()
            );
        }
        // Whatever would fail should do so before a long run.
        AtomicFile::create(&self.output).map_err(cannot_write(&self.output))?;
        let headless = Headless::new()?;

        let simulation = &mut project.simulation;
        let steps = Clock::steps_in(self.time, simulation.about().time_step);
        let (bar, mut survey) = (progress_bar(steps), self.ui.then(|| Survey::begun(&**simulation)).flatten());
        while simulation.steps() < steps && simulation.ending().is_none() {
            simulation.step();
            survey.iter_mut().for_each(|survey| drop(survey.see(&simulation.frame())));
            bar.inc(1);
        }
        bar.finish_and_clear();
        show(&simulation.take_warnings());
        if simulation.steps() < steps {
            remark(&format!("warning: the run ends at {} s, so that is what the picture shows", simulation.time()));
        }
        let selected = self.select.map(AgentId);
        if let Some(id) = selected.filter(|&id| simulation.frame().agent(id).is_none()) {
            return Err(format!(
                "there is no agent {id} at {} s: ids count from 0, {} have entered and {} have left",
                simulation.time(),
                simulation.tally().agents,
                simulation.tally().removed
            )
            .into());
        }
        let own_size =
            project.staging.size.filter(|size| !self.ui && size.iter().all(|side| (200..=*SIDES.end()).contains(side)));
        let size = self.size.or(own_size).unwrap_or([1280, 800]);
        let framing = Framing {
            size,
            panels: self.ui,
            selected,
            viewpoint: self.camera,
            colouring: self.colour,
            map_layers: self.show.into_iter().collect(),
        };
        save_png(&photograph(&headless, registry, (project, survey), &framing)?, &self.output)?;
        print(&wrote(std::slice::from_ref(&self.output)))
    }
}
