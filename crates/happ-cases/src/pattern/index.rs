//! Finds the item that a pattern probably means, so that a long list in another order costs no
//! comparison of each with each. A wrong guess costs only time.

use std::collections::HashMap;

use super::tree::Pattern;
use crate::value::{Value, members, pack};

/// The fields that lead to a part of an item.
type Path = Vec<Value>;

pub(super) struct Index<'a> {
    items: &'a [Value],
    /// By some paths, and then by what the items have there.
    places: HashMap<Vec<u8>, HashMap<Vec<u8>, Vec<usize>>>,
}

impl<'a> Index<'a> {
    pub(super) fn new(items: &'a [Value]) -> Self {
        let places = HashMap::new();
        Self { items, places }
    }

    /// An item that has the very values that the pattern states. None is given twice for the same.
    pub(super) fn guess(&mut self, pattern: &Pattern) -> Option<usize> {
        let (paths, values): (Vec<Path>, Vec<Value>) = stated(pattern, &[]).into_iter().unzip();
        let all = Value::Array(paths.iter().cloned().map(Value::Array).collect());
        let places = self.places.entry(pack(&all)).or_insert_with(|| {
            let mut places: HashMap<_, Vec<_>> = HashMap::new();
            for (place, item) in self.items.iter().enumerate().rev() {
                let own = paths.iter().map(|it| part(item, it).unwrap_or(Value::Nil));
                places
                    .entry(pack(&Value::Array(own.collect())))
                    .or_default()
                    .push(place);
            }
            places
        });
        places.get_mut(&pack(&Value::Array(values)))?.pop()
    }
}

fn stated(pattern: &Pattern, path: &[Value]) -> Vec<(Path, Value)> {
    if let Pattern::Equals(value) = pattern {
        return vec![(path.to_vec(), value.clone())];
    }
    let Pattern::Map { fields, .. } = pattern else {
        return Vec::new();
    };
    let inner =
        |(key, it): &(Value, Pattern)| stated(it, &[path, std::slice::from_ref(key)].concat());
    fields.iter().flat_map(inner).collect()
}

fn part(item: &Value, path: &[Value]) -> Option<Value> {
    match path.split_first() {
        None => Some(item.clone()),
        Some((key, rest)) => part(&members(item)?.iter().find(|it| it.0 == *key)?.1, rest),
    }
}
