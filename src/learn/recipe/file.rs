//! Recipes as TOML: the built-in ones, and files that change a few keys of a base.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use super::keys::Recipe;
use super::yours::Yours;
use crate::error::{Error, Result, quote, refuse};
use crate::learn::settings::Settings;
use crate::model::Encoding;
use crate::notation::{is_fence, plain_signs, read_small_file};
use crate::phrases::suggestion;
use crate::platform::{exists, is_folder};

const FORMAT_VERSION: u64 = 1;
const LARGEST_FILE: u64 = 1 << 20;
const MOST_BASES: usize = 32;
const NAMES: [&str; 3] = ["default", "classic", "quick"];

/// One file's keys and values, each with its place, in the order written.
struct Layer(Vec<(String, String, String)>);

fn is_setting(key: &str) -> bool {
    !["version", "base"].contains(&key) && !Yours::KEYS.contains(&key)
}

/// A key that names a model or a player, as one file gives it.
pub(crate) struct Entry<'a> {
    pub value: &'a str,
    pub place: &'a str,
    /// Where its path begins.
    pub folder: &'a Path,
    /// The same file's `opponent_name`.
    pub opponent_name: Option<&'a str>,
}

impl Layer {
    fn parse(text: &str, source: &str) -> Result<Self> {
        // Valid TOML is taken as it is, since the name of a base may hold any sign.
        let mend = |line| if is_fence(line) { "\n".into() } else { plain_signs(line) + "\n" };
        let text: String = if DeTable::parse(text).is_ok() {
            text.into()
        } else {
            text.lines().map(mend).collect()
        };
        let line_ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
        let place = |at: usize| {
            format!("{source}, line {}", line_ends.partition_point(|&end| end < at) + 1)
        };
        let table = DeTable::parse(&text).map_err(|error| {
            let cause = error.message().trim();
            let message = format!("{cause}; write TOML, such as `encoding = \"planes\"`");
            Error::new(message).at(place(error.span().map_or(0, |span| span.start)))
        })?;
        let mut entries = Vec::from_iter(table.get_ref());
        entries.sort_by_key(|(key, _)| key.span().start);
        let mut layer = Self(Vec::new());
        for (key, value) in entries {
            let (place, key) =
                (place(key.span().start), key.get_ref().to_lowercase().replace('-', "_"));
            if layer.get(&key).is_some() {
                refuse!("{place}: {} is set twice; keep one", quote(&key));
            }
            let Some(value) = as_typed(value.get_ref()) else {
                refuse!("{place}: a recipe has no sections; remove {}", quote(&key))
            };
            if key == "version" && value != FORMAT_VERSION.to_string() {
                refuse!(
                    "{place}: this release reads version {FORMAT_VERSION}, not {}; update afterstate",
                    quote(&value)
                );
            }
            if key == "base" && value.trim().is_empty() {
                refuse!("{place}: `base` is empty; name a file or one of {}", NAMES.join(", "));
            }
            if is_setting(&key) {
                Recipe::blank().set(&key, &value).map_err(|error| error.at(&place))?;
            }
            layer.0.push((key, value, place));
        }
        Ok(layer)
    }

    fn get(&self, wanted: &str) -> Option<&str> {
        self.0.iter().find(|(key, ..)| key == wanted).map(|(_, value, _)| value.as_str())
    }

    fn apply(&self, recipe: &mut Recipe) -> Result<()> {
        // Setting `games` clears `time`, so `time` goes last.
        let (time, rest): (Vec<_>, Vec<_>) = self.0.iter().partition(|(key, ..)| key == "time");
        for (key, value, place) in rest.into_iter().chain(time) {
            if is_setting(key) {
                recipe.set(key, value).map_err(|error| error.at(place))?;
            }
        }
        Ok(())
    }
}

/// A value as `--set` takes it; `None` if it holds a table.
fn as_typed(value: &DeValue) -> Option<String> {
    Some(match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(digits) => i128::from_str_radix(digits.as_str(), digits.radix())
            .map_or_else(|_| digits.to_string(), |number| number.to_string()),
        DeValue::Float(digits) => {
            digits.as_str().parse().map_or_else(|_| digits.to_string(), |x: f64| x.to_string())
        }
        DeValue::Boolean(truth) => truth.to_string(),
        DeValue::Datetime(moment) => moment.to_string(),
        DeValue::Array(items) => {
            let items: Option<Vec<_>> = items.iter().map(|it| as_typed(it.get_ref())).collect();
            format!("[{}]", items?.join(", "))
        }
        DeValue::Table(_) => return None,
    })
}

/// A chain of files, the one that was named first, and the built-in recipe under them.
pub(crate) struct Source {
    /// Each with its file's folder.
    layers: Vec<(Layer, PathBuf)>,
    base: String,
}

impl Source {
    /// A built-in recipe, a recipe file, or a run folder.
    pub(crate) fn open(name: &str) -> Result<Self> {
        Self { layers: Vec::new(), base: name.into() }.follow(Path::new(""))
    }

