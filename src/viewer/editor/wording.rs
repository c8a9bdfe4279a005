//! This module names elements and attributes, and words problems, for people who have never seen the XML.

use throng_core::geom::polygon;
use throng_core::input::{Diagnostic, Node};

const NOUNS: &[(&str, &str)] = &[
    ("Experiment", "Scene"),
    ("BFSM", "Behaviour"),
    ("ObstacleSet", "Walls"),
    ("Obstacle", "Wall"),
    ("Vertex", "Corner"),
    ("Layer", "Storey"),
    ("Storeys", "Typical storeys"),
    ("Building", "Linked model"),
    ("StairCore", "Stairs"),
    ("Stairs", "Flight"),
    ("GateLine", "Gates"),
    ("AgentGroup", "Group"),
    ("AgentProfile", "Profile"),
    ("ProfileSelector", "Who they are"),
    ("StateSelector", "First state"),
    ("Generator", "People"),
    ("GoalSet", "Goals"),
    ("GoalSelector", "Choice of goal"),
    ("VelComponent", "Way of walking"),
    ("VelModifier", "Change of velocity"),
    ("Common", "Body and speed"),
];
const LABELS: &[(&str, &str)] = &[
    ("", "Distribution"),
    ("count", "How many"),
    ("population", "Who"),
    ("premove_", "Start after"),
    ("service_", "Service time"),
    ("wait_", "Stay"),
    ("speed_", "Speeds"),
    ("pref_speed", "Preferred speed"),
    ("r", "Radius"),
    ("layer", "Storey"),
    ("layers", "Storeys"),
    ("at", "Due at"),
    ("random", "Seed"),
    ("file_name", "File"),
    ("co_ppm", "CO"),
    ("co2_percent", "CO₂"),
    ("o2_percent", "Oxygen"),
    ("min", "Least"),
    ("max", "Most"),
    ("stddev", "Deviation"),
];

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Returns the words of a name in camel or snake case.
fn words(name: &str) -> String {
    let mut text = String::new();
    for (letter, before) in name.chars().zip([' '].into_iter().chain(name.chars())) {
        text.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        text.extend(if letter == '_' { ' ' } else { letter }.to_lowercase());
    }
    capitalised(text.trim())
}

fn looked_up(table: &[(&str, &str)], name: &str) -> String {
    table.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map_or_else(|| words(name), |(_, text)| (*text).into())
}

pub(in crate::viewer) fn noun(tag: &str) -> String {
    looked_up(NOUNS, tag)
}

pub(in crate::viewer) fn label(attr: &str) -> String {
    looked_up(LABELS, attr)
}

fn wall_noun(node: Node) -> &'static str {
    let corner = |vertex: Node| Some(glam::dvec2(vertex.number("p_x")?, vertex.number("p_y")?));
    let corners: Vec<_> = node.all("Vertex").filter_map(corner).collect();
    match node.flag("closed") {
        Some(true) if polygon::signed_area(&corners) > 0.0 => "Block",
        Some(true) => "Room",
        _ if corners.len() > 3 && corners.first() == corners.last() => "Room",
        _ => "Wall",
    }
}

/// Says whether a goal belongs to a set from which people go on to a state that ends their journey.
fn is_exit(goal: Node) -> bool {
    let leads_out = || {
        let set = goal.parent()?;
        let machine = set.parent()?;
        let state = |name: &str| machine.all("State").find(|state| state.attr("name") == Some(name.trim()));
        let heads_for_it =
            |state: Node| state.first("GoalSelector").is_some_and(|it| it.attr("goal_set") == set.attr("id"));
        let is_last = |state: Node| state.flag("remove") == Some(true) || state.flag("final") == Some(true);
        let is_way_out = |transition: Node| {
            transition.attr("to").and_then(state).is_some_and(is_last)
                && transition.attr("from").unwrap_or_default().split(',').filter_map(state).any(heads_for_it)
        };
        Some(machine.all("Transition").any(is_way_out))
    };
    leads_out().unwrap_or(false)
}

/// Returns what an element is, with the name that tells it from similar ones.
pub(in crate::viewer) fn title(node: Node) -> String {
    let noun = match () {
        _ if node.is("Obstacle") => wall_noun(node).into(),
        _ if node.is("Goal") && is_exit(node) => "Exit".into(),
        _ if node.attr("type") == Some("source") || (node.is("People") && node.attr("rate").is_some()) => {
            "Source".into()
        }
        _ => noun(node.tag()),
    };
    let ends = node.attr("from").zip(node.attr("to")).map(|(from, to)| format!("{from} → {to}"));
    let has_own_word = ["Goal", "Generator", "ObstacleSet"].iter().any(|tag| node.is(tag));
    let kind = node.attr("type").filter(|_| !has_own_word).map(|kind| format!("({})", words(kind).to_lowercase()));
    let target = node.attr("to").filter(|_| node.is("Visit"));
    let own = node.attr("name").or(node.attr("id")).or(target).map(str::to_owned).or(ends).or(kind).unwrap_or_default();
    let says_noun = own.to_lowercase().starts_with(&format!("{} ", noun.to_lowercase()));
    let text = if says_noun { capitalised(&own) } else { format!("{noun} {own}") };
    text.trim().chars().take(60).collect()
}

/// Rewords a message without tags, attributes and command-line flags. Advice that needs those is left out.
pub(in crate::viewer) fn plain(text: &str) -> String {
    let is_for_files =
        |clause: &str| clause.contains(['<', '`']) || ["--", "=\"", " -o"].iter().any(|sign| clause.contains(sign));
    let clauses = text.split("; ").enumerate().filter(|&(index, clause)| index == 0 || !is_for_files(clause));
    let text = clauses.map(|(_, clause)| clause).collect::<Vec<_>>().join("; ");
    let word = |word: &str| match word.strip_prefix('<').and_then(|rest| rest.split_once('>')) {
        Some((tag, rest)) => noun(tag).to_lowercase() + rest,
        None if word.contains('_') && !word.contains(['/', '.', '=']) => word.replace('_', " "),
        None => word.to_owned(),
    };
    // Names that the user gave stand in quotes, and stay as they are.
    let pieces = text.split('"').enumerate().map(|(index, piece)| match index % 2 {
        0 => piece.split(' ').map(word).collect::<Vec<_>>().join(" "),
        _ => piece.to_owned(),
    });
    capitalised(&pieces.collect::<Vec<_>>().join("\""))
}

/// Returns a problem's message and advice in plain words, without its line.
pub(in crate::viewer) fn plain_problem(problem: &Diagnostic) -> String {
    let summary = problem.summary();
    plain(&summary[summary.find(&problem.message).unwrap_or(0)..])
}

#[test]
fn messages_lose_their_tags_and_flags_but_keep_the_users_names() {
    assert_eq!(plain("this <StairCore> has no area; give <Vertex p_x=\"…\"/>"), "This stairs has no area");
    assert_eq!(
        plain("door_width of \"a_b\" is too small; raise it; or add --unit"),
        "Door width of \"a_b\" is too small; raise it"
    );
}
