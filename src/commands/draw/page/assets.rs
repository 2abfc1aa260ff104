//! The files of `web/page`, built into the program.

macro_rules! files {
    ($($path:literal)*) => { [$(($path, include_str!(concat!("../../../../web/page/", $path)))),*] };
}

/// What plays a game, and so goes into an exported file.
pub(super) const PLAYER: &[(&str, &str)] = &files! {
    "address.js" "base.css" "controls.js" "dom.js" "marks.js" "notation.js" "play.css" "shell.js"
    "standalone.js" "storage.js" "work.js" "zoom.js"
    "boards/chomp.js" "boards/coins.js" "boards/cram.js" "boards/crosses.js" "boards/deletion.js"
    "boards/grids.js" "boards/hackenbush.js" "boards/index.js" "boards/kayles.js" "boards/list.js"
    "boards/piles.js" "boards/race.js" "boards/shapes.js" "boards/sticks.js" "boards/tokens.js"
    "graphs/figure.js" "graphs/layout.js"
    "play/columns.js" "play/commentary.js" "play/keys.js" "play/match.js" "play/playbook.js"
    "play/stage.js" "play/view.js"
    "words/en.js" "words/es.js" "words/index.js" "words/pl.js"
};

/// What needs a solver.
#[cfg(feature = "serve")]
const WORKSHOP: &[(&str, &str)] = &files! {
    "api.js" "icon.svg" "index.html" "main.js" "starters.py" "workshop.css"
    "documents/bar.js" "documents/collection.js" "documents/document.js" "documents/files.js"
    "graphs/canvas.js" "graphs/document.js" "graphs/drawing.js" "graphs/files.js"
    "graphs/kernels.js" "graphs/rounds.js" "graphs/view.js"
    "play/editor.js" "play/gallery.js" "play/oracle.js"
    "rules/checks.js" "rules/editor.js" "rules/files.js" "rules/results.js" "rules/starters.js"
    "rules/view.js"
    "transports/browser.js" "transports/server.js" "transports/worker.js"
};

#[cfg(feature = "serve")]
pub(crate) fn find(path: &str) -> Option<&'static str> {
    PLAYER.iter().chain(WORKSHOP).find(|(known, _)| *known == path).map(|(_, text)| *text)
}

#[cfg(all(test, feature = "serve"))]
mod tests {
    use std::path::Path;

    #[test]
    fn every_file_of_the_page_is_listed() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("web/page");
        let mut unlisted = crate::base::testing::files_under(&folder);
        unlisted.retain(|path| !path.starts_with('.') && super::find(path).is_none());
        assert!(unlisted.is_empty(), "add to a list: {unlisted:?}");
    }
}