    /// The paths in the text begin at `folder`.
    pub(crate) fn from_text(text: &str, source: &str, folder: &Path) -> Result<Self> {
        let layer = Layer::parse(text, source)?;
        let base = layer.get("base").unwrap_or("default").into();
        Self { base, layers: vec![(layer, folder.into())] }.follow(folder)
    }

    fn follow(mut self, folder: &Path) -> Result<Self> {
        let typed = plain_signs(&self.base);
        if let Some(name) = NAMES.iter().find(|name| name.eq_ignore_ascii_case(typed.trim())) {
            return Ok(Self { base: name.to_string(), ..self });
        }
        let mut path = folder.join(&self.base);
        if !exists(&path) {
            let (name, hint) = (quote(&path.to_string_lossy()), suggestion(&self.base, NAMES));
            refuse!("{name} is neither a file nor one of the recipes {}{hint}", NAMES.join(", "));
        }
        if is_folder(&path) {
            path.push("recipe.toml");
        }
        if self.layers.len() == MOST_BASES {
            let path = path.display();
            refuse!("{path}: there are over {MOST_BASES} bases; does a recipe name itself?");
        }
        let layer = Layer::parse(&read_small_file(&path, LARGEST_FILE)?, &path.to_string_lossy())?;
        if layer.0.is_empty() {
            let path = path.display();
            refuse!("{path}: the file has no settings; write some, such as `base = \"default\"`");
        }
        self.base = layer.get("base").unwrap_or("default").into();
        let folder = path.parent().unwrap_or(folder);
        self.layers.push((layer, folder.into()));
        self.follow(folder)
    }

    /// The game that the files name, if they do.
    pub(crate) fn game(&self) -> Option<&str> {
        self.layers.iter().find_map(|(layer, _)| layer.get("game"))
    }

    /// A key, such as `from`, from the first file that has it, unless it is empty there.
    pub(crate) fn entry(&self, wanted: &str) -> Option<Entry<'_>> {
        let found = self.layers.iter().find_map(|(layer, folder)| {
            let (_, value, place) = layer.0.iter().find(|(key, ..)| key == wanted)?;
            Some(Entry { value, place, folder, opponent_name: layer.get("opponent_name") })
        });
        found.filter(|entry| !entry.value.trim().is_empty())
    }

    /// Refuses a run that trained a user's evaluator, and so has no model and no checkpoint.
    pub(crate) fn require_network(&self, run: &Path) -> Result<()> {
        let Some(Entry { value, .. }) = self.entry("evaluator") else { return Ok(()) };
        refuse!(
            "{} trained an evaluator of your own ({}) and holds no copy of it, so it cannot be loaded \
             or resumed; play the `model` of the run that `train` gave you, or give `train` that object \
             again to train it further",
            run.display(),
            quote(value)
        )
    }

    /// The recipe for a game. `default` is that game's default recipe, as texts that apply in turn.
    /// What `yours` implies replaces the built-in recipe's settings, but not a file's.
    pub(crate) fn resolve(&self, game: &str, default: &[String], yours: Yours) -> Result<Recipe> {
        let mut recipe = Recipe::blank();
        let mut add = |text: &str| Layer::parse(text, "a built-in recipe")?.apply(&mut recipe);
        add(include_str!("../../../recipes/classic.toml"))?;
        if self.base != "classic" {
            default.iter().try_for_each(|text| add(text))?;
        }
        match self.base.as_str() {
            "quick" if game == "tictactoe" => add(include_str!("../../../recipes/quick.toml"))?,
            "quick" => {
                recipe.games = recipe.games.div_ceil(20);
                recipe.time = recipe.time.map(|time| time / 20);
            }
            _ => {}
        }
        // A user's evaluator is written for rows of one length.
        if yours.evaluator.is_some() && recipe.encoding == Encoding::Patterns {
            recipe.encoding = Encoding::Features;
        }
        for (key, value) in yours.implied(recipe.symmetry) {
            recipe.set(key, &value)?;
        }
        recipe.learning_rate = yours.learning_rate().unwrap_or(recipe.learning_rate);
        self.layers.iter().rev().try_for_each(|(layer, _)| layer.apply(&mut recipe))?;
        Ok(Recipe { game: game.into(), yours, ..recipe })
    }
}

/// The text of `recipe.toml`: every setting, under a comment on its meaning.
impl Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# The version of this file's format.\nversion = {FORMAT_VERSION}")?;
        // The default recipes change from release to release, and the classic one never does.
        writeln!(f, "\n# The recipe that gives any setting that is missing here.")?;
        writeln!(f, "base = \"classic\"")?;
        for (key, value, meaning) in [self.settings(), self.yours.written()].concat() {
            writeln!(f, "\n#{}\n{key} = {value}", meaning.join("\n#"))?;
        }
        Ok(())
    }
}
