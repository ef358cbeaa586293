//! `sissa serve`. The page itself is tested in a browser, in `crates/explorer/e2e`.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::{Tables, command};

impl Tables {
    fn serve(&self, options: &[&str]) -> Server {
        let mut serve = command(&["serve", "--port", "0", "--tables", self.path()]);
        let piped = serve
            .args(options)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let (mut child, mut line) = (piped.spawn().unwrap(), String::new());
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut line)
            .unwrap();
        let port = line
            .trim_end()
            .trim_end_matches('/')
            .rsplit(':')
            .next()
            .unwrap();
        let host = format!("127.0.0.1:{port}");
        Server {
            child,
            host,
            greeting: line,
        }
    }
}

struct Server {
    child: Child,
    host: String,
    greeting: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[derive(Debug)]
struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    /// `headers` are whole lines. Unless they name a host, it is the server's own.
    fn send(&self, request: &str, headers: &str, body: &str) -> Reply {
        let host = format!("Host: {}\r\n", self.host);
        let host = if headers.contains("Host:") { "" } else { &host };
        let length = body.len();
        let text = format!(
            "{request} HTTP/1.1\r\n{host}{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.write_all(text.as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Reply {
            status: head[9..12].parse().unwrap(),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path}"), "", "")
    }

    fn solve(&self, goal: Value) -> Reply {
        self.send(
            "POST /api/solve",
            "Content-Type: application/json\r\n",
            &goal.to_string(),
        )
    }

