//! The server behind the web page. It only speaks HTTP: each question goes to a process of its own.

mod guard;
mod http;
mod scheduler;
mod worker;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::api::Api;
use crate::base::{Budget, Error, Result};
use guard::Guard;
use http::Site;
pub(crate) use scheduler::PROGRAM;
use scheduler::Scheduler;
pub(crate) use worker::work;

pub(crate) struct Server {
    listener: TcpListener,
    address: SocketAddr,
    site: Arc<Site>,
}

impl Server {
    const MOST_CONNECTIONS: usize = 512;
    const MOST_HEADER_BYTES: usize = 64 << 10;
    /// How often the server checks whether it should stop.
    const POLL_INTERVAL: Duration = Duration::from_millis(100);

    pub fn bind(host: &str, port: u16, api: Api) -> Result<Self> {
        let host = host.trim_matches(['[', ']']);
        let listener = TcpListener::bind((host, port)).map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => Error::input(format!("port {port} is already in use"))
                .help("choose another with `--port`; `--port 0` picks a free one"),
            _ => Error::input(format!("cannot listen on {host}, port {port}: {error}")),
        })?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let site = Site { guard: Guard::new(host, address.ip()), scheduler: Scheduler::new(api)? };
        Ok(Self { listener, address, site: Arc::new(site) })
    }

    /// Where a browser on this machine finds the page.
    pub fn url(&self) -> String {
        if self.address.ip().is_unspecified() {
            return format!("http://localhost:{}/", self.address.port());
        }
        format!("http://{}/", self.address)
    }

    pub fn is_private(&self) -> bool {
        self.address.ip().is_loopback()
    }

    /// Serves until `budget` is cancelled.
    pub fn run(self, budget: &Budget) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let connections = Arc::new(Semaphore::new(Self::MOST_CONNECTIONS));
            while budget.poll().is_ok() {
                let next =
                    async { (connections.clone().acquire_owned().await, listener.accept().await) };
                match timeout(Self::POLL_INTERVAL, next).await {
                    Ok((permit, Ok((stream, _)))) => {
                        let site = self.site.clone();
                        tokio::spawn(async move {
                            serve_connection(stream, site).await;
                            drop(permit);
                        });
                    }
                    // Such as too many open files, which passes.
                    Ok((_, Err(_))) => sleep(Self::POLL_INTERVAL).await,
                    Err(_) => {}
                }
            }
            Ok(())
        })
    }
}

/// A connection that fails is of no concern to anyone else, so its errors are dropped.
async fn serve_connection(stream: tokio::net::TcpStream, site: Arc<Site>) {
    let _ = stream.set_nodelay(true);
    let service = service_fn(|request| site.clone().respond(request));
    let _ = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(Site::READ_TIMEOUT)
        .max_buf_size(Server::MOST_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .await;
}
