//! `surefoot audit`: counts the mistakes of each grounding rule.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::PossibleValuesParser;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use surefoot_controller::Grounding;
use surefoot_schema::SceneError;
use surefoot_testing::audit::{Audit, FULL_ROUNDS, KINDS, MAX_UNJUDGED, Rule, Score};

use super::{CommandResult, ExitStatus};

/// The width of a table column, in characters.
const COLUMN_WIDTH: usize = 14;

const HELP_FOOTER: &str = "\
Every rule plays the same generated situations. A mistake is either a jump that should have been refused, or a
refusal that should have been a jump. The exit status is 1 if the default rule, `surefoot`, makes a mistake, or if
too many presses in a full audit could not be judged.";

#[derive(Args)]
#[command(after_help = HELP_FOOTER)]
pub(super) struct Arguments {
    /// The random seed from which the situations are generated.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print JSON instead of tables.
    #[arg(long)]
    json: bool,
    /// How many situations of each kind to generate.
    #[arg(long, value_name = "N", default_value_t = FULL_ROUNDS, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    rounds: u32,
    /// Audit only this grounding rule. May be repeated.
    #[arg(long = "grounding", value_name = "RULE", value_parser = PossibleValuesParser::new(Grounding::ALL.iter().map(|rule| rule.name())))]
    rules: Vec<String>,
    /// Generate only this kind of situation. May be repeated.
    #[arg(long = "kind", value_name = "KIND", value_parser = PossibleValuesParser::new(KINDS.iter().map(|kind| kind.name)))]
    kinds: Vec<String>,
    /// Skip the second table, which scores the `surefoot` rule with each of its parts turned off in turn.
    #[arg(long)]
    no_ablation: bool,
    /// Save examples of mistakes in this folder, as scenes that you can watch with `surefoot play`.
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    /// The maximum number of mistakes to save for each rule and kind of situation.
    #[arg(long = "most", value_name = "N", default_value_t = 3, requires = "save")]
    max_saved: usize,
}

pub(super) fn audit(arguments: &Arguments) -> CommandResult {
    let is_chosen = |chosen: &[String], name: &str| chosen.is_empty() || chosen.iter().any(|choice| choice == name);
    let audit = Audit {
        seed: arguments.seed,
        rounds: arguments.rounds,
        rules: Rule::all()
            .filter(|rule| is_chosen(&arguments.rules, rule.grounding.name()))
            .filter(|rule| rule.without.is_none() || !arguments.no_ablation)
            .collect(),
        kinds: KINDS.iter().filter(|kind| is_chosen(&arguments.kinds, kind.name)).collect(),
    };
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} situations, {eta} left")
        .unwrap_or(ProgressStyle::default_bar());
    let bar = ProgressBar::new(u64::from(audit.rounds) * audit.kinds.len() as u64).with_style(style);
    let scores = audit.run(|| bar.inc(1))?;
    bar.finish_and_clear();
    if let Some(folder) = &arguments.save {
        save_misses(&audit, &scores, folder, arguments.max_saved)
            .map_err(|error| SceneError::plain(format!("cannot save to {}: {error}", folder.display())))?;
    }
    let report = if arguments.json { format!("{:#}\n", as_json(&audit, &scores)) } else { as_tables(&audit, &scores) };
    super::print(&report)?;
    let default_rule = audit.rules.iter().zip(&scores).find(|(rule, _)| rule.grounding == Grounding::Surefoot);
    let default_rule = default_rule.map(|(_, scores)| Score::total(scores)).unwrap_or_default();
    let is_inconclusive =
        arguments.kinds.is_empty() && audit.rounds >= FULL_ROUNDS && default_rule.unjudged_fraction() > MAX_UNJUDGED;
    if is_inconclusive {
        let [percent, limit] = [default_rule.unjudged_fraction(), MAX_UNJUDGED].map(|fraction| 100.0 * fraction);
        super::print_error(&SceneError::plain(format!(
            "{percent:.1}% of the jump presses could not be judged, which is over the limit of {limit}%"
        )));
    }
    Ok(if is_inconclusive || !default_rule.misses.is_empty() {
        ExitStatus::ExpectationFailed
    } else {
        ExitStatus::Success
    })
}

