//! The files of web/, built into the binary.

use super::messages::{Response, typed};

macro_rules! files {
    ($($kind:literal: $($path:literal)+,)+) => {
        [$($((concat!("/", $path), $kind, include_str!(concat!("../../web/", $path))),)+)+]
    };
}

pub(super) fn file(path: &str) -> Option<Response> {
    let files = files! {
        "text/html; charset=utf-8": "index.html",
        "image/svg+xml": "icon.svg",
        "text/css; charset=utf-8":
            "css/base.css" "css/board.css" "css/chart.css" "css/controls.css" "css/views.css",
        "text/javascript; charset=utf-8":
            "js/address.js" "js/api.js" "js/board.js" "js/chart.js" "js/controls.js" "js/curves.js"
            "js/dom.js" "js/files.js" "js/follow.js" "js/main.js" "js/memory.js" "js/move-buttons.js"
            "js/move-list.js" "js/notice.js" "js/overlay.js" "js/pickers.js" "js/refusal.js"
            "js/stepper.js" "js/transport.js"
            "js/text/en.js" "js/text/index.js" "js/text/zh.js" "js/text/zh-engine.js"
            "js/views/editor.js" "js/views/grade.js" "js/views/learn.js" "js/views/match.js"
            "js/views/order.js" "js/views/play.js" "js/views/replay.js" "js/views/review.js"
            "js/views/rewind.js" "js/views/runs.js" "js/views/think.js",
    };
    let (_, kind, text) =
        files.into_iter().find(|it| it.0.trim_end_matches("index.html") == path)?;
    Some(typed(200, kind, text))
}
