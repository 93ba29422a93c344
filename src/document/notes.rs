//! Detects the author's own asides, which are content whatever their element.

use super::{AttributeKind, Container, Hints, ROOT, Record, Store, Tag};

/// An element with more words is not a note if it contains most of the page's words.
const MAX_DOMINANT_NOTE_WORDS: u32 = 150;

const MAX_LABEL_BYTES: usize = 40;

const CALLOUT_LABELS: &str = "note|tip|pro tip|hint|warning|caution|danger|important|attention|\
    example|good to know|key facts|key points|key takeaways|at a glance|in brief|summary|\
    hinweis|tipp|achtung|warnung|wichtig|remarque|astuce|avertissement|à retenir|nota|consejo|\
    advertencia|importante|attenzione|dica|aviso|let op|uwaga|примечание|внимание|совет|\
    注意|提示|警告|注|ヒント|참고|주의";

const INGREDIENTS_LABELS: &str = "ingredients|you will need|you'll need|you’ll need|zutaten|\
    ingrédients|ingredientes|ingredienti|ingrediënten|ingredienser|składniki|suroviny|\
    hozzávalók|malzemeler|ainekset|υλικά|ингредиенты|材料|食材|用料|재료";

/// The type of an author's aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoteKind {
    /// An admonition, a topic or a box of key facts.
    Callout,
    /// A footnote, endnote or sidenote, or a list of them.
    Footnote,
    /// The ingredients or instructions of a recipe.
    Ingredients,
}

/// Classifies the containers of one store.
#[derive(Default)]
pub(super) struct NoteDetector {
    /// The number of words in each container. Computed on first use.
    word_counts: Vec<u32>,
    /// No block before this index is in a container that is still to be classified.
    next_block_index: usize,
}

impl NoteDetector {
    /// Returns the note type of container `id` itself, given its `hints` and `role`.
    #[inline]
    pub fn detect(
        &mut self,
        store: &Store,
        id: usize,
        hints: Hints,
        role: &str,
    ) -> Option<NoteKind> {
        let note_hints = Hints::CALLOUT | Hints::FOOTNOTE | Hints::SIDE_NOTE | Hints::INGREDIENTS;
        let is_aside = store.containers[id].tag == Tag::Aside;
        if !hints.intersects(note_hints) && role.is_empty() && !is_aside {
            return None;
        }
        self.classify(store, id, hints, role)
    }

    #[cold]
    fn classify(&mut self, store: &Store, id: usize, hints: Hints, role: &str) -> Option<NoteKind> {
        let container = &store.containers[id];
        let boilerplate_hints = Hints::PROMOTION
            | Hints::ADVERT
            | Hints::RELATED
            | Hints::CONSENT
            | Hints::COMMENTS
            | Hints::MENU
            | Hints::FILTER;
        let is_aside = container.tag == Tag::Aside || role == "complementary";
        let kind = match role {
            "doc-footnote" | "doc-endnote" | "doc-endnotes" => return Some(NoteKind::Footnote),
            "note" | "doc-tip" | "doc-notice" | "doc-example" => NoteKind::Callout,
            _ if hints.intersects(boilerplate_hints) => return None,
            _ if hints.intersects(Hints::FOOTNOTE | Hints::SIDE_NOTE) => NoteKind::Footnote,
            _ if hints.intersects(Hints::INGREDIENTS) => NoteKind::Ingredients,
            _ if hints.intersects(Hints::AUTHOR) => return None,
            _ if hints.intersects(Hints::CALLOUT) && can_be_callout(container) => NoteKind::Callout,
            _ if !is_aside => return None,
            _ if hints.intersects(Hints::ADMONITION_TYPE)
                || has_class(store, container, "topic") =>
            {
                NoteKind::Callout
            }
            _ => classify_label(self.find_first_text(store, id)?)?,
        };
        let is_page_body = kind == NoteKind::Callout
            && self.count_words(store, id)
                > MAX_DOMINANT_NOTE_WORDS.max(self.count_words(store, ROOT as usize) / 2);
        (!is_page_body).then_some(kind)
    }

