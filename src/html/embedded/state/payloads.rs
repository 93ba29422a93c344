//! Links the references in serialization formats that are built on JSON.

use foldhash::{HashMap, HashSet};

use super::literal::Parser;
use super::{NULL, State, Value, ValueId};

/// Values may share a string, so hashing strings of any length would take quadratic time.
const MAX_CACHE_KEY_BYTES: usize = 512;

/// If `array` is a flat list of values that refer to each other by index, as Nuxt 3 (devalue) and
/// React Router (turbo-stream) write it, links them and returns the first. Otherwise returns `array`.
pub(super) fn link_flat_array(state: &mut State, array: ValueId) -> ValueId {
    let is_index = |id: ValueId| matches!(state.get_value(id), Value::Number(_));
    let [first, _, ..] = *state.get_items(array) else { return array };
    let is_flat = match state.get_value(first) {
        Value::Object(members) => !members.is_empty() && members.iter().all(|it| is_index(it.1)),
        Value::Array(items) => {
            matches!(items[..], [tag, index] if is_reactive_tag(state, tag) && is_index(index))
        }
        _ => false,
    };
    // A list of records that have only numbers has no strings at the top level.
    let is_string = |id: &ValueId| matches!(state.get_value(*id), Value::String { .. });
    if !is_flat || !state.get_items(array).iter().any(is_string) {
        return array;
    }
    let items = state.get_items(array).to_vec();
    let parse_index = |index: &str| items.get(index.parse::<usize>().ok()?).copied();
    let mut linked = HashSet::default();
    for &item in items.iter().filter(|item| **item != NULL && linked.insert(**item)) {
        let mut value = std::mem::take(&mut state.values[item as usize]);
        let find_target = |id| state.get_text(id).and_then(parse_index).unwrap_or(NULL);
        match &mut value {
            Value::Array(children) => match children[..] {
                [tag, index] if is_reactive_tag(state, tag) => {
                    value = Value::Alias(find_target(index))
                }
                _ => children.iter_mut().for_each(|child| *child = find_target(*child)),
            },
            Value::Object(members) => {
                for (key, child) in members {
                    *child = find_target(*child);
                    let key_id = state.text[key.range()].strip_prefix('_').and_then(parse_index);
                    if let Some(Value::String { text, .. }) = key_id.map(|id| state.get_value(id)) {
                        *key = *text;
                    }
                }
            }
            _ => {}
        }
        state.values[item as usize] = value;
    }
    state.resolve(first)
}

fn is_reactive_tag(state: &State, id: ValueId) -> bool {
    matches!(state.get_text(id), Some("Reactive" | "ShallowReactive" | "Ref" | "ShallowRef"))
}

/// Reads the rows of React's flight format: `ID:JSON` up to a newline, or `ID:TLENGTH,TEXT`.
pub(super) fn read_flight_rows(state: &mut State, mut flight_data: &str) {
    let (first_value, mut rows) = (state.values.len(), HashMap::default());
    let (mut text_rows, mut roots) = (HashSet::default(), Vec::new());
    while let Some((row_id, rest)) = flight_data.split_once(':') {
        let text_row = rest.strip_prefix('T').and_then(|rest| {
            let (length, rest) = rest.split_at(rest.bytes().take(9).position(|byte| byte == b',')?);
            rest[1..].split_at_checked(usize::from_str_radix(length, 16).ok()?)
        });
        let row;
        (row, flight_data) = text_row.or_else(|| rest.split_once('\n')).unwrap_or((rest, ""));
        let value = match text_row {
            Some(_) => Parser::new(state, "").add_string(row),
            // Other rows, such as `I[...]`, describe modules and resources.
            None if row.starts_with(['[', '{', '"']) => Parser::new(state, row).parse_value(),
            None => continue,
        };
        text_rows.extend(text_row.map(|_| value as usize));
        rows.insert(row_id.trim(), value);
        roots.push(value);
    }
    let mut referenced = HashSet::default();
    for index in (first_value..state.values.len()).filter(|index| !text_rows.contains(index)) {
        let Value::String { mut text, decoded } = state.values[index] else { continue };
        state.values[index] = match state.text[text.range()].strip_prefix('$') {
            // `$` alone marks an element.
            None | Some("") => continue,
            // An escaped dollar sign, or a date.
            Some(rest) if rest.starts_with(['$', 'D']) => {
                text.start += if rest.starts_with('$') { 1 } else { 2 };
                Value::String { text, decoded }
            }
            Some(reference) => {
                let target = find_flight_value(state, &rows, reference).unwrap_or(NULL);
                referenced.insert(target);
                Value::Alias(target)
            }
        };
    }
    state.roots.extend(roots.into_iter().filter(|row| !referenced.contains(row)));
}

/// Resolves a reference such as `L1a` or `5:props:children:0`.
fn find_flight_value(
    state: &State,
    rows: &HashMap<&str, ValueId>,
    reference: &str,
) -> Option<ValueId> {
    let mut path = reference.trim_start_matches(['L', '@']).split(':');
    let row = *rows.get(path.next()?)?;
    path.try_fold(row, |parent, key| {
        let index = if key == "props" { Some(3) } else { key.parse().ok() };
        state.get(parent, key).or_else(|| state.get_items(parent).get(index?).copied())
    })
}

/// Links the references of a normalized cache, as Apollo and Relay write it, to its entries.
pub(super) fn link_cache_references(state: &mut State) {
    let get_reference = |id: ValueId| match &state.values[id as usize] {
        Value::Object(members) if members.len() <= 4 => {
            state.find_text(id, &["__ref"]).or_else(|| {
                state.find_text(id, &["type"]).filter(|it| *it == "id")?;
                state.find_text(id, &["id"])
            })
        }
        _ => None,
    };
    let ids = || 0..state.values.len() as ValueId;
    let references: Vec<_> = ids()
        .filter_map(|id| {
            Some((id, get_reference(id).filter(|key| key.len() <= MAX_CACHE_KEY_BYTES)?))
        })
        .collect();
    if references.is_empty() {
        return;
    }
    let mut entries: HashMap<_, _> = references.iter().map(|(_, key)| (*key, NULL)).collect();
    let objects = ids().filter(|id| matches!(state.values[*id as usize], Value::Object(_)));
    for (key, value) in objects
        .flat_map(|id| state.iterate_members(id))
        .filter(|it| it.0.len() <= MAX_CACHE_KEY_BYTES)
    {
        entries.entry(key).and_modify(|entry| *entry = value);
    }
    let links: Vec<_> = references.iter().map(|(id, key)| (*id, entries[key])).collect();
    for (id, entry) in links {
        state.values[id as usize] = Value::Alias(entry);
    }
}
