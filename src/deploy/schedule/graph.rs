//! Pieces of work, each of which waits for others. It grows while it is worked off, and knows nothing of what work is.
//!
//! A new vertex waits only for earlier ones, and a vertex is prolonged only by those that it has caused. So there is no cycle.

use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VertexId(pub u32);

struct Vertex<W> {
    work: W,
    /// How many vertices it still waits for.
    awaited: u32,
    followers: Vec<VertexId>,
    is_finished: bool,
}

pub struct Graph<W> {
    vertices: Vec<Vertex<W>>,
    ready: VecDeque<VertexId>,
}

impl<W> Graph<W> {
    pub fn new() -> Self {
        Self { vertices: Vec::new(), ready: VecDeque::new() }
    }

    pub fn add(&mut self, work: W, after: impl IntoIterator<Item = VertexId>) -> VertexId {
        let vertex = VertexId(self.vertices.len() as u32);
        self.vertices.push(Vertex { work, awaited: 0, followers: Vec::new(), is_finished: false });
        self.prolong(vertex, after);
        vertex
    }

    /// Makes a vertex whose turn has come ready once more, `after` others.
    pub fn prolong(&mut self, vertex: VertexId, after: impl IntoIterator<Item = VertexId>) {
        after.into_iter().for_each(|earlier| self.hold(vertex, earlier));
        if self.vertex(vertex).awaited == 0 {
            self.ready.push_back(vertex);
        }
    }

    /// Makes a vertex that is not ready wait for one more.
    pub fn hold(&mut self, vertex: VertexId, earlier: VertexId) {
        if !self.is_finished(earlier) {
            self.vertex(earlier).followers.push(vertex);
            self.vertex(vertex).awaited += 1;
        }
    }

    pub fn finish(&mut self, vertex: VertexId) {
        self.vertex(vertex).is_finished = true;
        for follower in std::mem::take(&mut self.vertex(vertex).followers) {
            self.vertex(follower).awaited -= 1;
            self.prolong(follower, []);
        }
    }

    pub fn next_ready(&mut self) -> Option<VertexId> {
        self.ready.pop_front()
    }

    pub fn is_finished(&self, vertex: VertexId) -> bool {
        self.vertices[vertex.0 as usize].is_finished
    }

    pub fn work(&mut self, vertex: VertexId) -> &mut W {
        &mut self.vertex(vertex).work
    }

    fn vertex(&mut self, vertex: VertexId) -> &mut Vertex<W> {
        &mut self.vertices[vertex.0 as usize]
    }
}