    fn await_solver(&self) -> Value {
        loop {
            let status = self.get("/api/solve").json();
            if status["state"] != "running" {
                return status;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Reply {
    fn header(&self, name: &str) -> Option<&str> {
        let mut lines = self.head.lines();
        lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    #[track_caller]
    fn json(self) -> Value {
        assert!(matches!(self.status, 200 | 202), "{self:?}");
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    fn refused(self, status: u16, words: &str) {
        let body: Value = serde_json::from_str(&self.body).unwrap();
        let has_words = body["error"]
            .as_str()
            .is_some_and(|cause| cause.contains(words));
        assert!(self.status == status && has_words, "{self:?}");
    }
}

#[test]
fn the_api_probes_as_the_command_does() {
    let tables = Tables::solved(&["--board 4x4 --pieces 3 --metric dtm,dtz"]);
    let server = tables.serve(&[]);
    assert!(server.greeting.contains("http://127.0.0.1:"));
    for fen in [
        "3R/2k1/4/K3_w",
        "1k2/4/4/1P1K_b",
        "k2R/4/K3/4_b",
        "k4/5/5/5/3RK_w",
    ] {
        let printed = tables.run(&format!("probe {fen} --json")).stdout;
        assert_eq!(server.get(&format!("/api/probe?fen={fen}")).body, printed);
    }
    assert_eq!(
        server.get("/api/probe?fen=3R%2F2k1/4/K3+w%20-").json()["dtm"],
        13
    );
    let missing = server.get("/api/probe?fen=k4/5/5/5/3RK_w").json();
    assert_eq!(missing["category"], "unknown");
    let command = missing["solve_command"].as_str().unwrap();
    assert!(command.starts_with("sissa solve --board 5x5 --material KRvK"));
}

#[test]
fn the_api_solves_and_probes_under_the_50_move_rule() {
    let tables = Tables::empty();
    let server = tables.serve(&[]);
    server.solve(json!({ "board": "4x4", "material": "KRvK", "fifty_move": true }));
    assert_eq!(server.await_solver()["state"], "done");
    let get = |path: &str, clock: u32| {
        server.get(&format!(
            "/api/{path}?fen=3R/2k1/4/K3_w_-_-_{clock}_99&fifty_move=1&best=1"
        ))
    };
    assert_eq!(get("probe", 87).json()["category"], "win");
    assert_eq!(
        get("analysis", 88).json()["moves"][0]["outcome"],
        "cursed-win"
    );
    assert_eq!(get("line", 95).json()["steps"].as_array().unwrap().len(), 5);
    assert_eq!(
        server.get("/api/probe?fen=3R/2k1/4/K3_w").json()["category"],
        "unknown"
    );
    (server.get("/api/probe?fen=3R/2k1/4/K3_w&fifty_move=1&metric=dtm")).refused(400, "not in DTM");
}

#[test]
fn bad_input_gets_its_cause() {
    let tables = Tables::empty();
    let server = tables.serve(&[]);
    let endless = "Kb1_Kc4_Ka1_Kd4_".repeat(501);
    for (query, cause) in [
        ("probe", "fen: it is missing"),
        ("probe?fen=%FF%00/4_w", "not a man"),
        ("probe?fen=kK2/4/4/4_w", "next to each other"),
        ("probe?fen=a&fen=b", "twice"),
        ("probe?fen=3k/4/4/K3_w&metric=far", "not a metric"),
        ("probe?fen=3k/4/4/K3_w&variant=gardner", "5x5"),
        ("line?fen=3k/4/4/K3_w&moves=Kb1_Kb4", "ply 2"),
        (
            &format!("line?fen=3k/4/4/K3_w&moves={endless}"),
            "2000 plies",
        ),
        ("setup?fen=4/4_w&transform=melt", "mirror, swap, mend"),
        ("prove?fen=3k/4/4/K3_w", "8x8"),
        ("attempt?fen=3k/4/4/K3_w&move=Kb1", "no forced mate"),
        ("board?board=../4x4", "board"),
        ("endgame?board=4x4&material=../KQvK", "material"),
        ("endgame?board=2x2&material=KQQQvK", "does not fit"),
        ("longest?material=KQRvKRB", "sissa mine longest"),
        ("endgames?board=4x4&limit=1e9", "from 1 to 500"),
    ] {
        server.get(&format!("/api/{query}")).refused(400, cause);
    }
    server
        .get("/api/endgame?board=4x4&material=KQvK")
        .refused(404, "sissa solve");
    for path in [
        "/static/../Cargo.toml",
        "/static/%2e%2e/package.json",
        "/Cargo.toml",
    ] {
        server.get(path).refused(404, "no page");
    }
    server.send("POST /api/probe", "", "").refused(405, "GET");
}

#[test]
fn every_answer_has_the_guarding_headers_and_its_own() {
    let tables = Tables::empty();
    let server = tables.serve(&[]);
    let script = server.get("/static/js/main.js");
    let known = format!("If-None-Match: {}\r\n", script.header("etag").unwrap());
    let (html, json, js) = ("text/html", "application/json", "text/javascript");
    let browser = "Accept: text/html,*/*\r\n";
    for (request, headers, status, kind, allowed) in [
        ("GET /edit", "", 200, html, None),
        ("HEAD /api/boards", "", 200, json, None),
        ("GET /static/js/main.js", &known, 304, js, None),
        ("GET /static/js/dom.js", &known, 200, js, None),
        ("GET /static/js/../js/dom.js", "", 404, json, None),
        ("GET /nowhere", "", 404, json, None),
        ("GET /nowhere", browser, 404, html, None),
        ("GET /api/nowhere", browser, 404, json, None),
        ("GET /", "Origin: null\r\n", 403, json, None),
        ("POST /", "", 405, json, Some("GET, HEAD")),
        ("PUT /api/nowhere", "", 405, json, Some("GET, HEAD")),
        (
            "PUT /api/solve",
            "",
            405,
            json,
            Some("GET, HEAD, POST, DELETE"),
        ),
    ] {
        let reply = server.send(request, headers, "");
        assert_eq!(
            (reply.status, reply.header("allow")),
            (status, allowed),
            "{request}"
        );
        assert!(reply.header("content-type").unwrap().starts_with(kind));
        assert_eq!(
            reply.body.is_empty(),
            status == 304 || request.starts_with("HEAD")
        );
        assert_eq!(reply.header("cache-control"), Some("no-cache"));
        assert_eq!(reply.header("x-content-type-options"), Some("nosniff"));
        assert_eq!(reply.header("referrer-policy"), Some("strict-origin"));
        let policy = reply.header("content-security-policy").unwrap();
        assert!(policy.contains("frame-ancestors 'none'"));
    }
}

#[test]
fn an_endgame_is_first_in_its_own_search() {
    let tables = Tables::solved(&["--board 4x4 --pieces 4"]);
    let server = tables.serve(&[]);
    for name in ["KPvK", "kpvk", "KvKP"] {
        let found = server
            .get(&format!("/api/endgames?board=4x4&name={name}"))
            .json();
        assert_eq!(found["endgames"][0]["name"], "KPvK", "{name}");
        assert_ne!(found["matches"], "1");
    }
}

#[test]
fn a_partial_line_keeps_the_moves_before_its_fault() {
    let tables = Tables::empty();
    let server = tables.serve(&[]);
    let line = server
        .get("/api/line?fen=3k/4/4/K3_w&moves=Kb1_Kc4_Kb4_Kd4&partial=1")
        .json();
    assert_eq!(line["steps"].as_array().unwrap().len(), 2);
    assert!(line["fault"].as_str().unwrap().contains("ply 3"));
}

#[test]
fn any_rules_are_served() {
    let rules = "3x5-QN-double-step";
    let tables = Tables::empty();
    let file = tables.file("variants.ini");
    let ini = "[narrow:chess]\nmaxFile = 3\nmaxRank = 5\nstartFen = 2k/1p1/3/P2/K2 w - - 0 1\n\
               promotionRank = 5\ndoubleStepRegionBlack = *4\ncastling = false\npromotionPieceTypes = qn\n";
    std::fs::write(&file, ini).unwrap();
    let server = tables.serve(&["--variant-path", file.to_str().unwrap()]);
    let listed = server.get("/api/variants").json();
    assert_eq!(listed["variants"][0]["board"], rules);
    server
        .solve(json!({ "board": "narrow", "pieces": 4 }))
        .json();
    assert_eq!(server.await_solver()["state"], "done");
    let board = &server.get("/api/boards").json()["boards"][0];
    assert_eq!([&board["board"], &board["variant"]], [rules; 2]);
    assert_eq!(board["complete"], true);

    let setup = server
        .get(&format!("/api/setup?fen=2k/3/Pp1/3/K2_w&variant={rules}"))
        .json();
    assert_eq!(
        (&setup["promotions"], &setup["double_step"]),
        (&json!("QN"), &json!(true))
    );
    let line = server
        .get("/api/line?fen=startpos&variant=narrow&moves=a4")
        .json();
    assert_ne!(line["steps"][0]["outcome"], "unknown");
    let passed = server
        .get("/api/setup?fen=2k/Pp1/3/3/K2_b&variant=narrow")
        .json();
    assert_eq!(passed["en_passant"], json!(["a3"]));
    let taken = server
        .get("/api/line?fen=2k/Pp1/3/3/K2_b_-_a3&variant=narrow&moves=bxa3")
        .json();
    assert_eq!(taken["steps"][0]["fen"], "2k/3/p2/3/K2 w - - 0 2");
    let usual =
        server.get("/api/setup?fen=2k/Pp1/3/3/K2_b&variant=narrow&double_step=0&promotions=qrbn");
    assert_eq!(usual.json()["variant"], Value::Null);
    server
        .get("/api/setup?fen=3k/4/4/K3_w&double_step=1")
        .refused(400, "five ranks");
    tables
        .run("serve --variant-path nowhere.ini")
        .fails(2, "nowhere.ini");
}

#[test]
fn the_server_says_beforehand_what_it_would_not_solve() {
    let tables = Tables::empty();
    let server = tables.serve(&[]);
    let small = server
        .get("/api/solvable?board=4x4&material=KQvK&metric=dtz")
        .json();
    assert_eq!(small["obstacle"], Value::Null);
    assert!(small["command"].as_str().unwrap().contains("--metric dtz"));
    let large = server.get("/api/solvable?material=KQRvKRB").json();
    assert!(large["obstacle"].as_str().unwrap().contains("too many"));
    assert_eq!(server.get("/api/boards").json()["boards"], json!([]));
}

#[test]
fn a_search_agrees_with_the_table_and_plays_its_win_out() {
    let (solved, empty) = (
        Tables::solved(&["--board 4x4 --material KRvK"]),
        Tables::empty(),
    );
    let (table, search) = (solved.serve(&[]), empty.serve(&[]));
    let outcomes = |answer: Value| {
        let pair = |mv: &Value| (mv["uci"].to_string(), mv["outcome"].to_string());
        let moves = answer["moves"].as_array().unwrap().iter().map(pair);
        (answer["winner"].clone(), moves.collect::<BTreeSet<_>>())
    };
    for fen in ["3R/2k1/4/K3_w", "4/2k1/4/K2R_b", "4/2k1/3R/K3_b"] {
        let decided = search.get(&format!("/api/decide?fen={fen}&seconds=20"));
        let probed = table.get(&format!("/api/analysis?fen={fen}"));
        assert_eq!(outcomes(decided.json()), outcomes(probed.json()), "{fen}");
    }
    let (mut fen, mut seen) = ("3R/2k1/4/K3_w".to_owned(), BTreeSet::new());
    for server in [&search, &table].into_iter().cycle() {
        let reply = server.get(&format!("/api/reply?fen={fen}&seconds=20"));
        if reply.status == 400 {
            break;
        }
        let step = reply.json();
        let fields: Vec<&str> = step["fen"].as_str().unwrap().split(' ').collect();
        fen = fields[..2].join("_");
        assert!(
            fields[1] == "w" || seen.insert(fen.clone()),
            "{fen} came twice"
        );
    }
    let end = table.get(&format!("/api/analysis?fen={fen}")).json();
    assert_eq!(end["result"], "Black is checkmated");
    search
        .get("/api/decide?fen=startpos&seconds=21")
        .refused(400, "from 1 to 20");
}

#[test]
fn other_sites_are_refused() {
    let tables = Tables::empty();
    let server = tables.serve(&[]);
    for (header, cause) in [
        ("Host: other.test", "not a name of this server"),
        ("Origin: http://other.test", "Origin"),
        ("Origin: http://127.0.0.1:1", "Origin"),
        ("Origin: null", "Origin"),
        ("Sec-Fetch-Site: cross-site", "other sites"),
    ] {
        for request in ["GET /", "GET /api/boards", "POST /api/solve"] {
            server
                .send(request, &format!("{header}\r\n"), "")
                .refused(403, cause);
        }
    }
    let own = format!("Origin: http://{}\r\n", server.host);
    let link = "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document\r\n";
    for headers in [&own, link, "Host: localhost\r\n"] {
        assert_eq!(server.send("GET /", headers, "").status, 200);
    }
}

#[test]
fn solving_is_a_small_post() {
    let tables = Tables::empty();
    let server = tables.serve(&[]);
    for (goal, cause) in [
        (json!({ "board": "8x8", "pieces": 5 }), "too many"),
        (json!({ "board": "4x4", "pieces": u32::MAX }), "too many"),
        (
            json!({ "board": "8x8", "material": "KPPPPvKPPPP" }),
            "too many",
        ),
        (json!({ "board": "4x4" }), "pieces or material"),
        (
            json!({ "board": "4x4", "pieces": 3, "tables": "elsewhere" }),
            "unknown field",
        ),
    ] {
        server.solve(goal).refused(400, cause);
    }
    server
        .solve(json!({ "board": " ".repeat(5000) }))
        .refused(413, "4096");
    server
        .send("POST /api/solve", "Content-Type: text/plain\r\n", "{}")
        .refused(415, "application/json");
    assert_eq!(
        server.get("/api/solve?board=4x4&pieces=3").json()["state"],
        "idle"
    );
    assert_eq!(server.get("/api/boards").json()["boards"], json!([]));

    server.solve(json!({ "board": "4x4", "pieces": 6 })).json();
    server
        .solve(json!({ "board": "3x3", "pieces": 3 }))
        .refused(409, "4x4 to 6 pieces");
    server.send("DELETE /api/solve", "", "").json();
    assert_eq!(server.await_solver()["state"], "cancelled");

    server
        .solve(json!({ "board": "3x4", "pieces": 3, "metrics": ["DTM"] }))
        .json();
    assert_eq!(server.await_solver()["state"], "done");
    let board = server.get("/api/board?board=3x4").json();
    assert_eq!(board["totals"][1]["positions"], "1746");
    assert_eq!(
        (&board["longest"]["plies"], &board["complete"]),
        (&json!(15), &json!(true))
    );
}

#[test]
fn solving_is_off_on_an_open_server() {
    let tables = Tables::empty();
    for options in [["--host", "0.0.0.0"], ["--allow-host", "chess.test"]] {
        let server = tables.serve(&options);
        assert_eq!(server.get("/api/solve").json()["state"], "off");
        server
            .solve(json!({ "board": "3x3", "pieces": 3 }))
            .refused(403, "off");
    }
}

#[test]
fn a_damaged_table_spoils_only_its_own_answers() {
    let tables = Tables::solved(&["--board 3x4 --pieces 3", "--board 4x4 --material KRvK"]);
    std::fs::write(tables.file("3x4/3/KRvK.dtm"), "torn").unwrap();
    let server = tables.serve(&[]);
    server
        .get("/api/probe?fen=k2/3/3/1RK_w")
        .refused(500, "KRvK.dtm");
    let answer = server.get("/api/boards").json();
    assert!(answer["errors"][0].as_str().unwrap().contains("KRvK.dtm"));
    assert_eq!(answer["boards"][0]["longest"]["words"], "mate in 7");
    assert_eq!(answer["boards"][0]["complete"], false);
}

#[test]
fn a_port_in_use_is_reported() {
    let tables = Tables::empty();
    let server = tables.serve(&[]);
    let port = server.host.rsplit(':').next().unwrap();
    tables
        .run(&format!("serve --port {port}"))
        .fails(1, "cannot listen");
}
