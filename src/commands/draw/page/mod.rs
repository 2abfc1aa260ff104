//! The web page's files, and the single file that plays one game with no server.

pub(crate) mod assets;
mod bundle;

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexSet;
use quick_xml::escape::escape;
use serde_json::{Value, json};

use crate::base::error::printable;
use crate::base::{Play, Result};
use crate::commands::draw::playbook::{Playbook, Solution};
use crate::commands::games::listing;
use crate::commands::output::json::Json;
use crate::planner::{Solver, Verdict};
use crate::position::{Part, Position};

/// How an exported page opens.
pub(crate) struct Presentation<'a> {
    pub title: Option<&'a str>,
    /// Whether it lacks the switch that reveals the answers.
    pub is_blank: bool,
    /// Settings, as in a link to the page.
    pub preset: Option<&'a str>,
}

/// Writes a page that plays from `start`.
pub(crate) fn standalone(
    start: &Position,
    &Presentation { title, is_blank, preset }: &Presentation<'_>,
    solver: &Solver,
    out: &mut dyn Write,
) -> Result<()> {
    let playbook = Playbook::of(start, solver)?;
    let mut data = table(&playbook, solver)?;
    let [mut games, _] = listing::catalogue(&solver.scope)?;
    let notation = start.to_string();
    games.retain(|game| notation.contains(&format!("{}(", game.name)));
    games.iter_mut().for_each(|game| game.source = None);
    data["games"] = json!(games);
    data["title"] = json!(title);
    data["blank"] = json!(is_blank);
    data["preset"] = json!(preset.unwrap_or_default());
    data["graphs"] = start.parts().iter().map(graph).collect();
    data["misere"] = json!(solver.play == Play::Misere);
    data["vertices"] = json!(start.parts().iter().any(|part| part.prints_as_vertex()));

    // Only a `<` can end the element that holds the data.
    let data = data.to_string().replace('<', "\\u003c");
    let (modules, style) = (bundle::import_map(assets::PLAYER), bundle::style(assets::PLAYER));
    let title = printable(title.unwrap_or(&notation));
    let title = escape(&*title);
    // A nonce, unlike a hash, also admits what a script imports. No text can hold its own digest,
    // so users' text cannot know this one.
    let nonce =
        BASE64_STANDARD.encode(hmac_sha256::Hash::hash([&*title, &data].concat().as_bytes()));
    Ok(write!(
        out,
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style nonce="{nonce}">{style}</style>
<script type="importmap" nonce="{nonce}">{modules}</script>
<body>
<noscript>This game needs JavaScript.</noscript>
<script type="application/json" id="playbook">{data}</script>
<script type="module" nonce="{nonce}">import "page/standalone.js";</script>
</body>
</html>
"#
    )?)
}

/// The graph that a part is played on, for its board. It is null past what the page can draw.
pub(crate) fn graph(part: &Part) -> Value {
    const MOST_VERTICES: usize = 300;
    const MOST_ARCS: usize = 3000;
    let Some(graph) = part.graph() else { return Value::Null };
    let digraph = graph.digraph();
    if digraph.vertex_count() > MOST_VERTICES || digraph.arc_count() > MOST_ARCS {
        return Value::Null;
    }
    let vertices = Vec::from_iter(digraph.vertices().map(|vertex| graph.name(vertex)));
    json!({"vertices": vertices, "arcs": Vec::from_iter(digraph.arcs()), "edges": graph.edges()})
}

/// The playbook with its answers, as `web/page/play/playbook.js` reads it.
fn table(playbook: &Playbook, solver: &Solver) -> Result<Value> {
    let mut labels = IndexSet::new();
    let mut moves = Vec::new();
    for steps in &playbook.moves {
        let steps = steps.iter().map(|step| (&step.pieces, labels.insert_full(&step.label).0));
        moves.push(Vec::from_iter(steps));
    }
    let solution = |play| playbook.solve(play, solver).map(|solution| answers(&solution));
    Ok(json!({
        "start": playbook.start,
        "parts": Vec::from_iter(playbook.parts.iter().map(ToString::to_string)),
        "moves": moves,
        "labels": Vec::from_iter(labels),
        "positions": Vec::from_iter(&playbook.positions),
        "solutions": [solution(Play::Normal)?, solution(Play::Misere)?],
    }))
}

fn answers(solution: &Solution) -> Value {
    let part = |verdict: &Verdict| json!([Json(verdict.outcome), Json(&verdict.value)]);
    let position =
        |(verdict, best): &(Verdict, _)| json!([Json(verdict.outcome), Json(&verdict.value), best]);
    json!({
        "parts": Vec::from_iter(solution.parts.iter().map(part)),
        "positions": Vec::from_iter(solution.positions.iter().map(position)),
    })
}
