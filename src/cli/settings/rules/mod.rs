//! Finds the files in which a team states its rules for subjects. None of them is ever run.

mod commitizen;
mod commitlint;
mod script;

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use serde_json::Value;

use crate::change::text::{lossy, printable};
use crate::message::style::Rules;
use crate::model::storage;

const MOST_BYTES: u64 = 256 << 10;

/// The rules at the top of a work tree.
#[derive(Default)]
pub struct WrittenRules {
    pub rules: Rules,
    /// The names of the files that they come from.
    pub files: Vec<&'static str>,
    /// A sentence for each file that could not be used.
    pub ignored: Vec<String>,
}

struct Tool {
    name: &'static str,
    /// The files that the tool looks for, in its order.
    files: &'static [&'static str],
    /// Where its settings may be inside a file, as JSON pointers.
    sections: &'static [&'static str],
    /// The keys that are looked for in a config that is a program.
    keys: &'static [&'static str],
    apply: fn(&Value, &mut Rules),
}

impl WrittenRules {
    pub fn read(root: &Path) -> Self {
        let mut written = Self::default();
        // commitlint comes last and so prevails, because it is the one that refuses commits.
        for tool in [commitizen::TOOL, commitlint::TOOL] {
            for &name in tool.files {
                match tool.settings(root, name) {
                    Ok(None) => continue,
                    Ok(Some(settings)) => {
                        (tool.apply)(&settings, &mut written.rules);
                        written.files.push(name);
                    }
                    Err(error) => written.ignored.push(format!(
                        "the {} rules in {name} are ignored until the file is corrected: {}",
                        tool.name,
                        printable(&error.to_string())
                    )),
                }
                break;
            }
        }
        written
    }
}

impl Tool {
    /// `None` if the file is absent, or has nothing for this tool.
    fn settings(&self, root: &Path, name: &str) -> Result<Option<Value>> {
        let path = root.join(name);
        let Ok(file) = path.symlink_metadata() else { return Ok(None) };
        let is_shared = name.starts_with("package.") || name == "pyproject.toml";
        // A link could point at a secret, which an error would then quote.
        let is_usable = file.is_file() && file.len() <= MOST_BYTES;
        ensure!(is_usable || is_shared, "it must be a plain file of at most 256 KiB");
        let text = if is_usable { lossy(&storage::read(&path)?) } else { String::new() };
        if is_shared && !text.contains(self.name) {
            return Ok(None);
        }
        let whole = self.parse(name, text.trim_start_matches('\u{feff}'))?;
        let section = self.sections.iter().find_map(|section| whole.pointer(section));
        Ok(section.or((!is_shared).then_some(&whole)).filter(|settings| settings.is_object()).cloned())
    }

    fn parse(&self, name: &str, text: &str) -> Result<Value> {
        Ok(match name.rsplit('.').next().unwrap_or_default() {
            "json" | "czrc" => serde_json::from_str(text)?,
            "toml" => toml::from_str(text).map_err(|error| anyhow!("{}", error.message()))?,
            "yaml" | "yml" | "commitlintrc" => {
                // The parser takes quadratic time over brackets that are never closed.
                ensure!(text.matches(['[', '{']).count() <= 2000, "it has more than 2,000 lists and maps");
                serde_norway::from_str(text)?
            }
            _ => script::stated(text, self.keys),
        })
    }
}

/// The texts in a list, or a lone text. An item may be an object with a `value` or a `name`.
fn texts(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let texts =
        items.iter().filter_map(|item| item.as_str().or(item["value"].as_str()).or(item["name"].as_str()));
    texts.map(str::to_owned).collect()
}

