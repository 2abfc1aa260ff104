//! The files of `web/page`, built into the program.

macro_rules! files {
    ($($path:literal)*) => { [$(($path, include_str!(concat!("../../../../web/page/", $path)))),*] };
}

const FILES: &[(&str, &str)] = &files! {
    "address.js" "api.js" "base.css" "controls.js" "dom.js" "icon.svg" "index.html" "main.js"
    "marks.js" "notation.js" "play.css" "shell.js" "standalone.js" "starters.py" "work.js"
    "workshop.css"
    "boards/chomp.js" "boards/cram.js" "boards/grids.js" "boards/index.js" "boards/kayles.js"
    "boards/list.js" "boards/piles.js" "boards/race.js" "boards/shapes.js" "boards/sticks.js"
    "boards/tokens.js"
    "graphs/canvas.js" "graphs/drawing.js" "graphs/figure.js" "graphs/files.js" "graphs/kernels.js"
    "graphs/layout.js" "graphs/rounds.js" "graphs/view.js"
    "play/columns.js" "play/commentary.js" "play/gallery.js" "play/keys.js" "play/match.js"
    "play/oracle.js" "play/playbook.js" "play/served.js" "play/view.js"
    "rules/editor.js" "rules/results.js" "rules/starters.js" "rules/view.js"
    "words/en.js" "words/es.js" "words/index.js" "words/pl.js"
};

pub(crate) fn find(path: &str) -> Option<&'static str> {
    FILES.iter().find(|(known, _)| *known == path).map(|(_, text)| *text)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    #[test]
    fn every_file_of_the_page_is_listed() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("web/page");
        let mut unlisted = crate::base::testing::files_under(&folder);
        unlisted.retain(|path| !path.starts_with('.') && super::find(path).is_none());
        assert!(unlisted.is_empty(), "add to `FILES`: {unlisted:?}");
    }
}
