//! `--allow-network`, against a server of the test's own on loopback.

#![cfg(feature = "network")]

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};

use expect_test::expect;

use crate::sandbox::{EMPTY, Ran, Sandbox, importing};

struct Server {
    origin: String,
    /// The paths that were asked for.
    requests: Receiver<String>,
}

impl Server {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let (sender, requests) = mpsc::channel();
        std::thread::spawn(move || {
            let mut unanswered = Vec::new();
            for mut stream in listener.incoming().map(Result::unwrap) {
                let head: Vec<_> =
                    BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
                let path = head[0].split(' ').nth(1).unwrap();
                sender.send(path.to_owned()).unwrap();
                match answer(path) {
                    Some((status, body)) => {
                        let head = format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}", body.len());
                        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
                    }
                    None => unanswered.push(stream),
                }
            }
        });
        Self { origin, requests }
    }

    /// Compiles a template that imports `path`. In what is reported, the server is called `SERVER`.
    fn import(&self, path: &str, flags: &str) -> Ran {
        let sandbox = Sandbox::with(&[("main.yaml", &importing(&format!("{}{path}", self.origin)))]);
        // No proxy from the environment may stand between the command and loopback.
        let output = sandbox.command(&format!("compile main.yaml --format short {flags}")).env_clear().output();
        let ran = Ran::from(output.unwrap());
        Ran { stderr: ran.stderr.replace(&self.origin, "SERVER"), ..ran }
    }
}

fn answer(path: &str) -> Option<(&'static str, String)> {
    Some(match path {
        "/a/types.yaml" => ("200 OK", importing("../more types.yaml")),
        "/more%20types.yaml" => ("200 OK", EMPTY.to_owned()),
        "/moved.yaml" => ("302 Found\r\nLocation: /more%20types.yaml", String::new()),
        "/loop.yaml" => ("302 Found\r\nLocation: /loop.yaml", String::new()),
        "/local.yaml" => ("200 OK", importing("file:///main.yaml")),
        "/silent.yaml" => return None,
        _ => ("404 Not Found", String::new()),
    })
}

#[test]
fn nothing_is_requested_without_the_flag() {
    let server = Server::start();
    assert_eq!(server.import("/a/types.yaml", "").status, Some(1));
    assert_eq!(server.requests.try_iter().count(), 0);
}

#[test]
fn each_file_is_downloaded_once_and_its_references_are_urls() {
    let server = Server::start();
    server.import("/a/types.yaml", "--allow-network").clean();
    assert_eq!(server.requests.try_iter().collect::<Vec<_>>(), ["/a/types.yaml", "/more%20types.yaml"]);
    server.import("/local.yaml", "--allow-network").check(
        1,
        expect![[r#"
        SERVER/local.yaml:2:12: error[unreadable-file]: there is no file `SERVER/main.yaml`
    "#]],
    );
}

#[test]
fn redirects_are_followed_but_not_for_ever() {
    let server = Server::start();
    server.import("/moved.yaml", "--allow-network").clean();
    server.import("/loop.yaml", "--allow-network").check(
        1,
        expect![[r#"
        main.yaml:2:12: error[unreadable-file]: cannot read `SERVER/loop.yaml`: too many redirects
    "#]],
    );
}

#[test]
fn number_size_and_time_are_limited() {
    let server = Server::start();
    server.import("/a/types.yaml", "--allow-network --limit downloads=1").check(1, expect![[r#"
        SERVER/a/types.yaml:2:12: error[limit-exceeded]: cannot read `SERVER/more types.yaml`, as the limit `downloads` is exceeded: more than 1 files downloaded (if this is meant, raise it with `--limit downloads=N`)
    "#]]);
    server.import("/a/types.yaml", "--allow-network --limit download-size=100").check(1, expect![[r#"
        SERVER/a/types.yaml:2:12: error[limit-exceeded]: cannot read `SERVER/more types.yaml`, as the limit `download-size` is exceeded: more than 100 bytes downloaded in all (if this is meant, raise it with `--limit download-size=N`)
    "#]]);
    server.import("/silent.yaml", "--allow-network --limit download-time=1").check(1, expect![[r#"
        main.yaml:2:12: error[limit-exceeded]: cannot read `SERVER/silent.yaml`, as the limit `download-time` is exceeded: more than 1 seconds spent on downloads in all (if this is meant, raise it with `--limit download-time=N`)
    "#]]);
}
