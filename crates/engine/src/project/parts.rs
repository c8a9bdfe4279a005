//! Finds the scene, behaviour and view of a project: named by flags, named by the project, or inside it.

use super::{Bundled, Request};
use std::path::Path;
use throng_core::input::{Document, Files, NodeId, Place, Report, Source};
use throng_core::sim::SimulationKind;

/// A part is the index of a document and an element in it.
pub type Part = (usize, NodeId);

const SCENE_TAGS: &[&str] = &["Experiment", "AgentSet", "Flock", "Traffic"];
const BEHAVIOR_TAGS: &[&str] = &["BFSM", "Population"];
const VIEW_TAGS: &[&str] = &["View"];

#[derive(Default)]
pub(super) struct Parts {
    /// The first document holds the project, if there is one.
    pub documents: Vec<Document>,
    pub has_project: bool,
    pub scene: Option<Part>,
    pub behavior: Option<Part>,
    pub view: Option<Part>,
    /// This list says for each setting whether it has matched an element.
    pub matched: Vec<bool>,
}

impl Parts {
    pub fn gather(request: &Request, files: &Files, report: &mut Report) -> Option<Self> {
        Self::collect(request, files, false, report)
    }

    /// Gathers the parts of a project that is being drawn, and so may have no behaviour yet.
    pub fn gather_unfinished(request: &Request, report: &mut Report) -> Option<Self> {
        Self::collect(request, &Files::Disk, true, report)
    }

    fn collect(request: &Request, files: &Files, is_unfinished: bool, report: &mut Report) -> Option<Self> {
        let mut parts = Self { matched: vec![false; request.settings.len()], ..Self::default() };
        if let Some(file) = &request.file {
            let document = read_first(request, file, files, report)?;
            let root = document.root();
            if BEHAVIOR_TAGS.iter().chain(VIEW_TAGS).any(|tag| root.is(tag)) {
                let problem = report.error(root.place(), format!("<{}> is only one part of a project", root.tag()));
                problem.hint(if request.behavior.is_some() {
                    "have the scene and the behaviour been swapped?"
                } else {
                    "open the project file, or the scene with --behavior"
                });
                return None;
            }
            parts.has_project = root.expect(&[&["Project"], SCENE_TAGS].concat(), report)?.is("Project");
            parts.scene = Some(parts.add(document, request)).filter(|_| !parts.has_project);
        }
        if parts.scene.is_none() {
            parts.scene = parts.find("scene", SCENE_TAGS, request.scene.as_deref(), request, files, report);
        }
        let project = parts.documents.first().map(Document::root).filter(|_| parts.has_project);
        let names_one = project
            .is_some_and(|it| it.attr("behavior").is_some() || BEHAVIOR_TAGS.iter().any(|tag| it.first(tag).is_some()));
        let needs_none = (is_unfinished || parts.has_shorthand()) && !names_one && request.behavior.is_none();
        if parts.simulation_kind() == SimulationKind::Crowd && !needs_none {
            parts.behavior = parts.find("behavior", BEHAVIOR_TAGS, request.behavior.as_deref(), request, files, report);
        } else if names_one || request.behavior.is_some() {
            report.error(project.map(|it| it.place()), "only a crowd takes a behaviour");
        }
        if request.with_view {
            parts.view = parts.find("view", VIEW_TAGS, request.view.as_deref(), request, files, report);
        }
        Some(parts)
    }

    pub fn has_shorthand(&self) -> bool {
        self.scene.is_some_and(|(document, id)| super::shorthand::is_in(self.documents[document].node(id)))
    }

    pub fn simulation_kind(&self) -> SimulationKind {
        match self.scene.map(|(document, id)| self.documents[document].node(id)) {
            Some(scene) if scene.is("Flock") => SimulationKind::Flock,
            Some(scene) if scene.is("Traffic") => SimulationKind::Road,
            _ => SimulationKind::Crowd,
        }
    }

    fn add(&mut self, mut document: Document, request: &Request) -> Part {
        for ((setting, matched), number) in request.settings.iter().zip(&mut self.matched).zip(0..) {
            *matched |= setting.apply(number, &mut document);
        }
        self.documents.push(document);
        (self.documents.len() - 1, 0)
    }

    fn find(
        &mut self,
        role: &str,
        tags: &[&str],
        flag: Option<&Path>,
        request: &Request,
        files: &Files,
        report: &mut Report,
    ) -> Option<Part> {
        let project = self.documents.first().map(Document::root).filter(|_| self.has_project);
        let named = project.and_then(|project| Some((project, project.attr(role).filter(|name| !name.is_empty())?)));
        let inline = project.and_then(|project| tags.iter().find_map(|tag| project.single(tag, report)));
        let document = match (flag, named, inline) {
            (Some(path), ..) => read(request, &files.disk(), path, None, report)?,
            (None, Some((project, name)), _) => {
                if let Some(inline) = inline {
                    report.warning(
                        inline.place(),
                        format!("this is ignored, because the project also names a {role} file"),
                    );
                }
                let source = &project.document.source;
                read(request, &source.files, &source.resolve(name), Some(project.place_of(role)), report)?
            }
            (None, None, Some(inline)) => return Some((0, inline.id)),
            (None, None, None) if role == "view" => return None,
            (None, None, None) => {
                let hint = match project {
                    Some(_) => format!("add {role}=\"FILE\", or put the <{}> inside the project", tags[0]),
                    None => format!("add --{role} FILE, or open a project file that names both"),
                };
                report
                    .error(self.documents.first().map(|first| first.root().place()), format!("no {role} file is given"))
                    .hint(hint);
                return None;
            }
        };
        document.root().expect(tags, report)?;
        Some(self.add(document, request))
    }
}

fn read(
    request: &Request,
    files: &Files,
    path: &Path,
    named_at: Option<Place>,
    report: &mut Report,
) -> Option<Document> {
    let source = match request.drafts.iter().find(|(own, _)| own == path) {
        Some((_, text)) => Source::of_text(path.to_owned(), text.to_string(), files.clone()),
        None => Source::open(files, path, named_at, report)?,
    };
    Document::parse(source, report)
}

/// Reads the file that the request names. A file takes precedence over a bundled scene of the same name.
fn read_first(request: &Request, file: &Path, files: &Files, report: &mut Report) -> Option<Document> {
    let name = file.to_string_lossy();
    if let Some(scene) = Bundled::named(&name).filter(|_| !file.is_file()) {
        return read(request, &files.switch_to(scene.files()), file, None, report);
    }
    if !name.contains(['.', '/', '\\']) && !file.exists() {
        let problem = report.error(None, format!("{name:?} is neither a file nor a bundled scene"));
        problem.choose_from(&name, Bundled::all().map(|scene| scene.name));
        return None;
    }
    read(request, files, file, None, report)
}
