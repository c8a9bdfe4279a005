//! The editor's right panel shows a form for the selected element, built from its declaration, and lists what keeps the
//! scene from running.

use super::problems::colored;
use super::widgets::{Choice, command_button, control, drop_down, heading};
use crate::viewer::action::{Action, Actions};
use crate::viewer::commands::Command;
use crate::viewer::editor::{Field, title};
use crate::viewer::state::ViewerState;
use crate::viewer::style::ThemeColors;
use egui::{Align, Key, Label, Layout, RichText, Sense, TextEdit, Ui};
use throng_core::draw::theme;
use throng_core::frame::counted;
use throng_core::input::{Attr, Kind, Node, Presence, Spec, element};
use throng_engine::project::draft::{Draft, Role};
use throng_engine::project::{Part, Registry};

/// A new scene needs items of these roles, in this order. Each comes with the instruction for adding one.
const STEPS: [(Role, &str); 4] = [
    (Role::Wall, "Draw a Room"),
    (Role::Door, "Click a wall with Door"),
    (Role::People, "Add people with Source or Group"),
    (Role::Goal, "Add an Exit for them to walk to"),
];

/// A `Form` shows the attributes of one element, and pushes an action for each change that the user makes.
struct Form<'a> {
    part: Part,
    node: Node<'a>,
    /// The user is typing this text in this field, and it is not yet in the draft.
    entry: Option<&'a (Field, String)>,
    actions: &'a mut Actions,
    /// These attributes already have a row in the form.
    shown: Vec<String>,
}

pub(in crate::viewer) fn show(state: &ViewerState, ui: &mut Ui, actions: &mut Actions) {
    match state.editor.as_ref().and_then(|editor| editor.draft.selected) {
        Some(part) => selected(state, ui, actions, part),
        None => {
            ui.heading("Editor");
            ui.weak("Click something in the view or in the list of elements to change it.");
        }
    }
    run_status(state, ui, actions);
}

fn types<'a>(registry: &'a Registry, tag: &'a str) -> impl Iterator<Item = &'a Spec> {
    registry
        .specs()
        .filter(move |spec| spec.tag.eq_ignore_ascii_case(tag) && !spec.name.is_empty() && !registry.is_model(tag))
}

fn spec_of(registry: &Registry, node: Node) -> Option<Spec> {
    let mut own = registry.specs().filter(|spec| node.is(spec.tag));
    own.find(|spec| {
        spec.name.is_empty() || registry.is_model(spec.tag) || node.attr("type").is_some_and(|it| spec.is_named(it))
    })
    .copied()
}

fn selected(state: &ViewerState, ui: &mut Ui, actions: &mut Actions, part: Part) {
    let Some(editor) = &state.editor else { return };
    let draft = &editor.draft;
    let node = draft.node(part);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            command_button(state, ui, actions, "Delete", Command::Delete);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(title(node)).heading()).truncate())
            });
        });
    });
    // An action for the form would refer to an element that "Delete" has just removed.
    if !actions.is_empty() {
        return;
    }
    let registry = &state.registry;
    let spec = spec_of(registry, node);
    let mut form = Form { part, node, entry: editor.entry.as_ref(), actions, shown: Vec::new() };
    ui.weak(
        spec.map_or("throng does not know this element, and keeps it as it is.".into(), |spec| {
            format!("{}.", spec.help)
        }),
    );
    ui.push_id(part, |ui| {
        form.sizes(ui, draft);
        heading(ui, "Attributes");
        if types(registry, node.tag()).next().is_some() {
            form.pick(
                ui,
                "type",
                "",
                types(registry, node.tag()).map(|spec| Choice::new(spec.name, spec.name).with_help(spec.help)),
            );
        }
        let is_own =
            |spec: &Spec| !spec.per_agent.is_empty() && node.parent().is_some_and(|parent| parent.is("AgentProfile"));
        Attr::each(spec.map_or(&[], |spec| if is_own(&spec) { spec.per_agent } else { spec.attrs }), &mut |attr| {
            form.declared(ui, attr)
        });
        for (name, _) in node
            .attrs()
            .filter(|(name, _)| !form.shown.iter().any(|it| it.eq_ignore_ascii_case(name)))
            .collect::<Vec<_>>()
        {
            form.attribute(ui, name, &Attr::text("", "Empty it to take it away").optional());
        }
    });
    if let Some(spec) = spec
        && let Some((tag, xml)) = child_menu(ui, registry, spec)
    {
        actions.push(Action::AppendChild { parent: part, tag, xml });
    }
}

