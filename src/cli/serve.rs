use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::context::Context;
use crate::api::{Settings, limits};
use crate::error::{Error, Result};
use crate::job::Progress;
use crate::serve::{AllowedHost, Server};

/// Serve the web page: play, watch it learn, and see what it thinks
#[derive(Args)]
#[command(after_help = "Here the solver's --time-limit is 5s unless you give one.

Examples:
  afterstate serve
  afterstate serve --port 9000 --runs class/runs --game connect4
  afterstate serve --allow-host hub.example.org")]
pub(super) struct Serve {
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8333)]
    port: u16,
    /// The address to listen on; any but loopback opens the page to other machines
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: String,
    /// A proxy's name to accept, with its port if the browser shows one; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<AllowedHost>,
    /// The folder of the runs that the page lists and makes
    #[arg(long, value_name = "DIR", default_value = "runs")]
    runs: PathBuf,
}

impl Serve {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let common = &context.common;
        let game = context.open(None)?;
        let first_view = match common.game {
            Some(_) if !game.is_own() => format!("#/play?game={}", game.game()),
            _ => String::new(),
        };
        let server = Server::bind(&self.host, self.port, self.allow_host)?;
        if server.is_public() {
            let message = format!(
                "listening on {}, with no password: whoever can reach it can train on this machine \
                 and download its runs",
                self.host
            );
            context.terminal.observer()(&Progress { share: None, message, is_warning: true });
        }

        context.signals.save_first();
        let address = server.address() + &first_view;
        context.terminal.answer(&json!({ "address": address }), || {
            format!("Open {address} in your browser. Ctrl-C stops the server.")
        })?;
        let settings = Settings {
            game,
            runs: self.runs,
            seed: common.seed.unwrap_or(0),
            solver_time: common.time_limit.unwrap_or(limits::SOLVER_TIME),
        };
        let threads = common.threads.map(|threads| threads as usize);
        let saved = server.run(settings, threads, &context.signals.stop)?;
        Err(match saved.is_empty() {
            true => Error::interrupted(),
            false => Error::interrupted().and(format!(
                "saved {}; resume from the page, or with `afterstate train --resume`",
                saved.join(" and ")
            )),
        })
    }
}
