//! The server's routes and guards, against servers that these tests start on free loopback ports.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

#[path = "serve/access.rs"]
mod access;

struct Server {
    process: Child,
    /// `127.0.0.1:PORT`.
    host: String,
    /// The working directory, which holds the runs folder.
    home: TempDir,
}

fn afterstate(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_afterstate"));
    command.current_dir(home).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// The status, the headers and the body.
fn read_answer(mut stream: TcpStream) -> (u16, String, Vec<u8>) {
    let mut bytes = Vec::new();
    // A server that refuses a body unread may reset the connection after its answer.
    let _ = stream.read_to_end(&mut bytes);
    let gap = bytes.windows(4).position(|four| four == b"\r\n\r\n").unwrap();
    let head = String::from_utf8(bytes[..gap].to_vec()).unwrap();
    (head[9..12].parse().unwrap(), head, bytes[gap + 4..].to_vec())
}

fn read_json(stream: TcpStream) -> (u16, Value) {
    let (status, _, body) = read_answer(stream);
    (status, serde_json::from_slice(&body).unwrap())
}

#[track_caller]
fn assert_refused((status, body): (u16, Value), expected: u16, words: &str) {
    assert!(
        status == expected && body["error"].as_str().unwrap().contains(words),
        "{status} {body}"
    );
}

impl Server {
    fn start(arguments: &[&str]) -> Self {
        let home = tempfile::tempdir().unwrap();
        Self::start_by(afterstate(home.path()), home, arguments)
    }

    fn start_by(mut command: Command, home: TempDir, arguments: &[&str]) -> Self {
        command.args(["serve", "--port", "0", "--json", "--threads", "1"]).args(arguments);
        let (mut process, mut line) = (command.spawn().unwrap(), String::new());
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let printed: Value = serde_json::from_str(&line).unwrap();
        let host = printed["address"].as_str().unwrap().split('/').nth(2).unwrap().into();
        Self { process, host, home }
    }

    fn runs(&self) -> PathBuf {
        self.home.path().join("runs")
    }

    fn send(&self, request: &str, headers: &str, body: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let head = format!("{request} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n");
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        stream
    }

    fn ask(&self, method: &str, route: &str, body: &[u8]) -> TcpStream {
        let headers = format!("Host: {}\r\nContent-Length: {}", self.host, body.len());
        self.send(&format!("{method} /api/v1/{route}"), &headers, body)
    }

    fn get(&self, route: &str) -> (u16, Value) {
        read_json(self.ask("GET", route, b""))
    }

    fn post(&self, route: &str, body: &Value) -> (u16, Value) {
        read_json(self.ask("POST", route, body.to_string().as_bytes()))
    }

    fn status_for(&self, headers: &str) -> u16 {
        read_answer(self.send("GET /api/v1/status", headers, b"")).0
    }

    #[track_caller]
    fn wait_for(&self, route: &str, is_ready: impl Fn(&Value) -> bool) -> Value {
        let began = Instant::now();
        loop {
            let (_, answer) = self.get(route);
            if is_ready(&answer) {
                return answer;
            }
            assert!(began.elapsed() < Duration::from_secs(60), "still {answer}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Starts a tic-tac-toe run, and gives its route.
    fn train(&self, games: u64) -> String {
        let order =
            json!({ "game": "tictactoe", "recipe": "classic", "settings": { "games": games } });
        format!("runs/{}", self.post("runs", &order).1["name"].as_str().unwrap())
    }

    fn finished_run(&self) -> Value {
        self.wait_for(&self.train(100), |run| run["state"] == "finished")
    }

    fn complaints(&mut self) -> String {
        std::io::read_to_string(self.process.stderr.take().unwrap()).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn a_position_is_played_solved_and_arranged() {
    let server = Server::start(&[]);
    let mut asked = json!({ "game": "tictactoe", "position": "XX./OO./... x" });
    let (_, solved) = server.post("solve", &asked);
    let outcomes =
        Vec::from_iter(solved["moves"].as_array().unwrap().iter().map(|m| &m["outcome"]));
    assert_eq!(json!(outcomes), json!(["win", "draw", "loss", "loss", "loss"]));

    asked["player"] = json!({ "name": "perfect" });
    let (_, answer) = server.post("move", &asked);
    assert_eq!((&answer["move"], &answer["board"]["winner"]), (&json!("0,2"), &json!(0)));

    let mut pieces = vec![Value::Null; 64];
    pieces[1] = json!({ "side": 1, "king": true });
    pieces[10] = json!({ "side": 0, "king": false });
    let (_, board) =
        server.post("arrange", &json!({ "game": "checkers", "pieces": pieces, "turn": 1 }));
    assert_eq!(board["position"], "W:WK1:B6");
    assert_eq!(board["moves"], json!([{ "move": "1x10", "path": [1, 19] }]));
}

#[test]
fn a_record_replays_past_a_repetition_that_ends_a_game() {
    let server = Server::start(&[]);
    let moves = ["1-5", "32-28", "5-1", "28-32"].repeat(3);
    let asked = json!({ "game": "checkers", "position": "B:WK32:BK1", "moves": moves });
    assert_refused(server.post("board", &asked), 400, "ply 9: the game is over");
    assert_eq!(server.post("replay", &asked).1["boards"].as_array().unwrap().len(), 13);
}

#[test]
fn bad_input_gets_a_plain_message() {
    let server = Server::start(&[]);
    let board = |asked| server.post("board", &asked);
    assert_refused(board(json!({ "game": "tictactoe", "position": "XO" })), 400, "has 2 cells");
    assert_refused(board(json!({ "game": "chess" })), 400, "not a game");
    assert_refused(board(json!({ "game": "connect4", "move": [] })), 400, "unknown field `move`");
    assert_refused(read_json(server.ask("POST", "board", b"{")), 400, "not the JSON");
    assert_refused(server.get("board"), 404, "not a route");
}

#[test]
fn a_taken_port_gets_a_plain_message() {
    let (taken, home) = (TcpListener::bind("127.0.0.1:0").unwrap(), tempfile::tempdir().unwrap());
    let port = taken.local_addr().unwrap().port().to_string();
    let output = afterstate(home.path()).args(["serve", "--port", &port]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("port {port} is taken")));
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let server = Server::start(&[]);
    let ours = &server.host;
    assert!(ours.starts_with("127.0.0.1:"));
    for host in [ours, "localhost:9000", "[::1]:9000"] {
        assert_eq!(server.status_for(&format!("Host: {host}\r\nOrigin: http://{host}")), 200);
    }
    for host in ["other.example", "localhost.other.example", "192.0.2.1", ""] {
        assert_eq!(server.status_for(&format!("Host: {host}")), 403, "{host}");
    }
    for origin in ["http://other.example", "http://127.0.0.1:1", "null"] {
        assert_eq!(
            server.status_for(&format!("Host: {ours}\r\nOrigin: {origin}")),
            403,
            "{origin}"
        );
    }
    let (status, head, _) = read_answer(server.send("GET /", &format!("Host: {ours}"), b""));
    assert!(
        status == 200 && head.contains("content-security-policy: default-src 'self'"),
        "{head}"
    );
}

#[test]
fn another_address_is_served_with_a_warning() {
    let mut server = Server::start(&["--host", "0.0.0.0"]);
    assert_eq!(server.status_for("Host: 192.0.2.1:8333"), 200);
    assert_eq!(server.status_for("Host: other.example"), 403);
    server.process.kill().unwrap();
    assert!(server.complaints().contains("warning: listening on 0.0.0.0, with no password"));
}

#[test]
fn a_request_names_runs_and_never_paths() {
    let server = Server::start(&[]);
    let name = server.finished_run()["name"].as_str().unwrap().to_owned();
    let outside = server.home.path().join("outside");
    fs::rename(server.runs().join(&name), &outside).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, server.runs().join("link")).unwrap();

    let play = |player| server.post("move", &json!({ "game": "tictactoe", "player": player }));
    for path in ["../outside", outside.to_str().unwrap(), "link", "..", "."] {
        assert_refused(play(json!({ "run": path })), 404, "not a run");
        let encoded: String = path.bytes().map(|byte| format!("%{byte:02X}")).collect();
        assert_refused(server.get(&format!("runs/{encoded}/files/curve.csv")), 404, "not a run");
        assert_refused(
            server.post(&format!("runs/{encoded}/resume"), &json!({})),
            404,
            "not a run",
        );
    }
    assert_refused(play(json!({ "name": "outside" })), 400, "not a player");
    let train = |key: &str, value| server.post("runs", &json!({ "game": "tictactoe", key: value }));
    assert_refused(train("recipe", json!("outside")), 400, "not a recipe");
    assert_refused(train("settings", json!({ "base": "outside" })), 400, "not a setting");
    assert_eq!(server.get("runs").1["runs"], json!([]));

    fs::rename(&outside, server.runs().join(&name)).unwrap();
    assert_eq!(play(json!({ "run": name })).0, 200);
    let download = |file: &str| server.ask("GET", &format!("runs/{name}/files/{file}"), b"");
    let model = fs::read(server.runs().join(&name).join("model.safetensors")).unwrap();
    assert_eq!(read_answer(download("model.safetensors")).2, model);
    assert_refused(read_json(download("..%2Flink%2Frecipe.toml")), 404, "this run offers");
}

#[test]
fn requests_past_a_limit_are_refused() {
    let server = Server::start(&["--time-limit", "20ms"]);
    for (route, limit) in [("board", 64 << 10), ("records", 4 << 20)] {
        let headers = format!("Host: {}\r\nContent-Length: {}", server.host, limit + 1);
        let unsent = server.send(&format!("POST /api/v1/{route}"), &headers, b"");
        assert_refused(read_json(unsent), 413, "past the limit");
    }
    let chunked = format!("Host: {}\r\nTransfer-Encoding: chunked", server.host);
    let body = format!("10001\r\n{}\r\n0\r\n\r\n", " ".repeat(0x10001));
    let unannounced = server.send("POST /api/v1/board", &chunked, body.as_bytes());
    assert_refused(read_json(unannounced), 413, "past the limit");
    let many = "1. 11-15 *\n".repeat(10_001);
    assert_refused(read_json(server.ask("POST", "records", many.as_bytes())), 422, "over 10000");
    let long = json!({ "game": "checkers", "moves": vec!["1-5"; 2001] });
    assert_refused(server.post("replay", &long), 422, "2000 moves");

    let play = |player| server.post("move", &json!({ "game": "connect4:8x7", "player": player }));
    assert_refused(play(json!({ "name": "mcts", "nodes": 1_000_001 })), 422, "1000000 at most");
    assert_refused(play(json!({ "name": "perfect" })), 422, "did not finish in 20ms");
    let (_, unsolved) = server.post("solve", &json!({ "game": "connect4:8x7" }));
    assert_eq!(unsolved["moves"][0], json!({ "move": "1", "outcome": null }));

    let train =
        |settings| server.post("runs", &json!({ "game": "tictactoe", "settings": settings }));
    assert_refused(train(json!({ "games": 10_000_001 })), 422, "10,000,000 games");
    assert_refused(train(json!({ "layers": [1000, 25] })), 422, "1,024 hidden units");
    assert!(!server.runs().exists());
}

#[test]
fn searches_block_nothing_and_end_with_their_tabs() {
    let server = Server::start(&["--time-limit", "10m"]);
    let endless = json!({ "game": "connect4:8x7" });
    let tabs = [(); 8].map(|()| server.ask("POST", "solve", endless.to_string().as_bytes()));
    server.wait_for("status", |status| status["searches"] == 8);

    let quick = json!({ "game": "tictactoe", "player": { "name": "trained" } });
    assert_eq!(server.post("move", &quick).0, 200);
    assert_refused(server.post("solve", &endless), 429, "8 searches");
    drop(tabs);
    server.wait_for("status", |status| status["searches"] == 0);
}

#[test]
fn trainings_are_few_and_stop_and_resume() {
    let server = Server::start(&[]);
    let [first, second] = [(); 2].map(|()| server.train(10_000_000));
    assert_refused(server.post("runs", &json!({ "game": "tictactoe" })), 429, "2 trainings");
    assert_refused(server.post(&format!("{first}/resume"), &json!({})), 400, "training already");
    server.post(&format!("{second}/stop"), &json!({}));

    server.wait_for(&first, |run| run["curve"][1].is_object());
    server.post(&format!("{first}/stop"), &json!({}));
    let stopped = server.wait_for(&first, |run| run["state"] == "stopped");
    server.post(&format!("{first}/resume"), &json!({}));
    let resumed = server.wait_for(&first, |run| run["games"].as_u64() > stopped["games"].as_u64());
    assert_eq!(resumed["curve"][1], stopped["curve"][1]);
    assert_eq!(resumed["moments"][0], 0);
}

#[test]
fn a_run_keeps_its_earlier_networks() {
    let server = Server::start(&[]);
    let run = server.finished_run();
    let points = Vec::from_iter(run["curve"].as_array().unwrap().iter().map(|one| &one["games"]));
    assert_eq!(run["moments"], json!(points));
    let scores = |moment: Value| {
        let player = json!({ "run": run["name"], "moment": moment });
        server.post("analyze", &json!({ "game": "tictactoe", "player": player }))
    };
    assert_eq!(scores(json!(100)), scores(Value::Null));
    assert_ne!(scores(json!(0)).1["moves"], scores(json!(100)).1["moves"]);
}

#[cfg(unix)]
#[test]
fn stopping_the_server_saves_its_trainings() {
    for signal in ["INT", "TERM"] {
        let mut server = Server::start(&[]);
        let route = server.train(10_000_000);
        server.wait_for(&route, |run| run["games"] != 0);
        let kill = format!("kill -{signal} {}", server.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(server.process.wait().unwrap().code(), Some(130));
        assert!(server.complaints().contains(&format!("saved {route}")));

        let folder = server.home.path().join(&route);
        let played =
            fs::read_to_string(folder.join("games.csv")).unwrap().lines().count() as u64 - 1;
        let arena = afterstate::Arena::new("tictactoe").unwrap();
        let too_few = arena.resume(&folder, Some(played - 1)).unwrap_err();
        assert!(too_few.to_string().contains("games already"), "the checkpoint has every game");
        assert_eq!(arena.resume(&folder, Some(played + 1)).unwrap().games, played + 1);
    }
}