fn save_misses(audit: &Audit, scores: &[Vec<Score>], folder: &Path, max_saved: usize) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    // A scene file cannot select a rule with a part turned off, so those rules are skipped.
    for (&rule, scores) in audit.rules.iter().zip(scores).filter(|(rule, _)| rule.without.is_none()) {
        for (kind, score) in audit.kinds.iter().zip(scores) {
            // For variety, take the first miss of every situation before the second miss of any.
            let mut ranked: Vec<_> =
                score.misses.chunk_by(|a, b| a.round == b.round).flat_map(|misses| misses.iter().enumerate()).collect();
            ranked.sort_by_key(|(rank, _)| *rank);
            for (_, &miss) in ranked.into_iter().take(max_saved) {
                let path = folder.join(format!(
                    "{}-{}-{}-{}-{}.toml",
                    rule.name(),
                    kind.name,
                    audit.seed,
                    miss.round,
                    miss.tick.0
                ));
                // Keep an existing file, since the user may have edited it.
                if !path.exists() {
                    surefoot_files::disk::write(
                        &path,
                        audit.scene_of(rule.grounding, kind, miss).as_bytes(),
                        surefoot_files::disk::IfExists::Replace,
                    )?;
                }
            }
        }
    }
    Ok(())
}

fn as_json(audit: &Audit, scores: &[Vec<Score>]) -> Value {
    let counts = |score: &Score| json!({ "judged": score.judged, "not_judged": score.not_judged, "wrong_jumps": score.wrong_jumps(), "wrong_refusals": score.wrong_refusals() });
    let described = |(rule, scores): (&Rule, &Vec<Score>)| {
        let mut total = counts(&Score::total(scores));
        total["kinds"] = audit.kinds.iter().zip(scores).map(|(kind, score)| (kind.name, counts(score))).collect();
        (rule.name(), total)
    };
    let [rules, without]: [Value; 2] = [false, true].map(|is_ablated| {
        audit.rules.iter().zip(scores).filter(|(rule, _)| rule.without.is_some() == is_ablated).map(described).collect()
    });
    json!({ "seed": audit.seed, "situations": audit.rounds as usize * audit.kinds.len(), "rules": rules, "without": without })
}

fn as_tables(audit: &Audit, scores: &[Vec<Score>]) -> String {
    let first_ablated = audit.rules.partition_point(|rule| rule.without.is_none());
    let mut text =
        format!("Wrong jumps/wrong refusals in {} situations of each kind, seed {}\n\n", audit.rounds, audit.seed);
    text += &as_table(audit, &audit.rules[..first_ablated], &scores[..first_ablated]);
    if first_ablated < scores.len() {
        text += &format!(
            "\nThe same for the surefoot rule, with each of its parts turned off in turn\n\n{}",
            as_table(audit, &audit.rules[first_ablated..], &scores[first_ablated..])
        );
    }
    text
}

fn as_table(audit: &Audit, rules: &[Rule], scores: &[Vec<Score>]) -> String {
    let row = |title: &str, cell: &dyn Fn(usize) -> String| {
        format!(
            "{title:<COLUMN_WIDTH$}{}\n",
            (0..rules.len()).map(|rule| format!("{:>COLUMN_WIDTH$}", cell(rule))).collect::<String>()
        )
    };
    let wrong = |score: &Score| {
        if score.misses.is_empty() { "0".into() } else { format!("{}/{}", score.wrong_jumps(), score.wrong_refusals()) }
    };
    let totals: Vec<Score> = scores.iter().map(Score::total).collect();
    let mut table = row("", &|rule| rules[rule].name().into());
    for (index, kind) in audit.kinds.iter().enumerate() {
        table += &row(kind.name, &|rule| wrong(&scores[rule][index]));
    }
    table += "\n";
    table += &row("all", &|rule| wrong(&totals[rule]));
    table += &row("judged", &|rule| totals[rule].judged.to_string());
    table + row("not judged", &|rule| totals[rule].not_judged.to_string()).as_str()
}
