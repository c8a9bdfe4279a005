//! Every agent in a table that sorts and filters. With a box, it holds only those who were in that.

use crate::draw::theme;
use crate::frame::{AgentFrame, Frame};
use crate::sim::About;
use crate::viewer::app::App;
use crate::viewer::style::{Ink, exact};
use egui::{Align2, Button, FontId, Role, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, vec2};
use std::sync::Arc;
use std::time::{Duration, Instant};

const ROW: f32 = 19.0;
/// Sorting takes at most this share of the time.
const EFFORT: f64 = 0.1;

type Column = (&'static str, fn(&AgentFrame) -> f64, usize);
/// Each with its value and its decimals.
const COLUMNS: [Column; 8] = [
    ("id", |it| it.id.0.into(), 0),
    ("state", |it| it.state.into(), 0),
    ("class", |it| it.class.into(), 0),
    ("speed", |it| it.velocity.length().into(), 2),
    ("x", |it| it.position.x, 2),
    ("y", |it| it.position.y, 2),
    ("z", |it| it.position.z, 2),
    ("stuck", |it| u8::from(it.stuck).into(), 0),
];

#[derive(Clone, Default, PartialEq)]
struct Query {
    filter: String,
    column: usize,
    is_descending: bool,
    /// How many are in the box.
    boxed: Option<usize>,
}

#[derive(Default)]
pub(super) struct Table {
    query: Query,
    /// What the rows were made from, and when they may be made again.
    made: Option<(Query, Arc<Frame>, Instant)>,
    rows: Vec<usize>,
}

type Test<'a> = Box<dyn Fn(&AgentFrame) -> bool + 'a>;

/// One word of a filter: a comparison such as `speed<0.2`, an id, `stuck`, or part of a state's name.
fn test<'a>(word: &str, about: &About) -> Result<Test<'a>, String> {
    let number = |text: &str| text.replace(',', ".").parse::<f64>().ok();
    let in_state = |part: &str, wanted: bool| -> Test {
        let matches: Vec<bool> = about.states.iter().map(|state| state.name.to_lowercase().contains(part)).collect();
        Box::new(move |agent| matches.get(agent.state as usize) == Some(&wanted))
    };
    let Some(at) = word.find(['<', '>', '=', '!']) else {
        return Ok(match number(word) {
            Some(id) => Box::new(move |agent| f64::from(agent.id.0) == id),
            None if word == "stuck" => Box::new(|agent| agent.stuck),
            None => in_state(word, true),
        });
    };
    let (name, rest) = word.split_at(at);
    let (sign, value) = rest.split_at(rest.len() - rest.trim_start_matches(['<', '>', '=', '!']).len());
    let &(_, read, decimals) =
        COLUMNS.iter().find(|column| column.0 == name).ok_or(format!("There is no column {name:?}"))?;
    let holds: fn(&f64, &f64) -> bool = match sign {
        "<" => f64::lt,
        "<=" => f64::le,
        ">" => f64::gt,
        ">=" => f64::ge,
        "=" | "==" => f64::eq,
        "!=" | "<>" => f64::ne,
        _ => return Err(format!("{sign} is no comparison")),
    };
    match number(value) {
        // What is compared is what is shown.
        Some(value) => {
            Ok(Box::new(move |agent| holds(&crate::geom::rounded(read(agent), 10f64.powi(decimals as i32)), &value)))
        }
        None if name == "state" => Ok(in_state(value, holds(&0.0, &0.0))),
        None => Err(format!("{name}{sign} needs a number")),
    }
}

fn tests<'a>(filter: &str, about: &About) -> Result<Vec<Test<'a>>, String> {
    let words = filter.to_lowercase().split_whitespace().fold(Vec::<String>::new(), |mut words, word| {
        let is_sign = |letter: char| "<>=!".contains(letter);
        match words.last_mut().filter(|last| last.ends_with(is_sign) || word.starts_with(is_sign)) {
            Some(last) => *last += word,
            None => words.push(word.into()),
        }
        words
    });
    words.iter().map(|word| test(word, about)).collect()
}

pub(super) fn show(app: &mut App, ui: &mut Ui) {
    let (Some(session), table) = (&mut app.session, &mut app.dialogs.table) else { return };
    let (side, boxed) = (session.active(), session.stage.boxed.as_ref().map(|(ids, _)| ids));
    table.query.boxed = boxed.map(|ids| ids.len());
    let tests = tests(&table.query.filter, &side.about);
    let is_current = |(query, frame, _): &(Query, Arc<Frame>, Instant)| {
        *query == table.query && Arc::ptr_eq(frame, &side.moment.frame)
    };
    match table
        .made
        .as_ref()
        .filter(|made| !is_current(made))
        .map(|made| made.2.saturating_duration_since(Instant::now()))
    {
        Some(wait) if !wait.is_zero() && session.playing => ui.ctx().request_repaint_after(wait),
        None if table.made.is_some() => {}
        _ => {
            let (began, agents, read) = (Instant::now(), &side.moment.frame.agents, COLUMNS[table.query.column].1);
            let passes = |agent: &AgentFrame| {
                boxed.is_none_or(|ids| ids.contains(&agent.id)) && tests.iter().flatten().all(|test| test(agent))
            };
            table.rows = (0..agents.len()).filter(|&row| passes(&agents[row])).collect();
            let sign = if table.query.is_descending { -1.0 } else { 1.0 };
            table.rows.sort_by(|&a, &b| (sign * read(&agents[a])).total_cmp(&(sign * read(&agents[b]))));
            let pause = began.elapsed().div_f64(EFFORT).max(Duration::from_millis(200));
            table.made = Some((table.query.clone(), Arc::clone(&side.moment.frame), Instant::now() + pause));
        }
    }
    let Some((_, frame, _)) = &table.made else { return };
    ui.horizontal(|ui| {
        let field = ui.add(
            TextEdit::singleline(&mut table.query.filter)
                .hint_text("Filter, as in: walking speed<0.2")
                .desired_width(240.0),
        );
        field.widget_info(|| WidgetInfo::labeled(Role::TextInput, true, "Filter the agents"));
        app.dialogs.typing |= field.has_focus();
        match &tests {
            Ok(_) => ui.weak(format!(
                "{} of {} agents{}",
                table.rows.len(),
                frame.agents.len(),
                if boxed.is_some() { ", from the box" } else { "" }
            )),
            Err(complaint) => ui.colored_label(ui.visuals().warn_fg_color, complaint),
        };
    });
    let width = ((ui.available_width() - 14.0) / COLUMNS.len() as f32).floor();
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for (column, (name, ..)) in COLUMNS.iter().enumerate() {
            let (is_descending, is_key) = (table.query.is_descending, column == table.query.column);
            let arrow = if !is_key {
                ""
            } else if is_descending {
                " ↓"
            } else {
                " ↑"
            };
            if ui
                .add(
                    Button::new((format!("{name}{arrow}"), egui::Atom::grow()))
                        .corner_radius(0)
                        .min_size(vec2(width, 0.0)),
                )
                .clicked()
            {
                (table.query.column, table.query.is_descending) = (column, is_key && !is_descending);
            }
        }
    });
    let mut chosen = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, table.rows.len(), |ui, range| {
        for agent in table.rows[range].iter().map(|&row| &frame.agents[row]) {
            let response = row(ui, agent, &side.about, width, session.stage.selected == Some(agent.id));
            chosen = chosen.or(response.clicked().then_some((agent.id, response.double_clicked())));
        }
    });
    match chosen {
        Some((id, true)) => session.reveal(id),
        Some((id, false)) => session.select(Some(id)),
        None => {}
    }
}

fn row(ui: &mut Ui, agent: &AgentFrame, about: &About, width: f32, is_selected: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width * COLUMNS.len() as f32, ROW), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Row of agent {}", agent.id)));
    if is_selected || response.hovered() {
        ui.painter().rect_filled(
            rect,
            2.0,
            if is_selected { exact(theme::ACCENT.with_alpha(0.45)) } else { ui.ink(theme::RAISED) },
        );
    }
    for (&(name, read, decimals), column) in COLUMNS.iter().zip(0u8..) {
        let text = match (name, about.states.get(agent.state as usize)) {
            ("state", Some(state)) => state.name.clone(),
            ("stuck", _) => if agent.stuck { "yes" } else { "" }.into(),
            _ => format!("{:.decimals$}", read(agent)),
        };
        let cell =
            egui::Rect::from_min_size(rect.min + vec2(width * f32::from(column) + 8.0, 0.0), vec2(width - 10.0, ROW));
        ui.painter_at(cell).text(
            cell.left_center(),
            Align2::LEFT_CENTER,
            text,
            FontId::proportional(12.0),
            ui.ink(theme::TEXT),
        );
    }
    response
}
