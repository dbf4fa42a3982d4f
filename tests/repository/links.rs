//! Every link between the Markdown pages leads to a file, and to a heading if it names one.

use std::fs;
use std::path::Path;

use crate::{ROOT, entries, files_ending_in};

/// The lines outside code blocks.
fn prose(page: &Path) -> Vec<String> {
    let (text, mut is_code) = (fs::read_to_string(page).unwrap(), false);
    let lines = text.lines().filter(|line| {
        is_code ^= line.starts_with("```");
        !is_code
    });
    lines.map(str::to_owned).collect()
}

/// The anchors that GitHub gives the headings.
fn anchors(page: &Path) -> Vec<String> {
    let titles = prose(page).into_iter().filter(|line| line.starts_with('#'));
    let anchor = |title: String| {
        let words = title.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '-' | '_'), "")
    };
    titles.map(anchor).collect()
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|known| known == anchor))
}

#[test]
fn no_link_is_broken() {
    let root = Path::new(ROOT);
    let nested = ["docs", "grammar", "tests"].into_iter().map(|folder| root.join(folder));
    let flat = entries(root).chain(entries(&root.join("conformance"))).filter(|path| path.is_file());
    let (mut followed, mut broken) = (0, Vec::new());
    for page in nested.chain(flat).flat_map(|path| files_ending_in("md", path)) {
        let text = prose(&page).join("\n");
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            followed += 1;
            broken.extend((!leads_somewhere(&page, link)).then(|| format!("{}: {link}", page.display())));
        }
    }
    assert!(followed > 0 && broken.is_empty(), "{broken:#?}");
}
