//! The door from JavaScript. `web/engine/engine.js` is its other side.
//!
//! Both ways, a message is JSON and then any bytes. JavaScript writes one into [`inbox`], and calls
//! [`deliver`]. It hears of changed files, and at last of the answer, through `send`.

#![cfg(target_family = "wasm")]

mod bot;
mod page;

use std::cell::RefCell;
use std::path::PathBuf;

use afterstate::internal::browser;
use serde::Deserialize;
use serde_json::{Value, json};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// The milliseconds since 1970.
    safe fn now() -> f64;
    safe fn send(json: *const u8, json_length: usize, bytes: *const u8, bytes_length: usize);
}

thread_local! {
    static INBOX: RefCell<Vec<u8>> = RefCell::default();
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Message {
    /// Every file's path, and the time of its last change.
    Mount(Vec<(PathBuf, f64)>),
    /// The bytes are this file's.
    Load(PathBuf),
    Request(page::Request),
    Train(String),
    Hire(bot::Order),
    Ask(bot::Question),
}

/// Room for a message of this many bytes.
#[unsafe(no_mangle)]
extern "C" fn inbox(length: usize) -> *mut u8 {
    INBOX.set(vec![0; length]);
    INBOX.with_borrow_mut(|inbox| inbox.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn deliver(json_length: usize) {
    browser::set_clock(|| now());
    let mut json = INBOX.take();
    let bytes = json.split_off(json_length);
    let plain = |answer: Value| (answer, Vec::new());
    let (mut answer, bytes) = match serde_json::from_slice(&json) {
        Err(cause) => plain(json!({ "error": cause.to_string() })),
        Ok(Message::Mount(files)) => return browser::mount(files),
        Ok(Message::Load(path)) => return browser::load(&path, bytes),
        Ok(Message::Request(request)) => page::answer(request, &bytes),
        Ok(Message::Train(run)) => plain(page::train(&run, send_changes)),
        Ok(Message::Hire(order)) => plain(bot::reply(bot::hire(order, &bytes))),
        Ok(Message::Ask(question)) => plain(bot::reply(bot::ask(question))),
    };
    match browser::take_wanted() {
        wanted if wanted.is_empty() => send_changes(),
        wanted => answer = json!({ "wanted": wanted }),
    }
    tell(&answer, &bytes);
}

/// Changes that belong together are followed by a `commit`.
fn send_changes() {
    let mut any = false;
    browser::take_changes(|path, kept, bytes| {
        any = true;
        tell(
            &json!({ "changed": path, "kept": kept, "gone": bytes.is_none() }),
            bytes.unwrap_or_default(),
        );
    });
    if any {
        tell(&json!({ "commit": true }), &[]);
    }
}

fn tell(message: &Value, bytes: &[u8]) {
    let json = message.to_string();
    send(json.as_ptr(), json.len(), bytes.as_ptr(), bytes.len());
}
