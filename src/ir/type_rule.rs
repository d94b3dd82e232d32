//! What one of Heat's resource types asks of its properties together, beyond their schemas.
//!
//! These are built in, as the meanings of functions are, so the IR does not spell them out.

/// Steps with dots between them, where `*` is each item of a list and no step at all is the value itself.
///
/// It starts at what its rule is [`within`](TypeRule::within). With a `/` first it starts at the resource, which has
/// its `properties` as the plugin gets them, the same as `written`, its `metadata` and its `update_policy`.
pub type Path = &'static str;

#[derive(Clone, Copy, Debug)]
pub struct TypeRule {
    /// The maps that are each held to it, from the resource on.
    pub within: Path,
    /// It applies only where all of these hold.
    pub when: &'static [Test],
    pub demand: Demand,
    /// The message, where one that is put together from the tests would not be clear.
    pub words: Option<&'static str>,
    pub help: Option<&'static str>,
}

/// True, false, or not known yet.
#[derive(Clone, Copy, Debug)]
pub enum Test {
    /// It has a value, be that an empty one.
    Set(Path),
    /// It has a value other than `""`, `0`, `false`, `[]` and `{}`.
    Filled(Path),
    /// It is one of these.
    Is(Path, &'static [&'static str]),
    /// At least so many items of the list pass all of these.
    Items(Path, usize, &'static [Test]),
    Any(&'static [Test]),
    Not(&'static Test),
}

#[derive(Clone, Copy, Debug)]
pub enum Demand {
    /// None of them holds.
    Forbids(&'static [Test]),
    /// At least one of them holds.
    Needs(&'static [Test]),
    /// At most one of them holds.
    Exclusive(&'static [Test]),
    /// The first is not greater than the second.
    Ordered(Path, Path),
    Between(Path, i64, i64),
    Equal(Path, Path),
    /// The sum of all the others is not greater than the first.
    Covers(Path, &'static [Path]),
    /// No two of these share a value. A list stands for its items.
    Distinct(&'static [Path]),
    /// Each of the first is one of the second.
    Among(Path, Path),
    /// The text passes a test, whose words complete "it must …".
    Spelt(Path, fn(&str) -> bool, &'static str),
    /// No key of the map is a property of the type, or one of these.
    FurtherKeys(Path, &'static [&'static str]),
    /// `OS::Heat::Delay` ends within so many seconds. It only warns, as a stack may be given longer.
    EndsWithin(u32),
    /// Each is the name of a resource of the same template.
    NamesResource(Path),
    /// It is a resource of the same template, of one of these types, and one that this waits for.
    RefersTo(Path, &'static [&'static str]),
    /// If it is a resource of the same template that has this property, that has this value.
    TargetHas(Path, &'static str, &'static str),
}

impl Demand {
    /// The rule that always asks this of a resource's properties.
    pub const fn rule(self) -> TypeRule {
        TypeRule { within: "properties", when: &[], demand: self, words: None, help: None }
    }

    pub const fn when(self, when: &'static [Test]) -> TypeRule {
        TypeRule { when, ..self.rule() }
    }
}

impl TypeRule {
    pub const fn within(self, within: Path) -> Self {
        Self { within, ..self }
    }

    pub const fn says(self, words: &'static str) -> Self {
        Self { words: Some(words), ..self }
    }

    pub const fn help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }
}
