//! Servers on loopback: plain, with TLS under a private authority, and as a proxy.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

/// A name that only the tests' proxy knows.
pub const BEHIND_PROXY: &str = "files.invalid";

/// All that follows `HTTP/1.1 ` in the answer to a request; nothing to stay silent.
type Answer = dyn Fn(&Request) -> Option<Vec<u8>> + Send;

#[derive(Clone)]
pub struct Request {
    pub method: String,
    pub target: String,
    headers: Vec<String>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.headers.iter().filter_map(|line| line.split_once(": "));
        headers.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }
}

/// `status` may have further headers after it.
pub fn reply(status: &str, body: impl AsRef<[u8]>) -> Option<Vec<u8>> {
    let head = format!("{status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.as_ref().len());
    Some([head.as_bytes(), body.as_ref()].concat())
}

pub struct Server {
    /// With the port.
    pub host: String,
    /// The certificate of the authority that signed this server's.
    pub authority: String,
    requests: Receiver<Request>,
}

impl Server {
    /// It speaks TLS if the client starts with that, or after `CONNECT`. As a proxy it answers by itself.
    pub fn start(answer: impl Fn(&Request) -> Option<Vec<u8>> + Send + 'static) -> Self {
        const TLS_HANDSHAKE: u8 = 22;
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = listener.local_addr().unwrap().to_string();
        let (authority, tls) = certified();
        let (sender, requests) = mpsc::channel();
        std::thread::spawn(move || {
            let mut unanswered = Vec::new();
            for mut stream in listener.incoming().map(Result::unwrap) {
                let mut first = [0];
                stream.peek(&mut first).unwrap();
                let mut outcome = Outcome::Tunnel;
                if first != [TLS_HANDSHAKE] {
                    outcome = serve(&mut stream, &answer, &sender);
                }
                if let Outcome::Tunnel = outcome {
                    let mut secure = StreamOwned::new(ServerConnection::new(tls.clone()).unwrap(), &stream);
                    outcome = serve(&mut secure, &answer, &sender);
                }
                if let Outcome::Silence = outcome {
                    unanswered.push(stream);
                }
            }
        });
        Self { host, authority, requests }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.host)
    }

    /// Those since the last call.
    pub fn requests(&self) -> Vec<Request> {
        self.requests.try_iter().collect()
    }

    /// The same, as `METHOD target`.
    pub fn asked(&self) -> Vec<String> {
        self.requests().iter().map(|request| format!("{} {}", request.method, request.target)).collect()
    }
}

enum Outcome {
    Done,
    Tunnel,
    Silence,
}

fn serve(stream: &mut (impl Read + Write), answer: &Answer, seen: &Sender<Request>) -> Outcome {
    let mut head = BufReader::new(&mut *stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let Some(first) = head.next() else { return Outcome::Done };
    let words: Vec<_> = first.split(' ').collect();
    let request = Request { method: words[0].to_owned(), target: words[1].to_owned(), headers: head.collect() };
    seen.send(request.clone()).unwrap();
    if request.method == "CONNECT" {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        return Outcome::Tunnel;
    }
    let Some(answer) = answer(&request) else { return Outcome::Silence };
    stream.write_all(&[b"HTTP/1.1 ", &answer[..]].concat()).and_then(|()| stream.flush()).unwrap();
    Outcome::Done
}

/// A new authority's certificate, and a server's settings with a certificate that it signed.
fn certified() -> (String, Arc<ServerConfig>) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(rcgen::DnType::CommonName, "the tests' authority");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let own = CertificateParams::new(["127.0.0.1", BEHIND_PROXY].map(String::from)).unwrap();
    let chain = vec![own.signed_by(&key, &authority).unwrap().into()];
    #[expect(deprecated, reason = "it is the provider that toscac is built with")]
    let builder = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let config = builder
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(chain, key.into())
        .unwrap();
    (authority.pem(), config.into())
}
