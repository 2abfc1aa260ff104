//! `grundy serve`.

use std::io::Write;
use std::time::Duration;

use clap::Args;

use crate::base::Result;
use crate::commands::settings::{RuleFiles, seconds, size};
use crate::commands::{Command, Session, Settings};
use crate::frontends::api::Api;
use crate::frontends::serve::Server;
use crate::graph;

#[derive(Args)]
pub(super) struct Arguments {
    /// The address or name to listen on; 0.0.0.0 lets other machines in
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8031)]
    port: u16,
    #[command(flatten)]
    files: RuleFiles,
    /// Stop a request after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "30")]
    time: Duration,
    /// Stop a request at this much memory
    #[arg(long, value_name = "SIZE", value_parser = size, default_value = "512M")]
    memory: u64,
    /// Answer one request, for a server
    #[arg(long, hide = true)]
    pub worker: bool,
}

impl Command for Arguments {
    fn settings(&self) -> Settings {
        Settings { game: self.files.clone().into(), ..Settings::default() }
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        let mut rules = Vec::new();
        for file in &self.files.rules {
            // Visitors see the name in errors, and need not see the folder.
            let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
            rules
                .push((name, graph::read_text(file, self.files.encoding, &session.solver.budget)?));
        }
        let api = Api { time: self.time, memory: self.memory, rules };
        let server = Server::bind(&self.host, self.port, api)?;
        writeln!(session.output, "{}", server.url())?;
        session.output.flush()?;
        session.note("open that address in a browser; Ctrl-C stops the server");
        if !server.is_private() {
            session.note("anyone on the network can use the page, at this machine's address");
        }
        server.run(&session.solver.budget)
    }
}
