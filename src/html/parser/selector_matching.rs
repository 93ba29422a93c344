//! Matches CSS selectors against all elements at once.
//!
//! Each simple selector or combinator is one pass over the elements, so the cost is the size of the
//! selector times the size of the tree. Matching one element at a time is quadratic for `a b`,
//! `a ~ b` and `:has()`. All class names and ids of a list are looked up in one pass, and a selector
//! with a name that the page lacks costs nothing more.

use std::borrow::Cow;

use foldhash::HashMap;
use scraper::selector::{CssLocalName, CssString, Simple};
use selectors::attr::{
    AttrSelectorOperator, CaseSensitivity, ParsedAttrSelectorOperation, ParsedCaseSensitivity,
};
use selectors::parser::{Combinator, Component, NthSelectorData, RelativeSelector, Selector};

use super::Selectors;
use super::name_index::{INDEXED_ATTRIBUTES, NameIndex};
use super::tree::{AttrKey, NamespaceKind, Node, NodeId, Tree};
use crate::document::{AttributeKind, Container, Store, Symbol};

/// A set of elements: one flag for each entry of `Matcher::elements`.
type ElementSet = Vec<bool>;

/// The operator, operand and case sensitivity of `[name="value"]` and its variants.
type ValueTest<'s> = (AttrSelectorOperator, &'s CssString, ParsedCaseSensitivity);

/// An attribute name, as a tree and as a document store it.
#[derive(Clone, Copy)]
struct AttributeName {
    key: Option<AttrKey>,
    kind: Option<AttributeKind>,
}

/// An element of a tree, or one that a document retains.
#[derive(Clone, Copy)]
enum Subject<'t> {
    Node(Node<'t>),
    Container(&'t Container, &'t Store),
}

impl<'t> Subject<'t> {
    fn name(self) -> &'t str {
        match self {
            Self::Node(node) => node.name(),
            Self::Container(container, store) => store.tag_name(container),
        }
    }

    fn namespace_kind(self) -> NamespaceKind {
        match self {
            Self::Node(node) => node.namespace_kind(),
            Self::Container(..) => NamespaceKind::Html,
        }
    }

    fn attribute(self, name: AttributeName) -> Option<Cow<'t, str>> {
        match self {
            Self::Node(node) => node.attr_by_key(name.key?),
            Self::Container(container, store) => {
                let symbol = container.attribute(name.kind?);
                (symbol != Symbol::NONE).then(|| store.attributes.text(symbol).into())
            }
        }
    }
}

struct Element<'t> {
    node: Subject<'t>,
    parent_index: Option<u32>,
    previous_sibling_index: Option<u32>,
}

impl Element<'_> {
    /// The index of the nearest element that `combinator` allows on its left side.
    fn left_neighbor(&self, combinator: Combinator) -> Option<usize> {
        let index =
            if combinator.is_sibling() { self.previous_sibling_index } else { self.parent_index };
        index.map(|index| index as usize)
    }
}

pub(super) struct Matcher<'t> {
    /// In document order, so an element's parent and previous sibling precede it.
    elements: Vec<Element<'t>>,
    /// The selectors with which the tree was parsed; `None` for containers.
    selectors: Option<&'t Selectors>,
}

impl<'t> Matcher<'t> {
    pub fn new(tree: &'t Tree, selectors: &'t Selectors) -> Self {
        let (mut elements, mut previous_sibling_index) = (Vec::with_capacity(tree.len()), None);
        let (mut open_elements, mut next) = (Vec::<(Node, u32)>::new(), tree.root().first_child());
        loop {
            let Some(node) = next else {
                let Some((closed, index)) = open_elements.pop() else { break };
                (next, previous_sibling_index) = (closed.next_sibling(), Some(index));
                continue;
            };
            if node.tag().is_none() {
                next = node.next_sibling();
                continue;
            }
            let parent_index = open_elements.last().map(|(_, index)| *index);
            open_elements.push((node, elements.len() as u32));
            elements.push(Element {
                node: Subject::Node(node),
                parent_index,
                previous_sibling_index,
            });
            (next, previous_sibling_index) = (node.first_child(), None);
        }
        Self { elements, selectors: Some(selectors) }
    }

