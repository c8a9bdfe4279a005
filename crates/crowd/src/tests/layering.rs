//! These tests read the crate's source, and check that each top-level module uses only those below it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A module may use only those before it. As the order is total, no import cycle can span two modules.
const LAYERS: &[&str] = &[
    "nav",
    "conditions",
    "explanation",
    "agents",
    "site",
    "routing",
    "behavior",
    "scene",
    "facilities",
    "models",
    "step",
    "load",
    "drawing",
    "egress",
    "inspect",
    "plugin",
    "rvo2",
    "simulation",
];

/// These files and folders are compiled only for tests, which may load a whole crowd.
const TEST_ONLY: &[&str] = &["tests", "probe"];

struct SourceFile {
    /// This is the path of the file's module from the crate root.
    module: Vec<String>,
    tokens: Vec<String>,
}

impl SourceFile {
    /// Splits a text into words and punctuation, without its comments, its strings and its closing module of tests.
    fn parse(module: &str, text: &str) -> Self {
        let mut rest = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
        let mut tokens = Vec::new();
        while let Some(first) = rest.chars().next() {
            let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
            let length = match first {
                '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
                '"' => string_length(rest),
                '\'' if rest[1..].chars().nth(1) == Some('\'') => 1 + rest[1..].find('\'').unwrap() + 1,
                _ if rest.starts_with("::") || rest.starts_with("->") => 2,
                _ if is_word(first) => rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            if !(first.is_whitespace() || first == '"' || rest.starts_with("//")) {
                tokens.push(rest[..length].to_owned());
            }
            rest = &rest[length..];
        }
        Self { module: module.split("::").map(String::from).collect(), tokens }
    }

    /// Returns the first name of every path that `crate::` or `super::` leads from the crate root.
    fn names_used_from_root(&self) -> BTreeSet<&str> {
        let mut names = BTreeSet::new();
        // Each open brace is noted with whether it begins an inline module, in which `super` reaches one level less far.
        let mut braces = Vec::new();
        for (at, token) in self.tokens.iter().enumerate() {
            match token.as_str() {
                "{" => braces.push(at >= 2 && self.tokens[at - 2] == "mod"),
                "}" => _ = braces.pop(),
                "crate" | "super" if self.tokens[at + 1] == "::" && (at == 0 || self.tokens[at - 1] != "::") => {
                    let depth = self.module.len() + braces.iter().filter(|&&is_module| is_module).count();
                    follow(&self.tokens[at..], depth, &mut names);
                }
                _ => {}
            }
        }
        names
    }

    /// Returns the names that the file declares with this keyword.
    fn declared(&self, keyword: &str) -> impl Iterator<Item = &str> {
        self.tokens.windows(2).filter(move |pair| pair[0] == keyword).map(|pair| pair[1].as_str())
    }

    /// Returns the types that the file adds methods to, other than by a trait.
    fn extended_types(&self) -> Vec<&str> {
        let mut types = Vec::new();
        for at in 1..self.tokens.len() {
            let begins_item = ["}", ";", "]"].contains(&self.tokens[at - 1].as_str());
            if self.tokens[at] != "impl" || !begins_item {
                continue;
            }
            let mut nesting = 0;
            let mut words = Vec::new();
            for token in self.tokens[at + 1..].iter().take_while(|&token| token != "{" && token != "where") {
                match token.as_str() {
                    "<" => nesting += 1,
                    ">" => nesting -= 1,
                    word if nesting == 0 => words.push(word),
                    _ => {}
                }
            }
            if !words.contains(&"for") && !words.contains(&"$") {
                types.extend(words.last().copied());
            }
        }
        types
    }
}

/// Returns the length of the string literal that `text` begins with.
fn string_length(text: &str) -> usize {
    let mut is_escaped = true;
    let end = text.find(|letter| {
        let ends = letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        ends
    });
    end.map_or(text.len(), |end| end + 1)
}

/// Follows a path, or a group of paths, from a module `depth` levels down, and adds the names that it takes from the root.
fn follow<'a>(path: &'a [String], depth: usize, names: &mut BTreeSet<&'a str>) {
    match path[0].as_str() {
        "crate" => follow(&path[2..], 0, names),
        "super" if path[1] == "::" => follow(&path[2..], depth.saturating_sub(1), names),
        "{" => {
            let mut nesting = 0;
            for (at, token) in path.iter().enumerate() {
                nesting += i32::from(token == "{") - i32::from(token == "}");
                if nesting == 0 {
                    break;
                }
                if nesting == 1 && (token == "{" || token == ",") && path[at + 1] != "}" {
                    follow(&path[at + 1..], depth, names);
                }
            }
        }
        name if depth == 0 => _ = names.insert(name),
        _ => {}
    }
}

fn paths_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { paths_under(&path) } else { vec![path] }).collect()
}

fn source_files() -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |path: PathBuf| {
        let stem = path.strip_prefix(&root).unwrap().with_extension("");
        let module: Vec<&str> = stem.iter().map(|part| part.to_str().unwrap()).filter(|&part| part != "mod").collect();
        let is_layered = module != ["lib"] && !module.iter().any(|part| TEST_ONLY.contains(part));
        is_layered.then(|| SourceFile::parse(&module.join("::"), &std::fs::read_to_string(&path).unwrap()))
    };
    paths_under(&root)
        .into_iter()
        .filter(|path| path.extension().is_some_and(|it| it == "rs"))
        .filter_map(read)
        .collect()
}

#[test]
fn a_module_imports_only_from_those_before_it() {
    let rank = |name: &str| LAYERS.iter().position(|&layer| layer == name);
    let mut faults = Vec::new();
    for file in source_files() {
        let own = rank(&file.module[0]).unwrap_or_else(|| panic!("add {} to LAYERS", file.module[0]));
        // A name that is no layer is a re-export of `lib.rs`, which would hide where it comes from.
        for name in file.names_used_from_root().into_iter().filter(|name| rank(name).is_none_or(|used| used > own)) {
            faults.push(format!("{} uses crate::{name}", file.module.join("::")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// A lower layer could call such a method without importing anything.
#[test]
fn no_module_adds_methods_to_a_type_of_another() {
    let files = source_files();
    // The macro for plug-ins writes an impl of a trait without its `for`.
    let traits: BTreeSet<&str> = files.iter().flat_map(|file| file.declared("trait")).collect();
    let mut faults = Vec::new();
    for file in &files {
        let siblings = files.iter().filter(|other| other.module[0] == file.module[0]);
        let own: BTreeSet<&str> = siblings.flat_map(|it| it.declared("struct").chain(it.declared("enum"))).collect();
        for name in file.extended_types().into_iter().filter(|name| !own.contains(name) && !traits.contains(name)) {
            faults.push(format!("{} has an impl of {name}", file.module.join("::")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_check_understands_both_kinds_of_path() {
    let text = r#"
        use crate::{a::{X, Y}, b};
        use super::sibling::Z;
        use super::super::c::W;
        use super::{other, super::d};
        mod inner { use super::super::not_at_root; use super::super::super::e; }
        // crate::comment
        pub(crate) fn f() -> impl Sized { crate::f::g("crate::string \" {", '"') }
        impl<'a, T: Into<u8>> Foreign<'a, T> {}
        impl<F: Fn() -> u8> Trait for Other<F> {}
    "#;
    let file = SourceFile::parse("site::walls", text);
    assert_eq!(Vec::from_iter(file.names_used_from_root()), ["a", "b", "c", "d", "e", "f"]);
    assert_eq!(file.extended_types(), ["Foreign"]);
}
