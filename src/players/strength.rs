//! What follows the `@` in a player's name: a search, or a level.

use super::player::Budget;
use crate::error::{Result, quote, refuse};
use crate::notation::{read_count, read_duration, tidy};

const MOST_THREADS: usize = 256;
const MOST_NODES: u64 = 2_000_000_000;

/// From the weakest: each level's name, its search, and the share of its moves that are random.
const LEVELS: [(&str, Option<Budget>, f64); 5] = [
    ("beginner", None, 0.5),
    ("casual", None, 0.15),
    ("club", None, 0.0),
    ("expert", Some(Budget::Nodes(5_000)), 0.0),
    ("full", Some(Budget::Nodes(500_000)), 0.0),
];

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Strength {
    pub budget: Option<Budget>,
    /// An index into [`LEVELS`].
    pub level: Option<usize>,
    /// The threads that search, besides the first.
    pub helpers: usize,
}

impl Strength {
    /// The share of its moves that are random.
    pub(crate) fn epsilon(self) -> f64 {
        self.level.map_or(0.0, |level| LEVELS[level].2)
    }

    /// A search or a level, with `threads=N` before or after it. Alone, that searches as the top level does.
    pub(crate) fn read(text: &str) -> Result<Self> {
        let text = tidy(text)?.to_lowercase();
        let Some((before, after)) = text.split_once("threads") else {
            return Self::read_search(&text);
        };
        let (count, after) = after.split_once([',', '@']).unwrap_or((after, ""));
        let Some(Ok(threads @ 1..=MOST_THREADS)) =
            count.trim().strip_prefix('=').map(|it| it.trim().parse())
        else {
            refuse!("`threads` must be from 1 to {MOST_THREADS}, as in @time=1s,threads=4");
        };
        let strength = match [before, after].map(|part| part.trim_matches([',', '@', ' '])) {
            ["", ""] => Self { budget: LEVELS[LEVELS.len() - 1].1, ..Self::default() },
            [search, ""] | ["", search] => Self::read_search(search)?,
            _ => refuse!("{} sets two searches; keep one", quote(&text)),
        };
        if strength.budget.is_none() {
            refuse!("this level does not search, so it has no use for `threads`");
        }
        Ok(Self { helpers: threads - 1, ..strength })
    }

    fn read_search(text: &str) -> Result<Self> {
        let (key, value) = text
            .trim_start_matches('@')
            .split_once('=')
            .map_or((text, ""), |(key, value)| (key.trim(), value.trim()));
        let count = |most: u64| match read_count(value)? {
            count if (1..=most).contains(&count) => Ok(count),
            count => refuse!("`{key}` must be from 1 to {most}, not {count}"),
        };
        let budget = match key {
            "depth" => Budget::Depth(count(Budget::DEEPEST.into())? as u32),
            "nodes" => Budget::Nodes(count(MOST_NODES)?),
            "time" => Budget::Time(read_duration(value)?),
            "level" => {
                let is_named =
                    |&level: &usize| LEVELS[level].0 == value || (level + 1).to_string() == value;
                let Some(level) = (0..LEVELS.len()).find(is_named) else {
                    let names = LEVELS.map(|level| level.0).join(", ");
                    refuse!("a level is 1 to {}, or one of {names}", LEVELS.len());
                };
                return Ok(Self { budget: LEVELS[level].1, level: Some(level), helpers: 0 });
            }
            _ => refuse!(
                "{} is not a search; write @depth=6, @nodes=20000, @time=100ms or @level=3",
                quote(text)
            ),
        };
        Ok(Self { budget: Some(budget), ..Self::default() })
    }
}
