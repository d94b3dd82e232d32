//! `--allow-network`, against servers of the test's own on loopback.

#![cfg(feature = "network")]

mod server;

use std::io::Write;

use expect_test::expect;
use flate2::write::GzEncoder;

use self::server::{BEHIND_PROXY, Request, Server, reply};
use crate::sandbox::{EMPTY, HOT, Ran, Sandbox, importing};

/// `me:s3cr/t`.
const LOGIN: &str = "Basic bWU6czNjci90";

fn answer(request: &Request) -> Option<Vec<u8>> {
    let moved = |to| reply(&format!("302 Found\r\nLocation: {to}"), "");
    match request.target.as_str() {
        path if path.starts_with("/closed/") && request.header("authorization") != Some(LOGIN) => {
            reply("401 Unauthorized", "")
        }
        "/a/types.yaml" => reply("200 OK", importing("../more types.yaml")),
        "/closed/a/types.yaml" => reply("200 OK", importing("../empty.yaml")),
        "/closed/odd.yaml" => reply("200 OK", format!("{EMPTY}odd: 1")),
        "/more%20types.yaml" | "/v2/base.yaml" | "/a//b/" => reply("200 OK", EMPTY),
        path if path.ends_with("/empty.yaml") => reply("200 OK", EMPTY),
        "/moved.yaml" => moved("/more%20types.yaml"),
        "/loop.yaml" => moved("/loop.yaml"),
        "/latest/a.yaml" => moved("../v2/a.yaml?signature=1"),
        "/v2/a.yaml?signature=1" => reply("200 OK", importing("base.yaml")),
        "/latest/stack.yaml" => moved("/v2/stack.yaml"),
        "/v2/stack.yaml" => reply("200 OK", format!("{HOT}outputs: {{o: {{value: {{get_file: empty.yaml}}}}}}")),
        "/local.yaml" => reply("200 OK", importing("file:///main.yaml")),
        "/unchanged.yaml" => reply("304 Not Modified", ""),
        "/cut.yaml" => Some(format!("200 OK\r\nContent-Length: 999\r\n\r\n{EMPTY}").into()),
        "/cut-chunk.yaml" => Some(format!("200 OK\r\nTransfer-Encoding: chunked\r\n\r\nfff\r\n{EMPTY}").into()),
        "/packed.yaml" => reply("200 OK\r\nContent-Encoding: gzip", gzipped(EMPTY)),
        "/cut-packed.yaml" => reply("200 OK\r\nContent-Encoding: gzip", &gzipped(EMPTY)[..30]),
        "/silent.yaml" => None,
        _ => reply("404 Not Found", ""),
    }
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    gzip.finish().unwrap()
}

impl Server {
    /// Runs a command on `main.yaml`, with no `variables` but these. In what is reported, the server is `SERVER`.
    fn run(&self, command: &str, main: &str, variables: &[(&str, &str)]) -> Ran {
        let sandbox = Sandbox::with(&[("main.yaml", main), ("authority.pem", &self.authority)]);
        let output = sandbox.command(&format!("{command} main.yaml")).env_clear().envs(variables.to_vec()).output();
        let ran = Ran::from(output.unwrap());
        Ran { stderr: ran.stderr.replace(&self.url(""), "SERVER"), ..ran }
    }

    fn import(&self, path: &str, flags: &str) -> Ran {
        self.run(&format!("compile --format short {flags}"), &importing(&self.url(path)), &[])
    }

    fn download(&self, url: &str, variables: &[(&str, &str)]) -> Ran {
        self.run("compile --format short --allow-network", &importing(url), variables)
    }
}

#[test]
fn nothing_is_requested_without_the_flag() {
    let server = Server::start(answer);
    assert_eq!(server.import("/a/types.yaml", "").status, Some(1));
    assert_eq!(server.requests().len(), 0);
}

