//! Keeps the pages of other sites from using the server through a visitor's browser.

use std::net::IpAddr;

use hyper::header::{HOST, HeaderMap, ORIGIN};
use hyper::http::uri::Authority;

pub(super) struct Guard {
    /// The names that the server answers to.
    names: Vec<String>,
}

impl Guard {
    pub fn new(host: &str, address: IpAddr) -> Self {
        let mut names = vec!["localhost".to_owned(), host.to_owned()];
        if let Some(machine) = sysinfo::System::host_name().filter(|_| !address.is_loopback()) {
            names.extend([format!("{machine}.local"), machine]);
        }
        Self { names }
    }

    /// Why the request is refused, if it is.
    pub fn rejection(&self, headers: &HeaderMap) -> Option<&'static str> {
        let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let Some(host) = host.filter(|host| self.is_own(host.host())) else {
            return Some("the server does not go by this name; use its address, or `--host NAME`");
        };
        let own = format!("http://{host}");
        let origin = headers.get(ORIGIN).map(|origin| origin.as_bytes());
        let is_foreign = origin.is_some_and(|origin| !origin.eq_ignore_ascii_case(own.as_bytes()));
        is_foreign.then_some("the server answers only its own page")
    }

    /// Another site can point a name of its own at this machine, but not an address.
    fn is_own(&self, host: &str) -> bool {
        host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || self.names.iter().any(|name| name.eq_ignore_ascii_case(host))
    }
}