    /// Each of `containers` has the index of its parent among them. Their siblings are unknown.
    pub fn from_containers(
        store: &'t Store,
        containers: impl Iterator<Item = (&'t Container, Option<u32>)>,
    ) -> Self {
        let elements = containers.map(|(container, parent_index)| {
            let node = Subject::Container(container, store);
            Element { node, parent_index, previous_sibling_index: None }
        });
        Self { elements: elements.collect(), selectors: None }
    }

    /// Returns the elements that match any of `selectors`, in document order.
    pub fn find_matches<'s>(
        &self,
        selectors: impl IntoIterator<Item = &'s Selector<Simple>>,
    ) -> Vec<NodeId> {
        let flags = self.elements.iter().zip(self.match_list(selectors));
        let ids = flags.filter_map(|(element, is_match)| match element.node {
            Subject::Node(node) if is_match => Some(node.id()),
            _ => None,
        });
        ids.collect()
    }

    pub fn match_list<'s>(
        &self,
        list: impl IntoIterator<Item = &'s Selector<Simple>>,
    ) -> ElementSet {
        let list = list.into_iter().map(|selector| selector.iter_raw_parse_order_from(0).collect());
        self.match_sequences(&Vec::from_iter(list), Self::step_right)
    }

    /// Evaluates the arguments of `:has()` from right to left, which ends at their anchors.
    fn match_relative_list(&self, list: &[RelativeSelector<Simple>]) -> ElementSet {
        let list = list.iter().map(|relative| relative.selector.iter_raw_match_order().collect());
        self.match_sequences(&Vec::from_iter(list), Self::step_left)
    }

    /// Returns the union of the matches of `sequences`, each of which is the components of a selector.
    fn match_sequences(
        &self,
        sequences: &[Vec<&Component<Simple>>],
        step: fn(&Self, &[bool], Combinator) -> ElementSet,
    ) -> ElementSet {
        let index = self.build_name_index(sequences);
        let is_absent =
            |it: &&Component<Simple>| index.find_elements(it).is_some_and(<[_]>::is_empty);
        let mut union = vec![false; self.elements.len()];
        for sequence in sequences.iter().filter(|sequence| !sequence.iter().any(is_absent)) {
            let mut set = vec![true; self.elements.len()];
            for compound in sequence.split_inclusive(|component| component.is_combinator()) {
                // Names come first, so that the other tests have few elements left to examine.
                for elements in compound.iter().filter_map(|it| index.find_elements(it)) {
                    let mut subset = vec![false; set.len()];
                    elements.iter().for_each(|&it| subset[it as usize] = set[it as usize]);
                    set = subset;
                }
                for component in compound.iter().filter(|it| index.find_elements(it).is_none()) {
                    match component.as_combinator() {
                        Some(combinator) => set = step(self, &set, combinator),
                        None => self.retain_matches(&mut set, component),
                    }
                }
            }
            union.iter_mut().zip(set).for_each(|(flag, is_member)| *flag |= is_member);
        }
        union
    }

    fn build_name_index<'s>(&self, sequences: &[Vec<&'s Component<Simple>>]) -> NameIndex<'s> {
        let mut index = NameIndex::from_components(sequences.iter().flatten().copied());
        for (attribute, name) in INDEXED_ATTRIBUTES.into_iter().enumerate() {
            if !index.has_names(attribute) {
                continue;
            }
            let name = self.resolve_attribute(name);
            for (element, element_index) in self.elements.iter().zip(0..) {
                if let Some(value) = element.node.attribute(name) {
                    index.add_element(element_index, attribute, &value);
                }
            }
        }
        index
    }

    fn resolve_attribute(&self, name: &str) -> AttributeName {
        let key = self.selectors.and_then(|selectors| selectors.resolve_key(name));
        AttributeName { key, kind: AttributeKind::from_name(&name.to_lowercase()) }
    }

    /// Returns the elements that can be the right side of `combinator`, given its `left` side.
    fn step_right(&self, left: &[bool], combinator: Combinator) -> ElementSet {
        let mut right = vec![false; left.len()];
        for (index, element) in self.elements.iter().enumerate() {
            if let Some(neighbor) = element.left_neighbor(combinator) {
                right[index] = left[neighbor] || (is_transitive(combinator) && right[neighbor]);
            }
        }
        right
    }

    /// Returns the elements that can be the left side of `combinator`, given its `right` side.
    fn step_left(&self, right: &[bool], combinator: Combinator) -> ElementSet {
        let mut left = vec![false; right.len()];
        for (index, element) in self.elements.iter().enumerate().rev() {
            if let Some(neighbor) = element.left_neighbor(combinator) {
                left[neighbor] |= right[index] || (is_transitive(combinator) && left[index]);
            }
        }
        left
    }

    /// Removes from `set` the elements that do not match the simple selector `component`.
    fn retain_matches(&self, set: &mut [bool], component: &Component<Simple>) {
        let (matches, expected) = match component {
            Component::Is(list) | Component::Where(list) => (self.match_list(list.slice()), true),
            Component::Negation(list) => (self.match_list(list.slice()), false),
            Component::Has(list) => (self.match_relative_list(list), true),
            Component::Nth(nth) => (self.match_nth(nth), true),
            _ => {
                let test = get_attribute_test(component);
                let test = test.map(|(name, test)| (self.resolve_attribute(&name.0), test));
                for (flag, element) in set.iter_mut().zip(&self.elements).filter(|it| *it.0) {
                    *flag = match test {
                        Some((name, test)) => matches_attribute(element.node, name, test),
                        None => matches_element(element, component),
                    };
                }
                return;
            }
        };
        set.iter_mut().zip(matches).for_each(|(flag, is_match)| *flag &= is_match == expected);
    }

    fn match_nth(&self, nth: &NthSelectorData) -> ElementSet {
        let sibling_group = |element: &Element<'t>| {
            let element_type = (element.node.name(), element.node.namespace_kind() as u8);
            (element.parent_index, nth.ty.is_of_type().then_some(element_type))
        };
        let mut group_sizes = HashMap::<_, i32>::default();
        let positions = Vec::from_iter(self.elements.iter().map(|element| {
            *group_sizes.entry(sibling_group(element)).and_modify(|size| *size += 1).or_insert(1)
        }));
        let is_match = |(element, position): (&Element<'t>, i32)| match (
            element.node,
            group_sizes[&sibling_group(element)],
        ) {
            (Subject::Container(&Container { position, .. }, _), _) => {
                position > 0 && nth.an_plus_b.matches_index(position as i32)
            }
            (_, size) if nth.ty.is_only() => size == 1,
            (_, size) if nth.ty.is_from_end() => nth.an_plus_b.matches_index(size + 1 - position),
            _ => nth.an_plus_b.matches_index(position),
        };
        self.elements.iter().zip(positions).map(is_match).collect()
    }
}

