//! What `surefoot test` prints about a case that did not pass.

use std::fs;
use std::hash::Hasher;
use std::path::{Path, PathBuf};

use fnv::FnvHasher;
use surefoot_schema::SceneError;
use surefoot_testing::{Case, Failure, SolvableFailure, Verdict};

use crate::files;

/// Describes why `case` did not pass, and saves an image of each failure in `folder`.
/// `flags` is added to the commands that the text suggests.
pub(super) fn details(case: &Case, flags: &str, folder: &Path) -> String {
    let (failures, refutations) = match &case.verdict {
        Verdict::Passed | Verdict::Valid | Verdict::Skipped => return String::new(),
        Verdict::Broken(error) => return error.to_string(),
        Verdict::Failed(failures, refutations) => (failures, refutations),
    };
    let file = case.location.label();
    let mut text = String::new();
    for (index, (Failure { line, expected, happened, tick, script, .. }, evidence)) in failures.iter().enumerate() {
        text += &match script {
            Some(error) => {
                format!("{file}: a script failed after {:.3} s\n{}\n", tick.end().0, error.to_string().trim_end())
            }
            None => format!("{file}:{line}: expected {expected}\n  but {happened}\n"),
        };
        if let Some(evidence) = evidence.as_ref().filter(|_| script.is_none()) {
            let image = match save_image(folder, &image_name(case, index), &evidence.image) {
                Ok(path) => path.display().to_string(),
                Err(error) => format!("none; {}", error.message()),
            };
            text += &format!("\n  {}\n\n  picture: {image}\n", evidence.table.join("\n  "));
        }
        let scene = files::shell_quote(&file);
        text += &format!("  watch:   surefoot play {scene}{}{flags} --pause-at {:.3}\n\n", case.variant, tick.end().0);
    }
    for SolvableFailure { line, expected, happened, flags: solver_flags } in refutations {
        let solver_flags: String = solver_flags
            .iter()
            .map(|word| format!(" {}", if word.starts_with("--") { word.clone() } else { files::shell_quote(word) }))
            .collect();
        let place = if *line == 0 { format!("{file}, a level of the game") } else { format!("{file}:{line}") };
        text += &format!("{place}: expected {expected}\n  but {happened}\n");
        text += &format!(
            "  see:     surefoot solve {}{}{flags}{solver_flags} --map map.png\n\n",
            files::shell_quote(&file),
            case.variant
        );
    }
    text
}

/// The name includes a hash, to tell apart scenes with the same file name, and each rule and seed of one scene.
fn image_name(case: &Case, index: usize) -> String {
    let mut hasher = FnvHasher::default();
    hasher.write(case.title().as_bytes());
    let stem: String = case.location.stem().chars().take(40).collect();
    let stem = stem.replace(|character: char| !character.is_alphanumeric(), "-");
    format!("{stem}-{:08x}-{}.png", hasher.finish() as u32, index + 1)
}

fn save_image(folder: &Path, name: &str, image: &[u8]) -> Result<PathBuf, SceneError> {
    if !folder.exists() && fs::create_dir_all(folder).is_ok() {
        // This keeps the images from being committed by accident.
        files::write(&folder.join(".gitignore"), b"*\n")?;
    }
    let path = folder.join(name);
    files::write(&path, image).map(|()| path)
}
