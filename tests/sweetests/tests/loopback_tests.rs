//! No packet leaves loopback, even where there is a default route for it to take.
//!
//! The test runs itself again in a network namespace of its own, whose default route is a veth
//! pair that leads nowhere. That takes Linux, `unshare` and `ip`.

use std::net::UdpSocket;
use std::process::Command;

use dance_test::prelude::*;

const INSIDE: &str = "DANCE_INSIDE_NAMESPACE";
const GATEWAY: &str = "10.77.0.1";

/// IPv6 is off so that the kernel's own announcements do not count. The gateway's address is
/// fixed so that packets to it go out at once, with no ARP first.
const SET_UP: &str = r#"set -e
[ ! -d /proc/sys/net/ipv6 ] || echo 1 > /proc/sys/net/ipv6/conf/default/disable_ipv6
ip link set lo up
ip link add way-out type veth peer name nowhere
ip address add 10.77.0.2/24 dev way-out
ip link set nowhere up
ip link set way-out up
ip neighbour add 10.77.0.1 lladdr 02:00:00:00:00:01 dev way-out
ip route add default via 10.77.0.1
exec "$@""#;

fn packets_sent() -> u64 {
    let counters = std::fs::read_to_string("/proc/self/net/dev").unwrap();
    let line = counters
        .lines()
        .find_map(|line| line.trim().strip_prefix("way-out:"))
        .unwrap();
    line.split_whitespace().nth(9).unwrap().parse().unwrap()
}

#[test]
fn a_whole_case_sends_no_packet() {
    if std::env::var_os(INSIDE).is_none() {
        let inner = Command::new("unshare")
            .args(["--map-root-user", "--net", "sh", "-c", SET_UP, "set-up"])
            .arg(std::env::current_exe().unwrap())
            .args(["--exact", "a_whole_case_sends_no_packet"])
            .env(INSIDE, "1")
            .output()
            .unwrap();
        let printed =
            String::from_utf8_lossy(&inner.stdout) + String::from_utf8_lossy(&inner.stderr);
        assert!(
            inner.status.success() && printed.contains("1 passed"),
            "{printed}"
        );
        return;
    }

    let case = Dance::plan("a quiet case", |d| {
        d.stage("Ada").described_by("Person.HolonType");
        d.commit();
        d.expect_saved();
    });
    let bootstrap = Bootstrap::conductor()
        .with_package("schemas/library")
        .with_package("schemas/rules");
    for bootstrap in [bootstrap.clone(), bootstrap.dedicated()] {
        play_dance_test_case(case.clone(), &bootstrap).assert_passed();
    }
    assert_eq!(packets_sent(), 0);

    UdpSocket::bind("0.0.0.0:0")
        .unwrap()
        .send_to(b"control", (GATEWAY, 9))
        .unwrap();
    assert_eq!(
        packets_sent(),
        1,
        "the counter must see a packet that does leave"
    );
}