/// Matches a simple selector that depends on `element` alone, and on none of its attributes.
fn matches_element(element: &Element, component: &Component<Simple>) -> bool {
    let node = element.node;
    match component {
        Component::LocalName(name) => {
            let is_html = node.namespace_kind() == NamespaceKind::Html;
            node.name() == &*if is_html { &name.lower_name } else { &name.name }.0
        }
        Component::Empty => {
            matches!(node, Subject::Node(node) if node.first_child().is_none())
        }
        Component::Root | Component::Scope => element.parent_index.is_none(),
        Component::ExplicitUniversalType
        | Component::ExplicitAnyNamespace
        | Component::RelativeSelectorAnchor => true,
        // `|name`, invalid arguments of `:is()`, and syntax that scraper's parser rejects.
        _ => false,
    }
}

fn matches_attribute(node: Subject, name: AttributeName, test: Option<ValueTest>) -> bool {
    let Some(value) = node.attribute(name) else {
        return false;
    };
    test.is_none_or(|(operator, operand, case_sensitivity)| {
        let case_sensitivity = match case_sensitivity {
            ParsedCaseSensitivity::AsciiCaseInsensitive => CaseSensitivity::AsciiCaseInsensitive,
            ParsedCaseSensitivity::AsciiCaseInsensitiveIfInHtmlElementInHtmlDocument
                if node.namespace_kind() == NamespaceKind::Html =>
            {
                CaseSensitivity::AsciiCaseInsensitive
            }
            _ => CaseSensitivity::CaseSensitive,
        };
        operator.eval_str(&value, operand.as_ref(), case_sensitivity)
    })
}

/// Returns the name and the value test of an attribute selector.
fn get_attribute_test(
    component: &Component<Simple>,
) -> Option<(&CssLocalName, Option<ValueTest<'_>>)> {
    Some(match component {
        Component::AttributeInNoNamespaceExists { local_name, .. } => (local_name, None),
        Component::AttributeInNoNamespace { local_name, operator, value, case_sensitivity } => {
            (local_name, Some((*operator, value, *case_sensitivity)))
        }
        Component::AttributeOther(selector) => match &selector.operation {
            ParsedAttrSelectorOperation::Exists => (&selector.local_name, None),
            ParsedAttrSelectorOperation::WithValue { operator, case_sensitivity, value } => {
                (&selector.local_name, Some((*operator, value, *case_sensitivity)))
            }
        },
        _ => return None,
    })
}

fn is_transitive(combinator: Combinator) -> bool {
    matches!(combinator, Combinator::Descendant | Combinator::LaterSibling)
}