/// Shows the menu "Add inside…", and returns the tag and the XML of the child that the user has chosen.
fn child_menu(ui: &mut Ui, registry: &Registry, spec: Spec) -> Option<(&'static str, String)> {
    let models =
        registry.models().map(|model| model.tag).filter(|_| ["Experiment", "AgentProfile"].contains(&spec.tag));
    let tags: Vec<_> = spec.children.iter().copied().filter(|&tag| tag != "Population").chain(models).collect();
    let mut chosen = None;
    let list = |ui: &mut Ui| {
        for &tag in &tags {
            let mut offer = |ui: &mut Ui, text: &str, attrs: &[(&str, &str)]| {
                if ui.button(text).clicked() {
                    chosen = Some((tag, element(tag, attrs, &[])));
                }
            };
            match types(registry, tag).next() {
                None => offer(ui, tag, &[]),
                Some(_) => {
                    _ = ui.menu_button(tag, |ui| {
                        types(registry, tag).for_each(|it| offer(ui, it.name, &[("type", it.name)]))
                    })
                }
            }
        }
    };
    if !tags.is_empty() {
        ui.add_space(4.0);
        ui.menu_button("Add inside…", |ui| egui::ScrollArea::vertical().max_height(420.0).show(ui, list));
    }
    chosen
}

