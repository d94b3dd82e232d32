//! What the form of a pattern says about the work that the engine does not count.

/// How often a match may read far, which the engine does not count. A part reads far if it is a look-around or is
/// atomic, and holds a repetition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    Never,
    /// At each backtracking step.
    EachStep,
    /// Also at each character, as the part is repeated itself.
    EachCharacter,
}

/// Follows a pattern's translation. Each place is an offset in that.
#[derive(Default)]
pub struct Gauge {
    /// Whether a part needs backtracking. Without one, a match takes a single pass over the text.
    pub backtracks: bool,
    pub reach: Reach,
    last_repetition: Option<usize>,
    last_far_part: Option<usize>,
}

impl Gauge {
    pub fn repetition(&mut self, at: usize, is_possessive: bool) {
        self.last_repetition = Some(at);
        if is_possessive {
            self.atomic_part(at, at);
        }
    }

    /// A look-around is one too: the engine never backtracks into it.
    pub fn atomic_part(&mut self, start: usize, end: usize) {
        self.backtracks = true;
        if self.last_repetition >= Some(start) {
            self.last_far_part = Some(end);
            self.reach = self.reach.max(Reach::EachStep);
        }
    }

    pub fn repeated_group(&mut self, start: usize) {
        if self.last_far_part > Some(start) {
            self.reach = Reach::EachCharacter;
        }
    }
}

/// Roughly how often counted repetitions, such as `{1,255}`, copy what they repeat.
pub fn copies(source: &str) -> u64 {
    let bounds = source.split('{').skip(1).filter_map(|rest| rest.split('}').next()?.rsplit(',').next()?.parse().ok());
    let combine = if source.contains("){") { u64::saturating_mul } else { u64::saturating_add };
    bounds.fold(1, |copies, bound: u64| combine(copies, bound.max(1)))
}