/// Zero is how these tools say "no limit".
fn limit(value: &Value) -> Option<usize> {
    value.as_u64().filter(|&limit| limit > 0).map(|limit| limit as usize)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;
    use crate::message::style::Case;

    fn read(name: &str, text: &str) -> WrittenRules {
        let root = tempfile::tempdir().unwrap();
        std::fs::write(root.path().join(name), text).unwrap();
        WrittenRules::read(root.path())
    }

    #[test]
    fn every_format_of_commitlint_gives_the_same_rules() {
        let json = r#"{"extends": ["@commitlint/config-conventional"],
            "rules": {"type-enum": [2, "always", ["new", "fix"]], "header-max-length": [0]}}"#;
        let yaml = "extends: '@commitlint/config-conventional'\nrules:\n  header-max-length: [0]\n  \
            type-enum:\n    - 2\n    - always\n    - [new, fix]\n";
        let program = "import { RuleConfigSeverity } from '@commitlint/types';\nexport default {\n\
            extends: ['@commitlint/config-conventional'], helpUrl: 'https://example.com/*',\n\
            rules: {\n// 'scope-empty': [2, 'never'],\n\
            'type-enum': [RuleConfigSeverity.Error, 'always', ['new', /* it's rare */ 'fix',]] as const,\n\
            'header-max-length': [0] } };";
        let expected = read(".commitlintrc.json", json).rules;
        assert_eq!(expected.types.listed, ["new", "fix"]);
        assert_eq!((expected.max_length, expected.case), (None, Some(Case::NoCapital)));
        let package = format!(r#"{{"commitlint": {json}}}"#);
        for (name, text) in [
            (".commitlintrc", json),
            (".commitlintrc.yml", yaml),
            ("package.json", &package),
            ("commitlint.config.ts", program),
        ] {
            assert_eq!(read(name, text).rules, expected, "{name}");
            assert_eq!(
                read(name, &format!("\u{feff}{}", text.replace('\n', "\r\n"))).rules,
                expected,
                "{name}"
            );
        }
    }

    #[test]
    fn a_computed_rule_is_not_guessed() {
        let program = "module.exports = { extends: ['@commitlint/config-conventional'], rules: {\
            'type-enum': [2, 'always', [...base, 'wip']], 'scope-enum': ctx => [2, 'always', ['a']] } }";
        let rules = read("commitlint.config.js", program).rules;
        assert!(rules.is_conventional && rules.types.is_computed && rules.scopes.is_computed);
        assert!(rules.types.listed.is_empty() && rules.scopes.listed.is_empty());
    }

    #[test]
    fn both_commitizens_are_read() {
        let custom = "[tool.commitizen]\nname = 'cz_customize'\nmessage_length_limit = 50\n\
            [tool.commitizen.customize]\nmessage_template = '{{kind}}: {{message}}'\n\
            questions = [{name = 'kind', choices = [{value = 'new', name = 'A feature'}, 'bug']}]";
        let package = r#"{"config": {"commitizen": {"path": "./node_modules/cz-conventional-changelog",
            "maxHeaderWidth": 50, "types": {"new": {}, "bug": {}}}}}"#;
        let program = "module.exports = { types: [{ value: 'new', name: 'A feature' }, { value: 'bug' }] }";
        for (name, text, limit) in [
            ("pyproject.toml", custom, Some(50)),
            ("package.json", package, Some(50)),
            (".cz-config.js", program, None),
        ] {
            let mut rules = read(name, text).rules;
            rules.types.listed.sort();
            assert_eq!(
                (rules.types.listed.join(" ").as_str(), rules.max_length),
                ("bug new", limit),
                "{name}"
            );
            assert!(rules.is_conventional, "{name}");
        }
        assert!(read(".cz.yaml", "commitizen:\n  version: 1.0.0").rules.is_conventional);
        assert!(!read(".cz.json", r#"{"commitizen": {"name": "cz_jira"}}"#).rules.is_conventional);
        assert!(read("package.json", r#"{"devDependencies": {"commitizen": "4"}}"#).files.is_empty());
    }

    #[test]
    fn a_broken_file_is_named_unless_it_is_about_something_else() {
        let ignored = read(".commitlintrc.json", "{\n\"rules\": }").ignored;
        assert!(ignored[0].contains(".commitlintrc.json") && ignored[0].contains("line 2"), "{ignored:?}");
        assert!(read("package.json", "<<<<<<< HEAD").ignored.is_empty());
        assert_eq!(read(".commitlintrc", &"[".repeat(100_000)).ignored.len(), 1);
        assert_eq!(
            read(".commitlintrc.js", &format!("extends: {}", "[".repeat(100_000))).rules,
            Rules::default()
        );
    }

    #[test]
    fn any_text_gives_no_rules_and_at_most_one_line() {
        for seed in 0..300 {
            let name = [".commitlintrc", ".commitlintrc.js", ".cz.toml", ".czrc"][seed as usize % 4];
            let written = read(name, &format!("extends: {}", arbitrary(seed)));
            assert_eq!(written.rules, Rules::default());
            assert!(written.ignored.len() <= 1 && !written.ignored.concat().contains(char::is_control));
        }
    }
}
