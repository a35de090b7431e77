//! commitlint's rules about a header. Each is `[level, "always" or "never", value]`.

use serde_json::{Value, json};

use super::{Tool, limit, texts};
use crate::message::style::{Case, NameCase, Names, Rules, Spelling, TYPES};

pub const TOOL: Tool = Tool {
    name: "commitlint",
    files: &[
        "package.json",
        "package.yaml",
        ".commitlintrc",
        ".commitlintrc.json",
        ".commitlintrc.yaml",
        ".commitlintrc.yml",
        ".commitlintrc.js",
        ".commitlintrc.cjs",
        ".commitlintrc.mjs",
        "commitlint.config.js",
        "commitlint.config.cjs",
        "commitlint.config.mjs",
        ".commitlintrc.ts",
        ".commitlintrc.cts",
        ".commitlintrc.mts",
        "commitlint.config.ts",
        "commitlint.config.cts",
        "commitlint.config.mts",
    ],
    sections: &["/commitlint"],
    keys: &[
        "extends",
        "headerPattern",
        "header-max-length",
        "scope-case",
        "scope-empty",
        "scope-enum",
        "scope-max-length",
        "subject-case",
        "subject-full-stop",
        "subject-max-length",
        "type-case",
        "type-empty",
        "type-enum",
        "type-max-length",
    ],
    apply,
};

/// The config's own rules over those of the presets that it extends.
struct Layers(Vec<Value>);

struct Rule<'a> {
    is_always: bool,
    value: &'a Value,
}

fn apply(config: &Value, rules: &mut Rules) {
    let extended = texts(&config["extends"]);
    // What a program states comes without its nesting.
    let own = config.get("rules").unwrap_or(config);
    let layers = Layers(extended.iter().filter_map(|name| preset(name)).chain([own.clone()]).collect());

    let has_own_pattern =
        config.get("headerPattern").or(config.pointer("/parserPreset/parserOpts/headerPattern")).is_some();
    let is_required = |name: &str| layers.rule(name).map(|rule| !rule.is_always);
    layers.names("type", &mut rules.types);
    layers.names("scope", &mut rules.scopes);
    rules.scopes.is_computed |= extended.iter().any(|name| name.ends_with("-scopes"));
    rules.is_conventional |=
        !has_own_pattern && is_required("type-empty").unwrap_or(!rules.types.listed.is_empty());
    rules.has_scope = is_required("scope-empty").or(rules.has_scope);
    rules.case = layers.rule("subject-case").and_then(case).or(rules.case);
    let full_stop = layers.rule("subject-full-stop").filter(|rule| rule.value.is_null() || rule.value == ".");
    rules.full_stop = full_stop.map(|rule| rule.is_always);
    rules.max_length = layers.limit("header-max-length").or(rules.max_length);
    rules.max_sentence_length = layers.limit("subject-max-length").or(rules.max_sentence_length);
    if extended.iter().any(|name| is_gitmoji(name)) {
        rules.gitmoji = Some(Spelling::Code);
    }
}

/// A preset is a program in `node_modules`, so what the common ones ask is restated here.
fn preset(name: &str) -> Option<Value> {
    let is_angular = name == "@commitlint/config-angular";
    let types: Vec<&str> = TYPES.into_iter().filter(|&kind| !is_angular || kind != "chore").collect();
    let mut preset = json!({
        "type-empty": [2, "never"],
        "type-enum": [2, "always", types],
        "subject-case": [if is_gitmoji(name) { 0 } else { 2 }, "never", "sentence-case"],
        "subject-full-stop": [2, "never"],
        "header-max-length": [2, "always", if is_angular { 72 } else { 100 }],
    });
    if is_angular || is_gitmoji(name) {
        preset["scope-case"] = json!([2, "always", "lower-case"]);
    }
    (is_angular || is_gitmoji(name) || name == "@commitlint/config-conventional").then_some(preset)
}

fn is_gitmoji(preset: &str) -> bool {
    preset.trim_start_matches("commitlint-config-") == "gitmoji"
}

impl Layers {
    fn written(&self, name: &str) -> Option<&Value> {
        self.0.iter().rev().find_map(|layer| layer.get(name))
    }

    /// A rule that is on. One that only warns is followed too.
    fn rule(&self, name: &str) -> Option<Rule<'_>> {
        let rule = self.written(name)?;
        (rule[0].as_u64()? > 0).then(|| Rule { is_always: rule[1] != "never", value: &rule[2] })
    }

    fn limit(&self, name: &str) -> Option<usize> {
        limit(self.rule(name)?.value)
    }

    /// `part` is "type" or "scope".
    fn names(&self, part: &str, names: &mut Names) {
        let list = format!("{part}-enum");
        names.is_computed = self.written(&list).is_some_and(Value::is_null);
        match self.rule(&list) {
            Some(Rule { is_always: true, value }) => names.listed = texts(value),
            Some(Rule { value, .. }) => names.banned = texts(value),
            None => {}
        }
        if let Some(Rule { is_always: true, value }) = self.rule(&format!("{part}-case")) {
            names.cases = texts(value).iter().filter_map(|name| name_case(name)).collect();
        }
        names.max_length = self.limit(&format!("{part}-max-length"));
    }
}

fn case(rule: Rule) -> Option<Case> {
    let cases: Vec<NameCase> = texts(rule.value).iter().filter_map(|name| name_case(name)).collect();
    match (rule.is_always, cases.contains(&NameCase::Sentence), cases.contains(&NameCase::Lower)) {
        (true, true, _) | (false, false, true) => Some(Case::Capital),
        (true, false, true) => Some(Case::Lower),
        (false, true, _) => Some(Case::NoCapital),
        (_, false, false) => None,
    }
}

fn name_case(name: &str) -> Option<NameCase> {
    Some(match name {
        "lower-case" | "lowercase" | "lowerCase" => NameCase::Lower,
        "upper-case" | "uppercase" => NameCase::Upper,
        "sentence-case" | "sentencecase" => NameCase::Sentence,
        "kebab-case" => NameCase::Kebab,
        "snake-case" => NameCase::Snake,
        "camel-case" => NameCase::Camel,
        "pascal-case" => NameCase::Pascal,
        _ => return None,
    })
}
