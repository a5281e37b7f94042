//! The websockets of a served agent.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use sweet_stage::{Endpoint, Origins};

use crate::support::{pair, welcomed};

fn admits(port: u16, origin: &str) -> bool {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let handshake = format!(
        "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
         Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\
         Origin: {origin}\r\n\r\n"
    );
    stream.write_all(handshake.as_bytes()).unwrap();
    let mut status = String::new();
    BufReader::new(stream).read_line(&mut status).unwrap();
    status.starts_with("HTTP/1.1 101")
}

#[test]
fn pages_are_admitted_only_when_asked_for_and_the_ports_close_with_the_lease() {
    const PAGE: &str = "http://localhost:5173";
    let lease = welcomed(pair()).lease().unwrap();
    let bob = lease.agent("bob").unwrap();
    let mut ports = Vec::new();
    for (origins, expected) in [
        (Origins::NoBrowser, [true, false, false]),
        (Origins::Only(vec![PAGE.into()]), [true, true, false]),
        (Origins::Any, [true, true, true]),
    ] {
        let endpoint = bob.serve(origins).unwrap();
        for port in [endpoint.admin_port, endpoint.app_port] {
            let admitted = [Endpoint::ORIGIN, PAGE, "null"].map(|origin| admits(port, origin));
            assert_eq!(admitted, expected);
            ports.push(port);
        }
        let conductor = bob.conductor().unwrap();
        for _ in 0..2 {
            let app = conductor.authenticate_app_token(endpoint.token.clone(), None);
            assert_eq!(app.unwrap(), endpoint.app_id);
        }
    }

    lease.discard();

    for port in ports {
        assert!(TcpStream::connect(("127.0.0.1", port)).is_err());
    }
}
