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
use crate::position::Position;

/// Writes a page that plays from `start`. A blank one has no switch that reveals the answers.
pub(crate) fn standalone(
    start: &Position,
    title: Option<&str>,
    is_blank: bool,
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
    data["misere"] = json!(solver.play == Play::Misere);
    data["vertices"] = json!(start.parts().iter().any(|part| part.prints_as_vertex()));

    // Only a `<` can end the element that holds the data.
    let data = data.to_string().replace('<', "\\u003c");
    let (script, style) =
        (bundle::script("standalone.js"), bundle::style(&["base.css", "play.css"]));
    let [script_hash, style_hash] = [&script, &style]
        .map(|text| BASE64_STANDARD.encode(hmac_sha256::Hash::hash(text.as_bytes())));
    let title = printable(title.unwrap_or(&notation));
    let title = escape(&*title);
    Ok(write!(
        out,
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-{script_hash}'; style-src 'sha256-{style_hash}'; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<body>
<noscript>This game needs JavaScript.</noscript>
<script type="application/json" id="playbook">{data}</script>
<script type="module">{script}</script>
</body>
</html>
"#
    )?)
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
