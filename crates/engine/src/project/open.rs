//! Reads the project file, and turns a request into a simulation.

use super::parts::Parts;
use super::{Opened, Project, Registry, Request, legacy, shorthand, view};
use throng_core::draw::ViewConfig;
use throng_core::input::{
    Attr, Attrs, Document, FileName, Files, Located, Report, Spec, attributes, limits, substitute,
};
use throng_core::sim::{Flows, Simulation, SimulationKind};
use throng_crowd::Conditions;
use throng_formats::record::ScbVersion;

/// The default seed is fixed, so runs are repeatable.
const DEFAULT_SEED: u64 = 1;

attributes! {
    struct ProjectAttrs<'a> {
        scene: Option<FileName<'a>> = Attr::file("scene", "The scene file").optional(),
        behavior: Option<FileName<'a>> = Attr::file("behavior", "The behaviour file").optional(),
        view: Option<FileName<'a>> = Attr::file("view", "The view file").optional(),
        model: Located<'a, Option<&'a str>> = Attr::text(
            "model",
            "The pedestrian model; without it, walker, or orca if scene and behaviour are both files",
        )
        .optional(),
        flows: Flows = Attr::choice(
            "flows",
            Flows::NAMES,
            "Whether declared doors, gates, stairs and escalators keep to their design capacities",
        )
        .or("design"),
        slopes: Option<bool> = Attr::flag(
            "slopes",
            "Whether the slopes of the elevation slow people and count in routes; without it, only in a one-file project",
        )
        .optional(),
        duration: Located<'a, f64> =
            Attr::number("duration", "s", "The run ends then at the latest").or("400").at_least(0.0),
        time_step: f64 =
            Attr::number("timeStep", "s", "If above 0, replaces the scene's time_step").or("0").within(-1e6, 1e6),
        sub_steps: u32 = Attr::whole("subSteps", "Extra steps between one frame and the next")
            .or("0")
            .within(0.0, limits::SUB_STEPS as f64),
        random: f64 = Attr::mask("random", "The seed; 0 or less takes the default, which is 1").or("0"),
        output: Option<FileName<'a>> =
            Attr::file("output", "A trajectory file to write, unless the command names one").optional(),
        scb_version: ScbVersion = Attr::choice("scbVersion", ScbVersion::NAMES, "What an .scb file holds").or("2.1"),
        dump_path: Option<FileName<'a>> = Attr::file("dumpPath", "The folder for screenshots").optional(),
        _out_samples: () = Attr::ignored("outSamples"),
    }
}

pub(super) const PROJECT: Spec = Spec::tag(
    "Project",
    "The root of a project. It names its scene, behaviour and view, or holds them",
    ProjectAttrs::ATTRS,
)
.holding(&["Experiment", "BFSM", "Flock", "Traffic", "View", "Parameter", "Population"]);

impl Registry {
    pub fn open(&self, request: &Request) -> Opened {
        self.open_from(request, &Files::Disk)
    }

    pub fn open_from(&self, request: &Request, files: &Files) -> Opened {
        let mut report = Report::default();
        let files = files.logged();
        let project = match request.recording() {
            Some(path) if request.with_view => self.replay(path, request, &files.disk(), &mut report),
            Some(path) if path.is_file() => {
                let problem =
                    report.error(None, format!("{} holds trajectories, and is no scene to run", path.display()));
                problem.hint("`throng FILE` and `throng shot` show it, and `throng measure` measures it");
                None
            }
            _ => self.load_scene(request, &files, &mut report),
        };
        self.libraries.iter().for_each(|library| files.disk().note(library));
        let project = project.map(|project| Project { inputs: files.log(), ..project });
        let project = project.map(|project| match &request.script {
            Some(script) => Project { simulation: script.followed_by(project.simulation), ..project },
            None => project,
        });
        Opened { project: project.filter(|_| !report.has_failed()), diagnostics: report.into_diagnostics() }
    }

    pub(super) fn load_scene(&self, request: &Request, files: &Files, report: &mut Report) -> Option<Project> {
        self.assemble(Parts::gather(request, files, report)?, request, report)
    }

