//! Reads `[matrix]`: the rules and seeds that one scenario is tested under.

use std::fmt;

use super::Scene;
use super::characters::read_rule;
use super::limits::{SEED, VARIANTS};
use super::reader::{Field, Read, Table};
use crate::Grounding;

/// An empty list leaves the scene's own value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Matrix {
    pub rules: Vec<Grounding>,
    pub seeds: Vec<u64>,
}

/// One cell of a matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Variant {
    pub rule: Option<Grounding>,
    pub seed: Option<u64>,
}

impl Matrix {
    pub fn variants(&self) -> Vec<Variant> {
        fn or_own<T: Copy>(values: &[T]) -> impl Iterator<Item = Option<T>> {
            values.iter().copied().map(Some).chain(values.is_empty().then_some(None))
        }
        or_own(&self.rules).flat_map(|rule| or_own(&self.seeds).map(move |seed| Variant { rule, seed })).collect()
    }
}

impl Variant {
    pub fn of(self, scene: &Scene) -> Scene {
        let mut scene = Scene { seed: self.seed.unwrap_or(scene.seed), ..scene.clone() };
        if let (Some(player), Some(rule)) = (&mut scene.player, self.rule) {
            player.tuning.grounding = rule;
        }
        scene
    }
}

/// The flags that choose it, each after a space.
impl fmt::Display for Variant {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.rule.iter().try_for_each(|rule| write!(formatter, " --grounding {}", rule.name()))?;
        self.seed.iter().try_for_each(|seed| write!(formatter, " --seed {seed}"))
    }
}

pub(super) fn read(root: &Table) -> Read<Matrix> {
    let Some(table) = root.table("matrix")? else { return Ok(Matrix::default()) };
    table.only(&["grounding", "seed"])?;
    if table.has("grounding") && !root.has("player") {
        return Err(table
            .error_at("grounding", "`grounding` is the player's rule, but the scene has no [player]")
            .help("remove the key"));
    }
    let rules = table.get("grounding", |field| values(field, "[\"classic\", \"surefoot\"]", read_rule))?;
    let seeds = table.get("seed", |field| values(field, "[1, 2, 3]", |seed| seed.whole(SEED)))?;
    Ok(Matrix { rules: rules.unwrap_or_default(), seeds: seeds.unwrap_or_default() })
}

fn values<T: PartialEq>(field: Field, example: &str, read: impl Fn(Field) -> Read<T>) -> Read<Vec<T>> {
    let mut values = Vec::new();
    for item in field.list(VARIANTS, example)? {
        let value = read(item)?;
        if values.contains(&value) {
            return Err(item.error("lists this twice").help("remove one of them"));
        }
        values.push(value);
    }
    if values.is_empty() {
        return Err(field.error("is empty, so nothing would run").help(format!("write something like {example}")));
    }
    Ok(values)
}
