//! The settings of the two programs called commitizen, one for Python and one for Node.

use serde_json::Value;

use super::{Tool, limit, texts};
use crate::change::text::{lossy, regex};
use crate::message::style::{Case, Rules};

pub const TOOL: Tool = Tool {
    name: "commitizen",
    files: &[
        ".cz-config.js",
        ".cz-config.cjs",
        ".czrc",
        ".cz.toml",
        "cz.toml",
        ".cz.json",
        "cz.json",
        ".cz.yaml",
        "cz.yaml",
        "pyproject.toml",
        "package.json",
    ],
    sections: &["/tool/commitizen", "/config/commitizen", "/commitizen"],
    keys: &["types", "scopes", "subjectLimit", "upperCaseSubject"],
    apply,
};

fn apply(config: &Value, rules: &mut Rules) {
    // The Node program names its adapter by `path`, and the Python one by `name`.
    let adapter = config["path"].as_str().or(config["name"].as_str());
    rules.is_conventional =
        adapter.is_none_or(|name| name.contains("conventional") && !name.contains("emoji"));
    rules.max_length = limit(&config["message_length_limit"]).or(limit(&config["maxHeaderWidth"]));
    rules.max_sentence_length = limit(&config["subjectLimit"]);
    rules.case = (config["upperCaseSubject"] == true).then_some(Case::Capital);
    rules.scopes.listed = texts(&config["scopes"]);
    rules.types.listed = match &config["types"] {
        Value::Object(types) => types.keys().cloned().collect(),
        types => texts(types),
    };
    if adapter == Some("cz_customize") {
        apply_custom(&config["customize"], rules);
    }
}

/// A template that starts like `{{type}}({{scope}}):` names the questions that list the choices.
fn apply_custom(custom: &Value, rules: &mut Rules) {
    let start = regex!(r"^\s*\{\{ *(\w+) *\}\}(\{%[^}]*\})?(?:\(\{\{ *(\w+) *\}\}\))?(?:\{%[^}]*\}|!)*:");
    let Some(found) = start.captures(custom["message_template"].as_str().unwrap_or_default().as_bytes())
    else {
        return;
    };
    let choices = |name: &[u8]| {
        let mut questions = custom["questions"].as_array().into_iter().flatten();
        let question = questions.find(|question| question["name"] == lossy(name));
        question.map_or(Vec::new(), |question| texts(&question["choices"]))
    };
    rules.types.listed = choices(&found[1]);
    rules.is_conventional = !rules.types.listed.is_empty();
    let (condition, scope) = (found.get(2), found.get(3));
    rules.scopes.listed = scope.map_or(Vec::new(), |scope| choices(scope.as_bytes()));
    rules.has_scope = (condition.is_none() || scope.is_none()).then_some(scope.is_some());
}
