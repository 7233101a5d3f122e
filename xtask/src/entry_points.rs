//! Which entry points the runtime and the loader implement, read from their sources.

use std::fs;

use anyhow::Result;

use crate::workspace;

/// Where entry points are defined.
const PRODUCT: [&str; 2] = ["runtime/src", "loader/src"];

/// The forms of older releases, which are only converted and passed on.
const LEGACY: &str = "loader/src/legacy";

/// The code in some folders without its comments, but for that in the folders of `except`.
fn code(folders: [&str; 2], except: &[&str]) -> Result<String> {
    let mut code = String::new();
    for folder in folders {
        for file in workspace::files_in(&workspace::root().join(folder))? {
            if !except.iter().any(|it| file.starts_with(workspace::root().join(it))) {
                let text = fs::read_to_string(file)?;
                code.extend(text.lines().flat_map(|it| it.split("//").take(1).chain(["\n"])));
            }
        }
    }
    Ok(code)
}

/// The names of all entry points, of every release, in order.
fn all() -> Result<Vec<String>> {
    let list = fs::read_to_string(workspace::root().join("ur-api/src/entry_points.rs"))?;
    let names = list.lines().filter_map(|line| Some(line.trim_start().split_once('(')?.0));
    let mut names = Vec::from_iter(names.filter(|it| it.starts_with("ur")).map(String::from));
    names.sort();
    Ok(names)
}

/// The body of each definition of an entry point. A macro makes some, each from a row that starts
/// with the name, and their bodies are empty here.
fn bodies<'a>(code: &'a str, name: &str) -> Vec<&'a str> {
    let rows = ["(", ":"].into_iter().filter(|next| code.contains(&format!("    {name}{next}")));
    let starts = ["(", "<"].map(|next| format!("fn {name}{next}"));
    let functions = starts.iter().flat_map(|start| code.split(start).skip(1));
    functions.flat_map(|rest| rest.split("\n    }\n").next()).chain(rows.map(|_| "")).collect()
}

/// Those that have no definition, or one that ends by refusing.
pub fn unsupported() -> Result<Vec<String>> {
    let (code, mut names) = (code(PRODUCT, &[LEGACY])?, all()?);
    let refuses = |body: &&str| body.contains("\n        fail!(ERROR_UNSUPPORTED_FEATURE");
    names.retain(|name| bodies(&code, name).iter().all(refuses));
    Ok(names)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// One each of the runtime, the loader and two macros.
    const DEFINED: [&str; 4] = [
        "urQueueCreate",
        "urLoaderInit",
        "urEnqueueUSMHostAllocExp",
        "urCommandBufferAppendUSMFillExp",
    ];

    #[test]
    fn an_entry_point_that_is_missing_or_only_refuses_is_unsupported() {
        let names = unsupported().unwrap();
        let is_listed = |name: &str| names.iter().any(|other| other == name);
        assert!(is_listed("urEnqueueReadHostPipe") && is_listed("urBindlessImagesImageCopyExp"));
        assert!(is_listed("urKernelSetSpecializationConstants"));
        assert_eq!(DEFINED.map(is_listed), [false; 4]);
    }

    /// A test that nothing lists is dead code, which the lints refuse.
    #[test]
    fn the_suite_calls_each_entry_point_that_has_a_definition() {
        let (product, mut names) = (code(PRODUCT, &[]).unwrap(), all().unwrap());
        names.retain(|name| !bodies(&product, name).is_empty());
        for sample in DEFINED.iter().chain(&["urKernelSetArgValue"]) {
            assert!(
                names.iter().any(|it| it == sample),
                "the definition of {sample} was not found"
            );
        }
        let suite = code(["cts/src/suite", "cts/src/harness"], &[]).unwrap();
        let unquoted = suite.lines().flat_map(|line| line.split('"').step_by(2));
        let words = unquoted.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let words = HashSet::<_>::from_iter(words);
        names.retain(|name| !words.contains(&**name));
        assert!(names.is_empty(), "no test calls {names:#?}");
    }
}