impl Form<'_> {
    fn sizes(&mut self, ui: &mut Ui, draft: &Draft) {
        let Some(item) = draft.selected_item() else { return };
        let sizes = draft.dimensions(item);
        let is_door = draft.items[item].role == Role::Door;
        let names: &[&str] = if sizes.len() == 1 && !is_door { &["Length"] } else { &["Width", "Depth"] };
        for (dimension, (name, size)) in names.iter().zip(sizes).enumerate() {
            let value = throng_core::geom::rounded(size, 1e3).to_string();
            self.text(
                ui,
                name,
                Field::Size(item, dimension),
                value,
                &Attr::number("", "m", "Type a size, and press Enter"),
            );
        }
    }

    fn declared(&mut self, ui: &mut Ui, attr: &Attr) {
        let name = if self.node.attr(attr.alias).is_some() { attr.alias } else { attr.name };
        let default = if let Presence::Default(text) = attr.presence { text } else { "" };
        let choice = |value, text| Choice::new(value, text).with_help(attr.help);
        match attr.kind {
            Kind::Ignored | Kind::Group(_) => {}
            Kind::Flag => self.pick(ui, name, default, [choice("1", "1 (yes)"), choice("0", "0 (no)")]),
            Kind::Choice(choices) => self.pick(ui, name, default, choices.iter().map(|&it| choice(it, it))),
            Kind::Distribution | Kind::Scatter => {
                let law = format!("{name}dist");
                let is_point = matches!(attr.kind, Kind::Scatter);
                let short = [choice("c", "c (constant)"), choice("u", "u (uniform)"), choice("n", "n (normal)")];
                let laws =
                    short.into_iter().chain(["lognormal", "triangular", "truncated"].map(|law| choice(law, law)));
                self.pick(ui, &law, "", laws.take(if is_point { 2 } else { usize::MAX }));
                for part in attr.parts_under(self.node.attr(&law).unwrap_or_default()).unwrap_or_default() {
                    self.attribute(ui, &format!("{name}{part}"), &Attr { presence: Presence::Required, ..*attr });
                }
            }
            _ => self.attribute(ui, name, attr),
        }
    }

    fn pick(
        &mut self,
        ui: &mut Ui,
        name: &str,
        default: &str,
        choices: impl IntoIterator<Item = Choice<&'static str>>,
    ) {
        let mut choices: Vec<_> = choices.into_iter().collect();
        let display_text = |value: &str| {
            choices.iter().find(|it| it.value.eq_ignore_ascii_case(value)).map_or(value, |it| &it.text).to_owned()
        };
        let unset = if default.is_empty() { "not given".into() } else { format!("default: {}", display_text(default)) };
        let current = self.node.attr(name).map_or(unset.clone(), display_text);
        if name != "type" {
            choices.insert(0, Choice::new("", unset));
        }
        if let Some(value) = drop_down(ui, name, &current, choices) {
            self.actions.push(Action::SetField { field: Field::Attribute(self.part, name.into()), text: value.into() });
        }
        self.shown.push(name.into());
    }

    fn attribute(&mut self, ui: &mut Ui, name: &str, attr: &Attr) {
        self.text(
            ui,
            name,
            Field::Attribute(self.part, name.into()),
            self.node.attr(name).unwrap_or_default().into(),
            attr,
        );
        self.shown.push(name.into());
    }

    fn text(&mut self, ui: &mut Ui, name: &str, field: Field, stored: String, attr: &Attr) {
        let mut text = self.entry.filter(|(own, _)| *own == field).map_or(stored, |(_, text)| text.clone());
        let hint = match attr.presence {
            Presence::Required => RichText::new("needed").color(ui.themed(theme::WARNING)),
            Presence::Optional => RichText::new(""),
            Presence::Default(text) => RichText::new(text),
        };
        let response = control(ui, name, |ui| {
            let edit = TextEdit::singleline(&mut text)
                .id_salt(name)
                .hint_text(hint)
                .desired_width(ui.available_width() - 42.0);
            let response = super::widgets::selected_on_focus(edit, ui);
            ui.add(Label::new(RichText::new(attr.unit).weak()).truncate());
            response
        });
        if response.changed() {
            self.actions.push(Action::TypeInField { field: field.clone(), text });
        }
        if response.on_hover_text(attr.help).lost_focus() {
            let keep = !ui.input(|input| input.key_pressed(Key::Escape));
            self.actions.push(Action::LeaveField { field, keep });
        }
    }
}

fn run_status(state: &ViewerState, ui: &mut Ui, actions: &mut Actions) {
    let Some(editor) = &state.editor else { return };
    let Some(session) = &state.session else { return };
    let has = |role| editor.draft.items.iter().any(|item| item.role == role);
    if editor.is_broken && !(has(Role::People) && has(Role::Goal)) {
        heading(ui, "To make it run");
        for ((role, step), number) in STEPS.into_iter().zip(1..) {
            ui.label(if has(role) {
                RichText::new(format!("✓  {step}")).weak()
            } else {
                RichText::new(format!("{number}   {step}"))
            });
        }
        if editor.draft.is_untitled() {
            return;
        }
    }
    heading(ui, if editor.is_broken { "It cannot run" } else { "It can run" });
    if !editor.is_broken {
        let agent_counts = session.main().snapshot.agent_counts;
        ui.weak(format!(
            "{}{}. Space plays it.",
            counted(agent_counts.expected(), "agent"),
            if agent_counts.to_come.is_none() { " and more to come" } else { "" }
        ));
    }

    for problem in state.problems.iter().rev() {
        let label = ui.add(Label::new(colored(ui, problem, &problem.summary())).wrap().sense(Sense::click()));
        if let Some((path, offset)) = problem.origin()
            && label.on_hover_text("Click to select the element").clicked()
        {
            actions.push(Action::SelectElementAt { path: path.to_owned(), offset });
        }
    }
}
