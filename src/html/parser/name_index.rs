//! Finds the elements with the class names and ids that selectors test, in one pass over a page.

use foldhash::HashMap;
use scraper::selector::Simple;
use selectors::parser::Component;

/// The attributes that class and id selectors test.
pub(super) const INDEXED_ATTRIBUTES: [&str; 2] = ["class", "id"];

/// For each of `INDEXED_ATTRIBUTES`, the sorted indices of the elements that have each name.
#[derive(Default)]
pub(super) struct NameIndex<'s>([HashMap<&'s [u8], Vec<u32>>; 2]);

impl<'s> NameIndex<'s> {
    /// Creates an index of the names in `components`, without any elements.
    pub fn from_components(components: impl Iterator<Item = &'s Component<Simple>>) -> Self {
        let mut index = Self::default();
        for (attribute, name) in components.filter_map(get_tested_name) {
            index.0[attribute].insert(name, Vec::new());
        }
        index
    }

    /// Whether any selector tests `INDEXED_ATTRIBUTES[attribute]`.
    pub fn has_names(&self, attribute: usize) -> bool {
        !self.0[attribute].is_empty()
    }

    /// Adds `element`, whose `INDEXED_ATTRIBUTES[attribute]` is `value`.
    pub fn add_element(&mut self, element: u32, attribute: usize, value: &str) {
        let mut add_name = |name: &str| {
            if let Some(elements) = self.0[attribute].get_mut(name.as_bytes()) {
                elements.push(element);
            }
        };
        match INDEXED_ATTRIBUTES[attribute] {
            "class" => value.split_ascii_whitespace().for_each(add_name),
            _ => add_name(value),
        }
    }

    /// Returns the elements that match `component`; `None` if it is not a class or id selector.
    pub fn find_elements(&self, component: &Component<Simple>) -> Option<&[u32]> {
        let (attribute, name) = get_tested_name(component)?;
        self.0[attribute].get(name).map(Vec::as_slice)
    }
}

fn get_tested_name(component: &Component<Simple>) -> Option<(usize, &[u8])> {
    match component {
        Component::Class(name) => Some((0, name.0.as_bytes())),
        Component::ID(name) => Some((1, name.0.as_bytes())),
        _ => None,
    }
}
