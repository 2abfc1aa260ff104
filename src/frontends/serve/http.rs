//! From a request to a response.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use http_body_util::{BodyExt, Either, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Frame, Incoming};
use hyper::header::{ACCEPT, CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, StatusCode};
use tokio::sync::mpsc::{self, Receiver};
use tokio::task::AbortHandle;
use tokio::time::timeout;

use super::guard::Guard;
use super::scheduler::{Job, Scheduler};
use super::worker::Line;
use crate::commands::draw::page::assets;
use crate::frontends::api::Api;

type Response = hyper::Response<Either<Full<Bytes>, Stream>>;

const JSON_LINES: &str = "application/x-ndjson";
/// The hash is that of the import map in `index.html`.
const POLICY: &str = "default-src 'none'; style-src 'self'; \
    script-src 'self' 'sha256-WrskUY9YLnIxRFeno03tv8CA2PkW48VQZlxQxheGTZE='; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";
const HEADERS: [(&str, &str); 4] = [
    ("content-security-policy", POLICY),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-cache"),
];

pub(super) struct Site {
    pub guard: Guard,
    pub scheduler: Scheduler,
}

impl Site {
    /// How long a client may take over the head of a request, and over its body.
    pub const READ_TIMEOUT: Duration = Duration::from_secs(20);
    const MOST_BYTES: usize = 1 << 20;

    pub async fn respond(
        self: Arc<Self>,
        request: Request<Incoming>,
    ) -> Result<Response, Infallible> {
        let path = &request.uri().path()[1.min(request.uri().path().len())..];
        let route =
            path.strip_prefix("api/").filter(|route| Api::has_route(route)).map(str::to_owned);
        let rejection = self.guard.rejection(request.headers());
        let mut response = match (rejection, route, request.method()) {
            (Some(rejection), ..) => refusal(StatusCode::FORBIDDEN, rejection),
            (_, Some(route), &Method::POST) => self.ask(route, request).await,
            (_, Some(_), _) => refusal(StatusCode::METHOD_NOT_ALLOWED, "ask with POST"),
            (_, None, &Method::GET | &Method::HEAD) => file(path),
            _ => refusal(StatusCode::NOT_FOUND, "there is no such route"),
        };
        for (name, value) in HEADERS {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        Ok(response)
    }

    async fn ask(self: Arc<Self>, route: String, request: Request<Incoming>) -> Response {
        let wants_progress = request.headers().get(ACCEPT).is_some_and(|it| it == JSON_LINES);
        let body = Limited::new(request.into_body(), Self::MOST_BYTES).collect();
        let body = match timeout(Self::READ_TIMEOUT, body).await {
            Ok(Ok(body)) => body.to_bytes(),
            Ok(Err(error)) if error.is::<LengthLimitError>() => {
                return refusal(StatusCode::PAYLOAD_TOO_LARGE, "a request holds at most 1 MiB");
            }
            _ => return refusal(StatusCode::REQUEST_TIMEOUT, "the request did not arrive whole"),
        };
        let (sender, lines) = mpsc::channel(4);
        let job = Job { route, body, progress: wants_progress.then(|| sender.clone()) };
        let task =
            tokio::spawn(async move { sender.send(self.scheduler.answer(&job).await).await });
        let mut stream = Stream { first: None, lines, task: task.abort_handle() };
        match stream.lines.recv().await {
            Some(Line::Last(status, bytes)) => whole(status, "application/json", bytes),
            first => {
                stream.first = first;
                typed(StatusCode::OK, JSON_LINES, Either::Right(stream))
            }
        }
    }
}

fn file(path: &str) -> Response {
    let path = if path.is_empty() { "index.html" } else { path };
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    match assets::find(path) {
        Some(text) => whole(StatusCode::OK, kind, Bytes::from_static(text.as_bytes())),
        None => refusal(StatusCode::NOT_FOUND, "there is no such page"),
    }
}

fn refusal(status: StatusCode, message: &str) -> Response {
    whole(status, "application/json", Line::refusal(status, message).into_bytes())
}

fn whole(status: StatusCode, kind: &'static str, bytes: Bytes) -> Response {
    typed(status, kind, Either::Left(Full::new(bytes)))
}

fn typed(status: StatusCode, kind: &'static str, body: Either<Full<Bytes>, Stream>) -> Response {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(kind));
    response
}

/// The lines of a job. It is dropped when the client goes away, and that ends the job.
pub(super) struct Stream {
    first: Option<Line>,
    lines: Receiver<Line>,
    task: AbortHandle,
}

impl Body for Stream {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let next = match self.first.take() {
            None => self.lines.poll_recv(context),
            first => Poll::Ready(first),
        };
        next.map(|line| line.map(|line| Ok(Frame::data(line.into_bytes()))))
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.task.abort();
    }
}
