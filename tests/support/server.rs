//! An HTTP/1.1 server on loopback that records what arrives, and can misbehave on purpose.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Received {
    pub method: String,
    /// The path and query, exactly as sent.
    pub target: String,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Received {
    pub fn path(&self) -> &str {
        self.target.split('?').next().unwrap()
    }

    pub fn pairs(&self) -> Vec<(String, String)> {
        url::form_urlencoded::parse(self.target.split_once('?').map_or("", |(_, query)| query).as_bytes())
            .into_owned()
            .collect()
    }

    pub fn query(&self, name: &str) -> Option<String> {
        self.pairs().into_iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    /// The server's own origin, as the client addressed it.
    pub fn origin(&self) -> String {
        format!("http://{}", self.header("host").unwrap())
    }
}

pub enum Reply {
    Whole {
        status: u16,
        headers: Vec<(String, String)>,
        body: Vec<u8>,
    },
    /// Writes whatever it likes to the connection, which is then closed.
    Raw(Box<dyn FnOnce(&mut TcpStream) + Send>),
}

impl Reply {
    pub fn json(status: u16, body: Value) -> Self {
        Self::bytes(status, "application/json", body.to_string())
    }

    pub fn bytes(status: u16, media_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self::Whole { status, headers: Vec::new(), body: body.into() }.header("content-type", media_type)
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        if let Self::Whole { headers, .. } = &mut self {
            headers.push((name.to_owned(), value.to_owned()));
        }
        self
    }

    pub fn raw(write: impl FnOnce(&mut TcpStream) + Send + 'static) -> Self {
        Self::Raw(Box::new(write))
    }

    pub fn hang_up() -> Self {
        Self::raw(|_| {})
    }
}

pub struct Server {
    port: u16,
    received: Arc<Mutex<Vec<Received>>>,
    stopped: Arc<AtomicBool>,
}

impl Server {
    pub fn new(answer: impl Fn(&Received) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { port: listener.local_addr().unwrap().port(), received: Arc::default(), stopped: Arc::default() };
        let (answer, received, stopped) = (Arc::new(answer), server.received.clone(), server.stopped.clone());
        std::thread::spawn(move || {
            for mut connection in listener.incoming().flatten().take_while(|_| !stopped.load(Ordering::SeqCst)) {
                let (answer, received) = (answer.clone(), received.clone());
                std::thread::spawn(move || {
                    connection.set_nodelay(true).unwrap();
                    let mut reader = BufReader::new(connection.try_clone().unwrap());
                    while let Some(request) = read(&mut reader) {
                        received.lock().unwrap().push(request.clone());
                        if !write(&mut connection, answer(&request), request.method == "HEAD") {
                            break;
                        }
                    }
                    let _ = connection.shutdown(Shutdown::Both);
                });
            }
        });
        server
    }

    /// Answers everything with `{"ok":true}`.
    pub fn ok() -> Self {
        Self::new(|_| Reply::json(200, serde_json::json!({"ok": true})))
    }

    /// Gives these replies in turn, and then 500.
    pub fn scripted(replies: Vec<Reply>) -> Self {
        let replies = Mutex::new(replies.into_iter());
        Self::new(move |_| {
            replies.lock().unwrap().next().unwrap_or_else(|| Reply::bytes(500, "text/plain", "no more replies"))
        })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }

    /// The one request that has arrived since this was last asked.
    #[track_caller]
    pub fn take_one(&self) -> Received {
        let mut received = std::mem::take(&mut *self.received.lock().unwrap());
        assert_eq!(received.len(), 1, "{received:#?}");
        received.remove(0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::SeqCst);
        let _ = TcpStream::connect(("127.0.0.1", self.port));
    }
}

fn read(reader: &mut BufReader<TcpStream>) -> Option<Received> {
    let head: Vec<String> = reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut start = head.first()?.split(' ');
    let headers = head[1..].iter().filter_map(|line| line.split_once(':'));
    let mut request = Received {
        method: start.next()?.to_owned(),
        target: start.next()?.to_owned(),
        headers: headers.map(|(name, value)| (name.to_lowercase(), value.trim().to_owned())).collect(),
        body: Vec::new(),
    };
    request.body = vec![0; request.header("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut request.body).ok()?;
    Some(request)
}

/// Whether the connection can take another request.
fn write(connection: &mut TcpStream, reply: Reply, is_head: bool) -> bool {
    match reply {
        Reply::Raw(write) => {
            write(connection);
            false
        }
        Reply::Whole { status, headers, body } => {
            let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
            let head = format!("HTTP/1.1 {status} X\r\n{headers}content-length: {}\r\n\r\n", body.len());
            connection.write_all(&[head.as_bytes(), if is_head { &[] } else { &body }].concat()).is_ok()
        }
    }
}