#[test]
fn each_file_is_downloaded_once_and_its_references_are_urls() {
    let server = Server::start(answer);
    server.import("/a/types.yaml", "--allow-network").clean();
    assert_eq!(server.asked(), ["GET /a/types.yaml", "GET /more%20types.yaml"]);
    server.import("/local.yaml", "--allow-network").check(
        1,
        expect![[r#"
        SERVER/local.yaml:2:12: error[unreadable-file]: there is no file `SERVER/main.yaml`
    "#]],
    );
}

#[test]
fn redirects_are_followed_but_not_for_ever() {
    let server = Server::start(answer);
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
    let server = Server::start(answer);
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

#[test]
fn a_url_is_asked_for_as_written() {
    let server = Server::start(answer);
    server.import("/a//b/", "--allow-network").clean();
    assert_eq!(server.asked(), ["GET /a//b/"]);
}

#[test]
fn only_a_whole_and_successful_answer_is_a_file() {
    let server = Server::start(answer);
    server.import("/packed.yaml", "--allow-network").clean();
    let paths = ["/unchanged.yaml", "/cut.yaml", "/cut-chunk.yaml", "/cut-packed.yaml", "/closed/empty.yaml"];
    expect![[r#"
        main.yaml:2:12: error[unreadable-file]: cannot read `SERVER/unchanged.yaml`: the server answers 304 Not Modified
        main.yaml:2:12: error[unreadable-file]: cannot read `SERVER/cut.yaml`: the answer was cut off
        main.yaml:2:12: error[unreadable-file]: cannot read `SERVER/cut-chunk.yaml`: failed to fill whole buffer
        main.yaml:2:12: error[unreadable-file]: cannot read `SERVER/cut-packed.yaml`: incomplete deflate stream
        main.yaml:2:12: error[unreadable-file]: cannot read `SERVER/closed/empty.yaml`: the server answers 401 Unauthorized (give the right login in the URL or as its repository's `credential`, or read a local copy with `--map-url PREFIX=DIR`)
    "#]].assert_eq(&paths.map(|path| server.import(path, "--allow-network").stderr).concat());
}

#[test]
fn tosca_starts_from_where_a_redirect_ends_and_hot_from_where_it_began() {
    let server = Server::start(answer);
    let files = server.import("/latest/a.yaml", "--allow-network").clean().files();
    assert_eq!(files[1..], ["/latest/a.yaml", "/v2/base.yaml"].map(|path| server.url(path)));
    let stack = format!("{HOT}resources: {{a: {{type: '{}'}}}}", server.url("/latest/stack.yaml"));
    server.run("compile --allow-network", &stack, &[]).clean();
    assert_eq!(server.asked().last().unwrap(), "GET /latest/empty.yaml");
}

#[test]
fn a_private_authority_is_trusted_once_it_is_named() {
    let (server, other) = (Server::start(answer), Server::start(answer));
    let (url, trusted) = (format!("https://{}/empty.yaml", server.host), [("SSL_CERT_FILE", "authority.pem")]);
    server.download(&url, &trusted).clean();
    assert!(server.download(&url, &[]).stderr.contains("UnknownIssuer"));
    assert!(other.download(&url, &trusted).stderr.contains("invalid peer certificate"));
    assert!(server.download(&url, &[("SSL_CERT_FILE", "gone.pem")]).stderr.contains("gone.pem"));
    assert_eq!(server.asked(), ["GET /empty.yaml"]);
}

#[test]
fn a_proxy_is_sent_an_http_request_whole_and_tunnels_https() {
    let proxy = Server::start(answer);
    let address = format!("me:s3cr%2Ft@{}", proxy.host);
    for variable in ["http_proxy", "HTTP_PROXY", "ALL_PROXY"] {
        proxy.download(&format!("http://{BEHIND_PROXY}/empty.yaml"), &[(variable, &address)]).clean();
        let request = proxy.requests().remove(0);
        assert_eq!(request.header("proxy-authorization"), Some(LOGIN));
        assert_eq!([request.method, request.target], ["GET", "http://files.invalid/empty.yaml"]);
    }
    let variables = [("https_proxy", address.as_str()), ("SSL_CERT_FILE", "authority.pem")];
    proxy.download(&format!("https://{BEHIND_PROXY}/empty.yaml"), &variables).clean();
    assert_eq!(proxy.asked(), ["CONNECT files.invalid:443", "GET /empty.yaml"]);
}

#[test]
fn a_proxy_serves_only_its_scheme_and_no_exempt_host() {
    let (server, proxy) = (Server::start(answer), Server::start(answer));
    let (url, address) = (server.url("/empty.yaml"), proxy.url(""));
    server.download(&url, &[("https_proxy", &address)]).clean();
    let variables = [("http_proxy", address.as_str()), ("SSL_CERT_FILE", "authority.pem")];
    server.download(&url.replace("http:", "https:"), &variables).clean();
    for hosts in ["other.test, 127.0.0.1", &server.host] {
        server.download(&url, &[("http_proxy", &address), ("no_proxy", hosts)]).clean();
    }
    assert_eq!((server.requests().len(), proxy.requests().len()), (4, 0));
}

#[test]
fn a_proxy_that_cannot_be_used_is_not_passed_over() {
    let server = Server::start(answer);
    let socks = format!("socks5://me:s3cret@{}", server.host);
    server.download(&server.url("/empty.yaml"), &[("ALL_PROXY", &socks)]).check(1, expect![[r#"
        main.yaml:2:12: error[unreadable-file]: cannot read `SERVER/empty.yaml`: `ALL_PROXY` names a socks5 proxy, and only HTTP and HTTPS proxies work
    "#]]);
    assert_eq!(server.requests().len(), 0);
}

#[test]
fn a_password_in_a_url_is_sent_and_never_written() {
    let server = Server::start(answer);
    let url = |path| format!("http://me:s3cr%2Ft@{}/closed/{path}", server.host);
    let files = server.download(&url("a/types.yaml"), &[]).clean().files();
    assert_eq!(files[1..], ["/closed/a/types.yaml", "/closed/empty.yaml"].map(|path| server.url(path)));
    for path in ["a/types.yaml", "odd.yaml", "gone.yaml"] {
        for command in ["compile", "check --format json", "check --format sarif"] {
            for network in ["", "--allow-network"] {
                let Ran { stdout, stderr, .. } =
                    server.run(&format!("{command} {network}"), &importing(&url(path)), &[]);
                assert!(!stdout.contains("s3cr") && !stderr.contains("s3cr"), "{stdout}{stderr}");
            }
        }
    }
}

#[test]
fn a_password_does_not_follow_a_redirect_to_another_server() {
    let other = Server::start(answer);
    let moved = format!("302 Found\r\nLocation: {}", other.url("/empty.yaml"));
    let server = Server::start(move |_| reply(&moved, ""));
    server.download(&format!("http://me:s3cr%2Ft@{}/a.yaml", server.host), &[]).clean();
    assert_eq!(server.requests()[0].header("authorization"), Some(LOGIN));
    assert_eq!(other.requests()[0].header("authorization"), None);
}

#[test]
fn a_repositorys_credential_is_sent_for_all_its_files() {
    let server = Server::start(answer);
    let repository = format!("{{url: '{}', credential: {{user: me, token: s3cr/t}}}}", server.url("/closed"));
    let main = format!("{EMPTY}repositories: {{r: {repository}}}\nimports: [{{file: a/types.yaml, repository: r}}]");
    assert!(!server.run("compile --allow-network", &main, &[]).clean().stdout.contains("s3cr"));
    assert_eq!(server.asked(), ["GET /closed/a/types.yaml", "GET /closed/empty.yaml"]);
}
