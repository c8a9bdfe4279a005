//! These rows of the form each show one attribute or size, as text or as a list to choose from.

use super::super::buttons::icon_button;
use super::super::widgets::{Choice, control, drop_down, selected_on_focus};
use crate::viewer::action::{Action, Actions};
use crate::viewer::editor::Field;
use crate::viewer::editor::wording::{label, plain, title};
use crate::viewer::style::ThemeColors;
use egui::{Key, Label, RichText, TextEdit, Ui, vec2};
use lucide_icons::Icon;
use throng_core::draw::theme;
use throng_core::input::{Attr, Kind, Node, Presence, Spec};
use throng_engine::project::Part;
use throng_engine::project::draft::{Choices, Draft};

/// A distribution of points has only the first two of these laws.
const LAWS: [(&str, &str); 7] = [
    ("c", "constant"),
    ("u", "uniform"),
    ("n", "normal"),
    ("lognormal", "log-normal"),
    ("triangular", "triangular"),
    ("truncated", "truncated normal"),
    ("table", "table"),
];

/// A `Form` shows the attributes of one element, and pushes an action for each change that the user makes.
pub(super) struct Form<'a> {
    pub draft: &'a Draft,
    pub part: Part,
    /// The user is typing this text in this field, and it is not yet in the draft.
    pub entry: Option<&'a (Field, String)>,
    pub actions: &'a mut Actions,
}

