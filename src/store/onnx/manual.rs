//! What a program must know, besides the graph, to play with an exported network.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, refuse};
use crate::model::{Encoder, Encoding, Model};
use crate::net::{Frozen, Network, Output, Shape};

const VERSION: u32 = 1;

/// How the graph's input is made. The file holds it as JSON.
#[derive(Serialize, Deserialize)]
pub(crate) struct Manual {
    version: u32,
    game: String,
    pub encoding: Encoding,
    pub canonical: bool,
    inputs: usize,
}

/// One way in which the move selector values an afterstate.
#[derive(Serialize)]
pub(crate) struct Rule {
    name: &'static str,
    pub text: &'static str,
}

impl Model {
    pub(crate) fn manual(&self) -> Manual {
        let Encoder { encoding, canonical } = self.encoder;
        let (game, inputs) = (self.game.clone(), self.layers()[0]);
        Manual { version: VERSION, game, encoding, canonical, inputs }
    }

    /// A model that has learnt nothing, and encodes boards as the one with this manual does.
    pub(crate) fn from_manual(json: &str) -> Result<Self> {
        let damaged = |cause| {
            Error::new(format!("the ONNX file's description is damaged ({cause}); export it again"))
        };
        let manual: serde_json::Value = serde_json::from_slice(json.as_bytes()).map_err(damaged)?;
        if manual["version"] != VERSION {
            refuse!(
                "the ONNX file's description has version {}, and this release reads {VERSION}; update afterstate",
                manual["version"]
            );
        }
        let Manual { game, encoding, canonical, inputs, .. } =
            serde_json::from_value(manual).map_err(damaged)?;
        let shape = Shape::new(encoding.input(), inputs, &[1], Output::Linear)?;
        let frozen = Frozen::new(Network::from_layers(shape, &[]));
        Ok(Self { game, encoder: Encoder { encoding, canonical }, frozen })
    }

    /// The move selector's rules in this model's game. The first that applies counts.
    pub(crate) fn selector_rules(&self) -> Vec<Rule> {
        let rule = |name, text| Rule { name, text };
        if self.game == "tictactoe" {
            return vec![rule("network", "The network's score, even if the game is over.")];
        }
        let mut rules = vec![
            rule("finished", "If the game is over: above any score for a win, and 0 for a draw."),
            rule("win_in_one", "If the other side can win at once: below any score."),
        ];
        if self.game == "checkers" {
            rules.push(rule(
                "forced_capture",
                "If the other side must capture: minus the value of its best capture, by these same rules.",
            ));
        }
        rules.push(rule("network", "Otherwise: the network's score, kept within -1 to 1."));
        rules
    }

    /// The whole move selector, for people.
    pub(crate) fn selector_text(&self) -> String {
        let rules = self.selector_rules();
        let steps = String::from_iter(rules.iter().map(|rule| format!("\n  - {}", rule.text)));
        let caution = match rules.len() {
            1 => "",
            _ => {
                "\nA sooner win and a later loss are better. The network never learnt the boards that the\n\
                 rules decide, so its highest score alone plays badly."
            }
        };
        format!(
            "To play, take the move whose afterstate has the highest value, the first on a tie. The value is:{steps}{caution}"
        )
    }
}
