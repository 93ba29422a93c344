//! Recognizes stray end tags without searching the stack of open elements.

use foldhash::HashSet;
use html5ever::{LocalName, local_name};

/// A superset of the names of the open elements. An end tag with any other name closes nothing.
#[derive(Default)]
pub(super) struct OpenNames(HashSet<LocalName>);

impl OpenNames {
    pub fn insert(&mut self, name: &LocalName) {
        // The end tags of these elements only change the insertion mode, and not the tree.
        if !matches!(*name, local_name!("html") | local_name!("head") | local_name!("body")) {
            self.0.insert(to_key(name));
        }
    }

    pub fn remove(&mut self, name: &LocalName) {
        self.0.remove(&to_key(name));
    }

    pub fn contains(&self, name: &LocalName) -> bool {
        self.0.contains(&to_key(name))
    }
}

/// Any heading's end tag closes any heading, and SVG names match in any case.
fn to_key(name: &LocalName) -> LocalName {
    match name.as_bytes() {
        [b'h', b'1'..=b'6'] => local_name!("h1"),
        _ => name.to_ascii_lowercase(),
    }
}
