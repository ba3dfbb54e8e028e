//! An ordered map, as short sorted runs: a B-tree of two levels.
//!
//! A stream needs several, each of other types, and each `BTreeMap` would add some 10 kB to the download.

use std::borrow::Borrow;

const LONGEST_RUN: usize = 128;

#[derive(Clone)]
pub struct Sorted<K, V> {
    /// None is empty.
    runs: Vec<Vec<(K, V)>>,
    len: usize,
}

impl<K, V> Default for Sorted<K, V> {
    fn default() -> Self {
        Self { runs: Vec::new(), len: 0 }
    }
}

impl<K: Ord, V> Sorted<K, V> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The run for a key, and where in it the key is or would go.
    #[inline(never)]
    fn find<Q: Ord + ?Sized>(&self, key: &Q) -> (usize, Result<usize, usize>)
    where
        K: Borrow<Q>,
    {
        let run = self.runs.partition_point(|run| run[0].0.borrow() <= key).saturating_sub(1);
        (run, self.runs.get(run).map_or(Err(0), |run| run.binary_search_by(|(other, _)| other.borrow().cmp(key))))
    }

    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        let (run, at) = self.find(key);
        at.ok().map(|at| &self.runs[run][at].1)
    }

    pub fn get_mut<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        let (run, at) = self.find(key);
        at.ok().map(|at| &mut self.runs[run][at].1)
    }

    /// Returns the value that the key had.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let (index, at) = match self.find(&key) {
            (run, Ok(at)) => return Some(std::mem::replace(&mut self.runs[run][at].1, value)),
            (run, Err(at)) => (run, at),
        };
        self.len += 1;
        match self.runs.get_mut(index) {
            Some(run) if run.len() < LONGEST_RUN => run.insert(at, (key, value)),
            Some(run) => {
                let mut upper = run.split_off(LONGEST_RUN / 2);
                match at.checked_sub(run.len()) {
                    Some(at) => upper.insert(at, (key, value)),
                    None => run.insert(at, (key, value)),
                }
                self.runs.insert(index + 1, upper);
            }
            None => self.runs.push(vec![(key, value)]),
        }
        None
    }

    pub fn remove<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let (index, Ok(at)) = self.find(key) else { return None };
        let run = &mut self.runs[index];
        let (_, value) = run.remove(at);
        self.len -= 1;
        if run.is_empty() {
            self.runs.remove(index);
        } else if run.len() * 8 < run.capacity() {
            run.shrink_to(run.len() * 2);
        }
        Some(value)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &(K, V)> + Clone {
        self.runs.iter().flatten()
    }

    /// From the first key that is not below this one.
    pub fn iter_from(&self, key: &K) -> impl Iterator<Item = &(K, V)> + use<'_, K, V> {
        let (run, Ok(at) | Err(at)) = self.find(key);
        self.runs[run..].iter().flatten().skip(at)
    }

    /// How many keys are below this one.
    pub fn rank(&self, key: &K) -> usize {
        let (run, Ok(at) | Err(at)) = self.find(key);
        self.runs[..run].iter().map(Vec::len).sum::<usize>() + at
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.runs.iter_mut().flatten().map(|(_, value)| value)
    }
}