    /// Returns the text of the first or, after an icon, second block in container `id`. Containers
    /// are numbered in the order of their first blocks, and `id` must not decrease between calls.
    fn find_first_text<'s>(&mut self, store: &'s Store, id: usize) -> Option<&'s str> {
        let is_outside = |record: &&Record| (record.container as usize) < id;
        self.next_block_index +=
            store.records[self.next_block_index..].iter().take_while(is_outside).count();
        let mut records = store.records[self.next_block_index..].iter().take(2);
        let record = records.find(|record| record.words > 0)?;
        let mut ancestors = store.ancestors(record.container).take(8);
        ancestors
            .any(|(ancestor, _)| ancestor as usize == id)
            .then(|| &store.text[record.text.range()])
    }

    fn count_words(&mut self, store: &Store, id: usize) -> u32 {
        if self.word_counts.is_empty() {
            self.word_counts = vec![0; store.containers.len()];
            for record in &store.records {
                self.word_counts[record.container as usize] += record.words;
            }
            for (id, container) in store.containers.iter().enumerate().skip(1).rev() {
                self.word_counts[container.parent as usize] += self.word_counts[id];
            }
        }
        self.word_counts[id]
    }
}

/// Whether the element can be a box. On other elements, a name such as `note` only sets a style.
fn can_be_callout(container: &Container) -> bool {
    use Tag::*;
    matches!(container.tag, Div | Aside | Section | P | Blockquote | Details | Table | Other)
}

fn has_class(store: &Store, container: &Container, name: &str) -> bool {
    let class = store.attributes.text(container.attribute(AttributeKind::Class));
    class.split_ascii_whitespace().any(|class_name| class_name == name)
}

/// Classifies an aside by its first `text`, such as `Tip: …` or `Ingredients (serves 4)`.
fn classify_label(text: &str) -> Option<NoteKind> {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let label = text.split([':', '：', '(', '（', '!', '\n']).next()?.trim_end();
    let label = (label.len() <= MAX_LABEL_BYTES).then(|| label.to_lowercase())?;
    let is_prefix =
        |name: &[u8]| matches!(label.as_bytes().strip_prefix(name), Some([] | [b' ', ..]));
    let split_names = |names: &'static str| names.as_bytes().split(|byte| *byte == b'|');
    if split_names(CALLOUT_LABELS).any(|name| name == label.as_bytes()) {
        Some(NoteKind::Callout)
    } else {
        split_names(INGREDIENTS_LABELS).any(is_prefix).then_some(NoteKind::Ingredients)
    }
}

#[cfg(test)]
mod tests {
    use super::NoteKind::{self, *};
    use crate::{Document, Landmark};

    fn classify_last_block(html: &str) -> (Option<NoteKind>, Option<Landmark>) {
        let document = Document::parse(html).unwrap();
        let block = document.blocks().last().unwrap();
        (block.container().note, block.region())
    }

    #[test]
    fn notes_are_detected_by_class_role_or_label() {
        for (html, expected) in [
            ("<div class='admonition warning'><p>a", Callout),
            ("<aside class=doc-aside--tip><div><p>a", Callout),
            ("<aside class=topic><p>a", Callout),
            ("<aside role=doc-notice><p>a", Callout),
            ("<aside class=mt-4><p>💡 Tip: a<p>b", Callout),
            ("<aside class=sidenote>a", Footnote),
            ("<aside class=footnote-list><aside role=doc-footnote><p>a", Footnote),
            ("<p class=MsoFootnoteText>a", Footnote),
            ("<aside><h2>Zutaten für 4 Personen</h2><ul><li>a", Ingredients),
            ("<ul><li itemprop=recipeIngredient>a", Ingredients),
            ("<div class=wprm-recipe-instructions><p>a", Ingredients),
        ] {
            assert_eq!(classify_last_block(html), (Some(expected), None), "{html}");
        }
    }

    #[test]
    fn sidebars_promotions_and_page_wrappers_are_not_notes() {
        let long_note = format!("<div class=note><p>{}", "word ".repeat(200));
        for html in [
            "<aside class=sidebar><h2>Elsewhere</h2><p>a",
            "<div class='callout newsletter'><p>a",
            "<div class=topic><p>a",
            "<div class=note><h1>a</h1><p>b",
            &long_note,
        ] {
            assert_eq!(classify_last_block(html).0, None, "{html}");
        }
    }
}
