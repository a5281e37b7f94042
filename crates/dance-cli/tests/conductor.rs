//! `dance serve` and the conductor lane.

mod support;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::Command;
use std::time::Duration;

use serde_json::Value;
use support::{CASES, Desk, Running, SCHEMA};

const PAGE: &str = "http://localhost:5173";

struct Server {
    running: Running,
    desk: Desk,
}

impl Server {
    fn start(desk: Desk, args: &[&str]) -> Self {
        std::fs::create_dir(desk.path("temp")).unwrap();
        let mut command = desk.command(&["serve"]);
        let running = Running::start(command.args(args).env("TMPDIR", desk.path("temp")));
        Self { running, desk }
    }

    fn ready(&self) -> Value {
        let ready: Value = serde_json::from_str(&self.running.line().unwrap()).unwrap();
        assert_eq!(ready["format"], 1);
        assert!(self.has_data());
        ready
    }

    fn has_data(&self) -> bool {
        self.desk.path("temp").read_dir().unwrap().next().is_some()
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.running.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }

    fn close_stdin(&mut self) {
        drop(self.running.child.stdin.take());
    }

    #[track_caller]
    fn assert_leaves_nothing(mut self) {
        assert_eq!(self.running.line(), None);
        assert_eq!(self.running.child.wait().unwrap().code(), Some(0));
        assert!(!self.has_data());
    }
}

/// Whether one of the server's ports completes a websocket handshake from `origin`.
fn admits(port: &Value, origin: &str) -> bool {
    let mut stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    let request = format!(
        "GET / HTTP/1.1\r\nHost: localhost\r\nOrigin: {origin}\r\nConnection: Upgrade\r\n\
         Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
         Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    );
    stream.write_all(request.as_bytes()).unwrap();
    let mut status = String::new();
    BufReader::new(stream).read_line(&mut status).unwrap();
    status.starts_with("HTTP/1.1 101")
}

#[test]
fn programs_may_connect_and_pages_may_not_until_stdin_closes() {
    let mut server = Server::start(Desk::with_package(), &["x"]);
    let ready = server.ready();
    let alice = &ready["agents"][0];
    assert_eq!([&alice["name"], &alice["app_id"]], ["alice", "alice"]);
    assert!(!alice["token"].as_array().unwrap().is_empty());
    for port in [&alice["admin_port"], &alice["app_port"]] {
        assert!(admits(port, ready["origin"].as_str().unwrap()));
        assert!(!admits(port, PAGE));
    }
    server.close_stdin();
    server.assert_leaves_nothing();
}

#[test]
fn each_signal_stops_it() {
    for signal in ["INT", "TERM", "HUP"] {
        let args = ["x", "--ignore-stdin", "--allow-origin", PAGE];
        let mut server = Server::start(Desk::with_package(), &args);
        server.close_stdin();
        let port = &server.ready()["agents"][0]["admin_port"];
        assert!(admits(port, PAGE) && !admits(port, "http://localhost:5174"));
        server.signal(signal);
        server.assert_leaves_nothing();
    }
}

#[test]
fn a_stop_during_the_start_leaves_nothing_either() {
    // The template's files are copied in the first milliseconds, and then a conductor starts.
    for millis in (0..12).chain([50, 400]) {
        let mut server = Server::start(Desk::empty(), &[]);
        while !server.has_data() {
            assert_eq!(server.running.child.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_micros(100));
        }
        std::thread::sleep(Duration::from_millis(millis));
        match millis % 3 {
            0 => server.close_stdin(),
            1 => server.signal("TERM"),
            _ => server.signal("INT"),
        }
        // It may have become ready meanwhile.
        server.running.line();
        server.assert_leaves_nothing();
    }
}

#[test]
fn any_happ_is_served_with_a_conductor_for_each_agent() {
    let desk = Desk::empty();
    desk.write("any.happ", holon_cases::space::production_happ().to_bytes());
    let mut server = Server::start(desk, &["--happ", "any.happ", "--agents", "ann, bob"]);
    let ready = server.ready();
    let [ann, bob] = &ready["agents"].as_array().unwrap()[..] else {
        panic!("{ready}");
    };
    assert_eq!([&ann["name"], &bob["name"]], ["ann", "bob"]);
    assert_ne!(ann["agent_key"], bob["agent_key"]);
    assert!(admits(&bob["app_port"], ready["origin"].as_str().unwrap()));
    server.close_stdin();
    server.assert_leaves_nothing();
}

#[test]
fn what_cannot_be_served_is_named() {
    let desk = Desk::with_package();
    let serve = |args: &[&str]| desk.dance(&[&["serve", "--ignore-stdin"], args].concat());
    serve(&["--happ", SCHEMA]).exits(2).complains(SCHEMA);
    serve(&["--agents", "ann,ann"])
        .exits(2)
        .complains("named twice");
    desk.edit(SCHEMA, "\"type\"", "\"tpye\"");
    assert_eq!(serve(&["x"]).exits(1).complains("tpye").stdout, "");
}

#[test]
fn the_conductor_lane_passes_and_fails_the_same_cases() {
    let desk = Desk::with_package();
    let args = ["test", "x", "--lane", "conductor"];
    desk.dance(&args)
        .exits(0)
        .prints("x: 13 holons")
        .prints("(conductor lane");

    let line = desk.edit(CASES, "AuthorOf: [Notes]", "AuthorOf: []");

    let failed = desk
        .dance(&args)
        .exits(1)
        .prints(&format!("--> {CASES}:{line}:"));
    failed.prints("rerun: dance test x --lane conductor --exact");
}
