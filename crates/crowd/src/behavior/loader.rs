//! The loader is what elements are given while they load: names, shared files, random streams and keys.

use super::task::Census;
use super::{Catalogs, Part, Premovement, Task, Waypoint};
use crate::agents::{Key, Property, StateId};
use crate::conditions::{Conditions, SliceReader, WalkReader};
use crate::nav::{Layers, Mesh};
use crate::routing::RoutingConfig;
use crate::site::{Goals, TrackedMesh, Train};
use std::any::{Any, TypeId};
use std::path::PathBuf;
use std::sync::Arc;
use throng_core::input::{
    Attr, Attrs, Distribution, FileName, Located, Names, Node, Report, Reporting, Source, Tokens,
};
use throng_core::sim::{Fingerprint, Flows, Random, Stream};

/// This attribute names the layer that [`Loader::layer`] looks up.
pub(crate) const LAYER: Attr = Attr::text("layer", "The Layer that it is on").or("ground");

type Shared = Arc<dyn Any + Send + Sync>;

struct LoadedFile {
    path: PathBuf,
    kind: TypeId,
    /// The contents are `None` if the file failed to load, which has been reported.
    contents: Option<Shared>,
}

pub(crate) struct Loader {
    pub report: Report,
    pub catalogs: Arc<Catalogs>,
    /// These are the tags of all models, whether they run or not.
    pub model_tags: Vec<&'static str>,
    pub states: Names,
    pub profiles: Names,
    pub goals: Goals,
    pub layers: Layers,
    /// Each dynamic obstacle set has a name, which may be empty.
    pub obstacle_sets: Vec<String>,
    /// Each door has a name, which may be empty, and the index of its dynamic set.
    pub doors: Vec<(String, usize)>,
    pub trains: Vec<Train>,
    pub guidance_names: Vec<String>,
    pub waypoints: Vec<Waypoint>,
    /// If any element needs maps, this holds what the elements ask of them.
    pub routing: Option<RoutingConfig>,
    pub meshes: Vec<Arc<Mesh>>,
    pub tasks: Vec<Box<dyn Task>>,
    pub premovement: Premovement,
    pub variables: Vec<String>,
    /// These three fields hold the running model's name, whether it is calibrated, and its per-agent attributes.
    pub model: &'static str,
    pub is_calibrated: bool,
    pub per_agent: &'static [Attr],
    /// This many agents will ever enter.
    /// The count is unknown if the scene failed to load, or a source is endless or random.
    pub agent_count: Option<u64>,
    /// This is true if the scene failed to load, so that references to its names are not reported as wrong.
    pub scene_failed: bool,
    pub seed: u64,
    pub flows: Flows,
    pub read_walks: WalkReader,
    pub read_slices: SliceReader,
    pub allows_empty: bool,
    /// This is true if the scene has slopes or surfaces for routes to price.
    pub has_terrain: bool,
    has_menge_form: bool,
    elements_made: u32,
    /// The scope identifies the part of the files that is being read.
    scope: u64,
    /// Each scope has been given this many random streams.
    streams: std::collections::BTreeMap<u64, u64>,
    files: Vec<LoadedFile>,
    task_keys: Vec<(String, Key)>,
}

impl Reporting for Loader {
    fn report(&mut self) -> &mut Report {
        &mut self.report
    }
}

impl Loader {
    pub fn new(catalogs: Catalogs, model_tags: Vec<&'static str>, conditions: Conditions, report: Report) -> Self {
        Self {
            report,
            catalogs: Arc::new(catalogs),
            model_tags,
            states: Names::new("state"),
            profiles: Names::new("profile"),
            goals: Goals::default(),
            layers: Layers::default(),
            obstacle_sets: Vec::new(),
            doors: Vec::new(),
            trains: Vec::new(),
            guidance_names: Vec::new(),
            waypoints: Vec::new(),
            routing: None,
            has_terrain: false,
            model: "",
            is_calibrated: false,
            meshes: Vec::new(),
            tasks: Vec::new(),
            premovement: Premovement::default(),
            variables: Vec::new(),
            per_agent: &[],
            agent_count: None,
            scene_failed: false,
            seed: conditions.seed,
            flows: conditions.flows,
            read_walks: conditions.read_walks,
            read_slices: conditions.read_slices,
            allows_empty: conditions.allows_empty,
            has_menge_form: conditions.has_menge_form,
            elements_made: 0,
            scope: 0,
            streams: Default::default(),
            files: Vec::new(),
            task_keys: Vec::new(),
        }
    }