impl<'a> Form<'a> {
    pub fn node(&self) -> Node<'a> {
        self.draft.node(self.part)
    }

    pub fn kind<'s>(&mut self, ui: &mut Ui, own: Option<Spec>, all: impl Iterator<Item = &'s Spec>) {
        let choices: Vec<_> = all.map(|&spec| Choice::new(spec, label(spec.name)).with_help(spec.help)).collect();
        let part = self.part;
        if !choices.is_empty()
            && let Some(new) = drop_down(ui, "Kind", &own.map(|spec| label(spec.name)).unwrap_or_default(), choices)
        {
            self.actions.push(Action::edit(move |draft, _| draft.set_type(part, own.as_ref(), &new)));
        }
    }

    pub fn sizes(&mut self, ui: &mut Ui) {
        let Some(item) = self.draft.selected_item() else { return };
        let sizes = self.draft.dimensions(item);
        let node = self.node();
        let names: &[&str] = match sizes.len() {
            1 if node.is("Door") || node.is("Exit") => &["Width"],
            1 if node.is("Lift") => &["Door width"],
            1 => &["Length"],
            _ => &["Width", "Depth"],
        };
        for (dimension, (name, size)) in names.iter().zip(sizes).enumerate() {
            let value = throng_core::geom::rounded(size, 1e3).to_string();
            let is_varied = self.draft.parameter_of_size(item, dimension).is_some();
            let attr = Attr::number("", "m", "Type a size, and press Enter");
            self.text(ui, name, Field::Size(item, dimension), (value, is_varied), &attr);
        }
    }

    pub fn declared(&mut self, ui: &mut Ui, attr: &'static Attr) {
        let name = if self.node().attr(attr.alias).is_some() { attr.alias } else { attr.name };
        let text = label(attr.name);
        let default = if let Presence::Default(text) = attr.presence { text } else { "" };
        let choice = |value: &str, text: &str| Choice::new(value.to_owned(), text).with_help(attr.help);
        match attr.kind {
            Kind::Ignored | Kind::Group(_) => {}
            _ if let Some(choices) = self.draft.choices(self.part, name) => {
                let unset = match (default, name) {
                    ("", "layers" | "known_exits") => "all".into(),
                    ("", _) => "not given".into(),
                    _ => format!("default: {default}"),
                };
                self.reference(ui, (&text, name), &unset, choices, attr);
            }
            Kind::Flag => self.pick(ui, (&text, name), default, vec![choice("1", "yes"), choice("0", "no")]),
            Kind::Choice(choices) => self.pick(
                ui,
                (&text, name),
                default,
                choices.iter().map(|it| choice(it, &it.replace('_', " "))).collect(),
            ),
            Kind::Distribution | Kind::Scatter => self.distribution(ui, &text, attr),
            _ => self.attribute(ui, &text, name, attr),
        }
    }

    fn distribution(&mut self, ui: &mut Ui, text: &str, attr: &'static Attr) {
        let node = self.node();
        let law = node.attr(&format!("{}dist", attr.name)).unwrap_or_default();
        let laws = &LAWS[..if matches!(attr.kind, Kind::Scatter) { 2 } else { LAWS.len() }];
        let none = (attr.presence != Presence::Required).then_some(("", "none"));
        let choices = none.into_iter().chain(laws.iter().copied());
        let current = choices.clone().find(|(own, _)| *own == law).map_or(law, |(_, text)| text);
        let part = self.part;
        if let Some(new) =
            drop_down(ui, text, current, choices.map(|(law, text)| Choice::new(law, text).with_help(attr.help)))
        {
            self.actions.push(Action::edit(move |draft, _| draft.set_law(part, attr, new)));
        }
        let needed = attr.parts_under(law).unwrap_or_default();
        let written = node.attrs().filter(|(name, _)| attr.covers(name)).map(|(name, _)| &name[attr.name.len()..]);
        let others = written.filter(|part| *part != "dist" && !needed.contains(part));
        for part in needed.iter().copied().chain(others) {
            let kind = if part == "points" { Kind::Text } else { Kind::Number };
            let unit = if ["sigma", "seed", "points"].contains(&part) { "" } else { attr.unit };
            let own = Attr { presence: Presence::Required, kind, unit, ..*attr };
            self.attribute(ui, &format!("   {}", label(part)), &format!("{}{part}", attr.name), &own);
        }
    }

    /// Shows the names of other elements to choose from. A list of several is also shown as text, where it can take shares.
    pub fn reference(&mut self, ui: &mut Ui, (text, name): (&str, &str), unset: &str, choices: Choices, attr: &Attr) {
        let Choices { names, is_list } = choices;
        let value = self.node().attr(name).unwrap_or_default();
        let is_plain = value.is_empty() || names.iter().any(|own| own == value);
        let single = names.iter().map(|own| Choice::new(own.clone(), own));
        let can_join = |own: &&String| {
            is_list && !value.is_empty() && !value.contains(':') && value.split(',').all(|it| it.trim() != *own)
        };
        let joined =
            names.iter().filter(can_join).map(|own| Choice::new(format!("{value}, {own}"), format!("also {own}")));
        let none = (attr.presence != Presence::Required).then(|| Choice::new(String::new(), unset));
        let all = none.into_iter().chain(single).chain(joined).map(|choice| choice.with_help(attr.help));
        if let Some(new) = drop_down(ui, text, if value.is_empty() { unset } else { value }, all) {
            self.actions.push(Action::SetField { field: Field::Attribute(self.part, name.into()), text: new });
        }
        if !is_plain {
            self.attribute(ui, "   As text", name, attr);
        }
    }

    fn pick(&mut self, ui: &mut Ui, (text, name): (&str, &str), default: &str, mut choices: Vec<Choice<String>>) {
        let shown = |value: &str| {
            choices.iter().find(|it| it.value.eq_ignore_ascii_case(value)).map_or(value, |it| &it.text).to_owned()
        };
        let unset = if default.is_empty() { "not given".into() } else { format!("default: {}", shown(default)) };
        let current = self.node().attr(name).map_or(unset.clone(), shown);
        choices.insert(0, Choice::new(String::new(), unset));
        if let Some(value) = drop_down(ui, text, &current, choices) {
            self.actions.push(Action::SetField { field: Field::Attribute(self.part, name.into()), text: value });
        }
    }

    /// Shows an attribute as text. One that is a parameter shows that parameter's value.
    pub fn attribute(&mut self, ui: &mut Ui, text: &str, name: &str, attr: &Attr) {
        let is_varied = self.draft.parameter_of_attribute(self.part, name).is_some();
        let node = if is_varied { self.draft.resolved(self.part) } else { self.node() };
        let stored = (node.attr(name).unwrap_or_default().into(), is_varied);
        self.text(ui, text, Field::Attribute(self.part, name.into()), stored, attr);
    }

    fn text(&mut self, ui: &mut Ui, name: &str, field: Field, (stored, is_varied): (String, bool), attr: &Attr) {
        let mut text = self.entry.filter(|(own, _)| *own == field).map_or(stored, |(_, text)| text.clone());
        let default = if let Presence::Default(text) = attr.presence { text } else { "" };
        let hint = match attr.presence {
            Presence::Required => RichText::new("needed").color(ui.themed(theme::WARNING)),
            _ => RichText::new(default),
        };
        let can_vary = matches!(attr.kind, Kind::Number | Kind::Whole);
        let mut varies = false;
        let response = control(ui, name, |ui| {
            let edit = TextEdit::singleline(&mut text).id_salt(format!("{field:?}")).hint_text(hint);
            let response =
                selected_on_focus(edit.desired_width(ui.available_width() - if can_vary { 66.0 } else { 8.0 }), ui);
            if can_vary {
                ui.spacing_mut().item_spacing.x = 2.0;
                let icon = if is_varied { Icon::FlaskConical } else { Icon::SlidersHorizontal };
                let help = if is_varied { "This is a parameter. Go to its study" } else { "Vary this in a study" };
                varies = icon_button(ui, icon, &format!("Vary {}", name.trim()), vec2(20.0, 20.0))
                    .on_hover_text(help)
                    .clicked();
                ui.add(Label::new(RichText::new(attr.unit).weak()).truncate());
            }
            response
        });
        if response.changed() {
            self.actions.push(Action::TypeInField { field: field.clone(), text });
        }
        if response.on_hover_text(plain(attr.help)).lost_focus() {
            let keep = !ui.input(|input| input.key_pressed(Key::Escape));
            self.actions.push(Action::LeaveField { field: field.clone(), keep });
        }
        if varies {
            let own = if let Field::Attribute(_, attr) = &field { attr } else { name };
            let label = format!("{} {own}", title(self.draft.resolved(self.part)));
            self.actions.push(Action::Vary { field, value: default.into(), label });
        }
    }
}
