//! A part's data for each of the bodies that have its keys.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::world::BodyId;

/// It also holds the data of templates, under the ids that stand for them, which only `get` and `copy` see.
#[derive(Debug)]
pub(crate) struct PerBody<T>(Arc<BTreeMap<BodyId, T>>);

impl<T> Default for PerBody<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Clone for PerBody<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> std::ops::Index<&BodyId> for PerBody<T> {
    type Output = T;

    fn index(&self, id: &BodyId) -> &T {
        &self.0[id]
    }
}

impl<T> PerBody<T> {
    pub fn get(&self, id: BodyId) -> Option<&T> {
        self.0.get(&id)
    }

    pub fn contains(&self, id: BodyId) -> bool {
        self.0.contains_key(&id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (BodyId, &T)> {
        self.0.iter().take_while(|(id, _)| **id < BodyId::FIRST_TEMPLATE).map(|(id, value)| (*id, value))
    }

    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.iter().map(|(id, _)| id)
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// The number of entries, including those of templates.
    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl<T: Clone> PerBody<T> {
    pub fn set(&mut self, id: BodyId, value: Option<T>) {
        match value {
            Some(value) => _ = Arc::make_mut(&mut self.0).insert(id, value),
            None => self.remove(id),
        }
    }

    pub fn remove(&mut self, id: BodyId) {
        if self.contains(id) {
            Arc::make_mut(&mut self.0).remove(&id);
        }
    }

    pub fn get_mut(&mut self, id: BodyId) -> Option<&mut T> {
        self.contains(id).then(|| Arc::make_mut(&mut self.0).get_mut(&id))?
    }

    /// Gives a body that has been created the data of its template, if that has any.
    pub fn copy(&mut self, template: BodyId, id: BodyId) -> Option<&mut T> {
        self.set(id, self.get(template).cloned());
        self.get_mut(id)
    }
}
