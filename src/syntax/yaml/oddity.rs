//! The words for each place at which YAML 1.2 and the parsers behind Heat's client disagree.

#[derive(Clone, Copy)]
pub(super) struct Oddity {
    pub message: &'static str,
    pub help: &'static str,
}

const fn oddity(message: &'static str, help: &'static str) -> Oddity {
    Oddity { message, help }
}

// What only Heat reads.

pub(super) const TAB_IN_BRACKETS: Oddity =
    oddity("this line inside brackets is indented with a tab", "YAML indents with spaces only");
pub(super) const SHALLOW_IN_BRACKETS: Oddity = oddity(
    "this line inside brackets is not indented enough",
    "indent it further than the key that the brackets belong to",
);
pub(super) const SHALLOW_IN_QUOTES: Oddity = oddity(
    "the later lines of this quoted text are not indented enough",
    "indent them with spaces, further than the key that the text belongs to",
);
pub(super) const SHALLOW_BLOCK_SIGN: Oddity =
    oddity("this block's sign is not indented enough", "move it to the end of the line above");
pub(super) const LONE_DASH: Oddity = oddity("a lone `-` inside brackets needs quotes", "write `'-'`");
pub(super) const TIGHT_COLON: Oddity = oddity("a key needs a space after its `:`", "add the space");
pub(super) const TIGHT_COMMENT: Oddity = oddity("a comment needs a space before its `#`", "add the space");
pub(super) const TIGHT_ALIAS: Oddity = oddity("an alias that is a key needs a space before its `:`", "add the space");
pub(super) const SURROGATES: Oddity =
    oddity("this text spells a character by two `\\u` escapes, as JSON does", "write one, such as `\\U0001F600`");

// What Heat does not read.

pub(super) const TAB: Oddity =
    oddity("Heat does not read a tab at the start of a line, or after a dash", "replace it by spaces, or remove it");
pub(super) const ANCHOR_NAME: Oddity =
    oddity("Heat does not read this anchor's name", "use only ASCII letters, digits, `-` and `_`");
pub(super) const ANCHOR_TWICE: Oddity =
    oddity("Heat does not read an anchor that is defined twice", "give this one a name of its own");
pub(super) const LEADING_COLON: Oddity =
    oddity("Heat does not read text that starts with `:` inside brackets", "put it in quotes");
pub(super) const LEADING_QUESTION_MARK: Oddity =
    oddity("Heat does not read text that starts with `?` inside brackets", "put it in quotes");
pub(super) const KEYLESS_COLON: Oddity =
    oddity("Heat does not read a `:` without a key before it on its line", "write the key just before it");
pub(super) const FINAL_MARKER: Oddity = oddity("Heat does not read a `---` after the document", "remove this line");
pub(super) const BRACES: Oddity = oddity(
    "Heat's client takes a template that starts with `{` for JSON, which this is not",
    "make it JSON, or put a line `---` above it",
);
pub(super) const INDENTED_START: Oddity = oddity(
    "Heat's client strips the indentation of a template's first line, which then does not line up with the others",
    "remove the indentation, or put a line `---` above it",
);
pub(super) const FOREIGN_BREAK: Oddity = oddity(
    "Heat takes this invisible character (U+0085, U+2028 or U+2029) for a line break",
    "remove it, or write it as an escape such as `\\u2028` inside double quotes",
);