    fn assemble(&self, mut parts: Parts, request: &Request, report: &mut Report) -> Option<Project> {
        let is_inline =
            |part: Option<super::Part>| parts.has_project && part.is_some_and(|(document, _)| document == 0);
        let has_menge_form = !is_inline(parts.scene) && !is_inline(parts.behavior) && !parts.has_shorthand();
        let model_of = |parts: &Parts| {
            let project = parts.documents.first().filter(|_| parts.has_project);
            let own = project.and_then(|project| project.root().attr("model")).filter(|name| !name.is_empty());
            request.model.as_deref().or(own).unwrap_or(if has_menge_form { "orca" } else { "walker" }).to_owned()
        };
        let optional = throng_crowd::optional_tags(&self.elements, &model_of(&parts));
        if let Some((document, _)) = parts.scene.filter(|_| parts.simulation_kind() == SimulationKind::Crowd) {
            for ((setting, matched), number) in request.settings.iter().zip(&mut parts.matched).zip(0..) {
                *matched |= setting.apply_to_omitted(number, &mut parts.documents[document], &optional);
            }
        }
        substitute(&mut parts.documents, report)?;
        let model = model_of(&parts);
        legacy::translate(&mut parts, model.eq_ignore_ascii_case("pedvo"), report);

        let simulation_kind = parts.simulation_kind();
        if simulation_kind == SimulationKind::Crowd {
            shorthand::expand(&mut parts, report)?;
        }
        let documents = parts.documents;
        let absent = Document::of_tag(PROJECT.tag, &[]);
        let own =
            documents.first().filter(|_| parts.has_project).and_then(|project| PROJECT.read(project.root(), report));
        let attrs = ProjectAttrs::from(own.or_else(|| Attrs::check(absent.root(), PROJECT.attrs, report))?);
        let positive = |value: f64| Some(value).filter(|&value| value > 0.0);
        let conditions = Conditions {
            model: &model,
            has_menge_form,
            allows_empty: request.allows_empty,
            read_walks: throng_formats::read_walks,
            read_slices: throng_formats::read_slices,
            flows: attrs.flows,
            slopes: attrs.slopes,
            model_named_at: request.model.is_none().then_some(attrs.model.place),
            integrator: request.integrator.as_deref(),
            duration: request.duration.unwrap_or(attrs.duration.value),
            time_step: request.time_step.or(positive(attrs.time_step).map(|step| step.max(1e-6))),
            sub_steps: request.sub_steps.unwrap_or(attrs.sub_steps),
            seed: request.seed.or(positive(attrs.random).map(|seed| seed as u64)).unwrap_or(DEFAULT_SEED),
        };

        let node = |(document, id): super::parts::Part| documents[document].node(id);
        let view_config = parts.view.map(|part| view::read(node(part), report)).unwrap_or_default();

        let simulation: Box<dyn Simulation> = if let Some(model) = simulation_kind.only_model() {
            let has_model =
                (request.model.is_some() || attrs.model.is_written) && !conditions.model.eq_ignore_ascii_case(model);
            if has_model || conditions.integrator.is_some() || conditions.sub_steps > 0 {
                report.error(
                    conditions.model_named_at,
                    "this is no crowd, and takes no pedestrian model, integrator or sub-steps",
                );
            }
            let Conditions { duration, time_step, seed, .. } = conditions;
            if simulation_kind == SimulationKind::Flock {
                Box::new(throng_flock::load(
                    node(parts.scene?),
                    throng_flock::Conditions { duration, time_step, seed },
                    report,
                )?)
            } else {
                let duration = (request.duration.is_some() || attrs.duration.is_written).then_some(duration);
                Box::new(throng_traffic::load(node(parts.scene?), duration, time_step, report)?)
            }
        } else {
            Box::new(throng_crowd::load(
                &self.elements,
                parts.scene.map(node),
                parts.behavior.map(node),
                conditions,
                report,
            )?)
        };
        for ((setting, &matched), number) in request.settings.iter().zip(&parts.matched).zip(0..) {
            setting.check_taken(number, matched, report);
        }

        if request.with_view {
            shorthand::warn_of_rooms_without_exit(node(parts.scene?), &*simulation, report);
        }
        let plans = node(parts.scene?).all(view::FLOOR_PLAN.tag).filter(|_| request.with_view);
        let floor_plans = plans.filter_map(|plan| view::floor_plan(plan, report)).collect();
        documents.iter().for_each(note_named_files);
        Some(Project {
            name: documents.first()?.source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            simulation,
            view_config: ViewConfig { dump_folder: attrs.dump_path.map(FileName::path), floor_plans, ..view_config },
            inputs: Vec::new(),
            has_view: parts.view.is_some(),
            output: attrs.output.map(FileName::path),
            scb_version: attrs.scb_version,
        })
    }
}

/// Logs every file that a document names as an input, even one that this load does not read, such as a floor plan.
fn note_named_files(document: &Document) {
    let source = &document.source;
    source.files.note(&source.path);
    let named: std::collections::BTreeSet<&str> = document.nodes().filter_map(|node| node.attr("file_name")).collect();
    named.into_iter().for_each(|name| source.files.note(&source.resolve(name)));
}

#[test]
fn a_project_lists_the_files_that_its_resource_files_name() {
    let folder = std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).join("tests/fixtures/menge");
    let request = Request { file: Some(folder.join("project.xml")), with_view: true, ..Request::default() };
    let project = Registry::new().open(&request).project.unwrap();
    let mut listed: Vec<_> = project.files_on_disk().map(std::path::Path::to_owned).collect();
    let mut expected = throng_core::testing::MENGE_FOLDER.map(|(name, _)| folder.join(name));
    listed.sort();
    expected.sort();
    assert_eq!(listed, expected);
}