    pub fn read<T: Part + ?Sized>(&mut self, node: Node) -> Option<Box<T>> {
        self.read_with_attrs(node).map(|(element, _)| element)
    }

    pub fn read_with_attrs<'a, T: Part + ?Sized>(&mut self, node: Node<'a>) -> Option<(Box<T>, Attrs<'a>)> {
        T::catalog(&Arc::clone(&self.catalogs)).read_with_attrs(node, self)
    }

    /// Reads all children with this tag. Those that fail are reported and left out.
    pub fn read_all<T: Part + ?Sized>(&mut self, parent: Node, tag: &str) -> Vec<Box<T>> {
        parent.all(tag).filter_map(|node| self.read(node)).collect()
    }

    /// Reads a required child. If there are several, the first counts.
    pub fn read_only<T: Part + ?Sized>(&mut self, parent: Node, tag: &str) -> Option<Box<T>> {
        let node = parent.required(tag, &mut self.report)?;
        self.read(node)
    }

    /// Returns whether the attributes that a model's tag omits have Menge's values, and not throng's own.
    pub fn takes_menge_defaults(&self, tag: Node) -> bool {
        self.has_menge_form && !tag.is_implied()
    }

    fn next_element(&mut self) -> u32 {
        self.elements_made += 1;
        self.elements_made
    }

    /// Names the part within which random streams are counted, so that an edit elsewhere does not change its draws.
    pub fn set_stream_scope(&mut self, part: &[&str]) -> &mut Self {
        self.scope = part
            .iter()
            .flat_map(|word| word.bytes().chain([0]))
            .fold(Fingerprint::default(), |digest, byte| digest.with(byte.into()))
            .0;
        self
    }

    pub fn stream(&mut self) -> Stream {
        let count = self.streams.entry(self.scope).or_default();
        *count += 1;
        Stream::new(self.seed, Fingerprint(self.scope).with(*count).0)
    }

    pub fn random(&mut self, distribution: Distribution) -> Random {
        Random::new(distribution, self.stream(), 0)
    }

    pub fn scatter(&mut self, distributions: [Distribution; 2]) -> [Random; 2] {
        [0, 1].map(|axis| Random::new(distributions[axis], self.stream(), axis as u64))
    }

    /// Returns a key for a value that is forgotten when the agent leaves its state.
    pub fn state_scoped_key(&mut self) -> Key {
        Key { element: self.next_element(), for_life: false }
    }

    pub fn lifetime_key(&mut self) -> Key {
        Key { element: self.next_element(), for_life: true }
    }

    /// Registers a task and returns its key. Elements that give the same `name` share one task.
    pub fn task<T: Task + 'static>(&mut self, name: String, make: impl FnOnce(Key) -> T) -> Key {
        if let Some(&(_, key)) = self.task_keys.iter().find(|(known, _)| *known == name) {
            return key;
        }
        let key = self.lifetime_key();
        self.task_keys.push((name, key));
        self.tasks.push(Box::new(make(key)));
        key
    }

    pub fn state(&mut self, name: Located<&str>) -> Option<StateId> {
        self.states.find(name.value, name.place, &mut self.report).map(StateId)
    }

    /// Returns the layer with this name. An unknown name is reported as an error, and the ground stands in.
    pub fn layer(&mut self, name: Located<&str>) -> u8 {
        self.layer_named(name).unwrap_or(0)
    }

    /// Returns the named layer, or `None` if the element names none.
    pub fn optional_layer(&mut self, name: Option<Located<&str>>) -> Option<u8> {
        name.map(|name| self.layer(name))
    }

    pub fn layer_named(&mut self, name: Located<&str>) -> Option<u8> {
        let Located { value: name, place, .. } = name;
        let known = self.layers.list.iter().map(|layer| layer.name.as_str());
        let found = known.clone().position(|known| known == name).or((name == "ground").then_some(0));
        if found.is_none() && !self.scene_failed {
            self.report.error(place, format!("no layer is named {name:?}")).choose_from(name, known);
        }
        found.map(|layer| layer as u8)
    }

    /// Returns the index of the door with this name, or reports that there is none.
    pub fn door(&mut self, name: Located<&str>) -> Option<usize> {
        let known = self.doors.iter().map(|(name, _)| name.as_str());
        let Located { value: name, place, .. } = name;
        let found = known.clone().position(|known| known == name);
        if found.is_none() && !self.scene_failed {
            let problem = self.report.error(place, format!("no door or gate line is named {name:?}"));
            problem.choose_from(name, known.filter(|known| !known.is_empty()));
        }
        found
    }

    /// Returns the index of the train with this name, or reports that there is none.
    pub fn train(&mut self, Located { value: name, place, .. }: Located<&str>) -> Option<usize> {
        let known = self.trains.iter().map(|train| train.name.as_str());
        let found = known.clone().position(|known| known == name);
        if found.is_none() && !self.scene_failed {
            self.report.error(place, format!("no train is named {name:?}")).choose_from(name, known);
        }
        found
    }

    /// Asks for maps to be made of the walls.
    pub fn routing(&mut self) -> &mut RoutingConfig {
        let config = self.routing.take().unwrap_or_else(|| {
            self.tasks.push(Box::new(Census));
            RoutingConfig::new(self.state_scoped_key())
        });
        self.routing.insert(config)
    }

    pub fn variable(&mut self, name: &str) -> usize {
        self.variables.iter().position(|known| known == name).unwrap_or_else(|| {
            self.variables.push(name.to_owned());
            self.variables.len() - 1
        })
    }

    pub fn property(&self, name: &str) -> Option<Property> {
        Property::named(self.per_agent, name)
    }

    /// Returns the contents of a file, which is read once however many elements name it.
    pub fn file<T: Any + Send + Sync>(
        &mut self,
        name: FileName,
        read: impl FnOnce(Source, &mut Report) -> Option<T>,
    ) -> Option<Arc<T>> {
        let path = name.path();
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        let known = self.files.iter().position(|file| file.path == identity && file.kind == TypeId::of::<T>());
        let index = known.unwrap_or_else(|| {
            let files = &name.place.source.files;
            let source = Source::open(files, &path, Some(name.place), &mut self.report);
            let loaded = source.and_then(|source| read(source, &mut self.report));
            self.files.push(LoadedFile {
                path: identity,
                kind: TypeId::of::<T>(),
                contents: loaded.map(|loaded| Arc::new(loaded) as Shared),
            });
            self.files.len() - 1
        });
        self.files[index].contents.clone()?.downcast().ok()
    }

    pub fn resource<T: Any + Send + Sync>(
        &mut self,
        name: FileName,
        read: fn(&mut Tokens) -> Option<T>,
    ) -> Option<Arc<T>> {
        self.file(name, |source, report| read(&mut Tokens::new(&source, report)))
    }

    pub fn mesh(&mut self, name: FileName) -> Option<TrackedMesh> {
        let mesh = self.resource(name, Mesh::read)?;
        let column = self.meshes.iter().position(|known| Arc::ptr_eq(known, &mesh)).unwrap_or_else(|| {
            self.meshes.push(Arc::clone(&mesh));
            self.meshes.len() - 1
        });
        Some(TrackedMesh { column, mesh })
    }
}
