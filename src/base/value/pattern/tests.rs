use expect_test::expect;

use super::*;

fn python(source: &str) -> Result<Metered, String> {
    Metered::new(source, Syntax::Python, &Limits::default(), &mut 0)
}

fn lenient(source: &str) -> Metered {
    Metered::new(source, Syntax::Lenient, &Limits::default(), &mut 0)
        .unwrap_or_else(|error| panic!("{source}: {error}"))
}

#[track_caller]
fn tells_apart(pattern: &Metered, found: &str, not_found: &str) {
    let results = [found, not_found].map(|text| pattern.search(text, &mut 0));
    assert_eq!(results, [Ok(true), Ok(false)], "{found:?} and {not_found:?}");
}

#[test]
fn syntax_is_read_as_python_reads_it() {
    for (source, found, not_found) in [
        (r"^a$", "a\n", "a\n\n"),
        (r"(?m)^a$", "a\nb", "ab"),
        (r"a\Z", "a", "a\n"),
        (r"[a[]", "[", "]"),
        (r"[]a]", "]", "["),
        (r"[a&&b]", "&", "c"),
        (r"[+--]", ",", "."),
        (r"(?a)^[\w.]\d", "a1", "é1"),
        (r"^a{,2}b{x}", "b{x}", "aaab{x}"),
        (r"(?=x)*\<\101", "<A", "A"),
        (r"a(?:$)?(?:(?!b))+(?=c){2}", "ac", "ab"),
        ("(?x) a [ ] b # [comment", "a b", "ab"),
        (r"(?P<x>a)(b)(?P=x)\2", "abab", "abaa"),
        (r"^(a)?(?(1)b|c)", "ab", "ac"),
        (r"(?<=é)a(?<!ba)", "éa", "ea"),
        (r"^a*+b?a", "aba", "aa"),
        (r"^\w+$", "m²", "cafe\u{301}"),
        (r"\s", "\u{1c}", "\u{200b}"),
        (r"(?a:\w)\w", "aé", "éa"),
        (r"(?x: a ) b", "a b", "ab"),
        (r"(?i)[à-ÿ]σ(?-i:a)", "Éςa", "ÉΣA"),
        (r"\N{EM DASH}[^\ud800-\udfff](?:)*", "—a", "-a"),
        (r"^(\w{1,63}\.){1,127}\w{2,63}$", "www.example.org", "www..org"),
        (r"^(?:ab){2,2000000000}.{1,65535}", "ababc", "abc"),
    ] {
        tells_apart(&python(source).unwrap_or_else(|error| panic!("{source}: {error}")), found, not_found);
    }
}

#[test]
fn groups_hold_what_their_last_round_took() {
    for (source, text, expected) in [
        ("(a*)+", "aa", vec![Some(0..2), Some(2..2)]),
        ("(?:(a)|(b))*", "ab", vec![Some(0..2), Some(0..1), Some(1..2)]),
        ("(a|ab)(c|bcd)?$", "abcd", vec![Some(0..4), Some(0..1), Some(1..4)]),
        ("(?!(a)b)(?=(a))", "ac", vec![Some(0..0), None, Some(0..1)]),
    ] {
        assert_eq!(python(source).unwrap().captures(text, 0, &mut 0), Ok(Some(expected)), "{source}");
    }
}

#[test]
fn only_a_full_match_tries_every_alternative() {
    let pattern = lenient("(?i)a|ab");
    assert_eq!(["AB", "abc", "ab\n"].map(|text| pattern.full_match(text, &mut 0)), [Ok(true), Ok(false), Ok(false)]);
    assert_eq!(["AB", "ba"].map(|text| pattern.match_end(text, &mut 0)), [Ok(Some(1)), Ok(None)]);
}

#[test]
fn what_python_refuses_is_refused() {
    let sources = r"(a a) [a \p{L} [z-a] ^(?i)a (?<n>a) (?<=a|bc) (?P<n>a)(?P<n>b) a{2}{3} a{2,1} ^* * \1(a) (?(2)a)";
    let refusal = |source| format!("{source}  {}\n", python(source).err().unwrap());
    expect![[r#"
        (a  a `(` is never closed
        a)  a `)` closes nothing
        [a  a `[` is never closed
        \p{L}  `\p` is no escape
        [z-a]  a range must run from a character to a later one
        ^(?i)a  flags such as `(?i)` must stand at the very start
        (?<n>a)  a named group is written `(?P<name>…)`
        (?<=a|bc)  a look-behind must span a fixed number of characters
        (?P<n>a)(?P<n>b)  two groups have the same name
        a{2}{3}  a repetition follows another; put the first in `(?:…)`
        a{2,1}  a count must run from less to more
        ^*  an anchor such as `^` cannot be repeated
        *  a repetition follows nothing
        \1(a)  a reference must follow the end of its group
        (?(2)a)  there is no group 2
    "#]]
    .assert_eq(&sources.split(' ').map(refusal).collect::<String>());
    assert_eq!(python(&"(".repeat(100_000)).err().unwrap(), "groups are nested more than 100 deep");
}

#[test]
fn tosca_also_takes_what_other_engines_take() {
    for (source, found, not_found) in [
        ("^a(?i)b(?-i)c", "aBc", "aBC"),
        ("(?<zone>a)(?<zone>b)", "ab", "a"),
        ("(?<=a|bc)d", "bcd", "cd"),
        ("^a{2}{3}", "aaaaaa", "aaaaa"),
        (r"^\w+$", "हिन्दी", "-"),
    ] {
        tells_apart(&lenient(source), found, not_found);
    }
}

/// The steps that it takes to find no match in so many times `a`.
fn cost(source: &str, length: usize) -> Result<u64, Exceeded> {
    let mut limits = Limits::default();
    limits.set(Limit::Backtracking, 10_000);
    let mut steps = 0;
    let found =
        Metered::new(source, Syntax::Lenient, &limits, &mut 0).unwrap().search(&"a".repeat(length), &mut steps)?;
    assert!(!found, "{source}");
    Ok(steps)
}

#[test]
fn a_match_tries_no_fork_twice_at_one_place() {
    for source in ["(a+)+b", "(a|aa)*b", ".*.*b", "a*?a*?b", r"^(\w+\s?){1,20}b", "(?<=a)a*b", "^(?=.*a)(?!.*b).{8,}b"]
    {
        let [short, long] = [200, 2_000].map(|length| cost(source, length).unwrap());
        assert!(long < 12 * short, "{source}: {short}, then {long}");
    }
}

#[test]
fn a_match_that_grows_faster_than_its_text_stops() {
    for source in [r"^(a|aa)+\1b", r"(a)\1a*b", "a*+b", "(?=a*b)a", "(?:(?=a*$)a)*b", "a{1,5000}b"] {
        assert!(cost(source, 10).is_ok(), "{source}");
        assert_eq!(cost(source, 8_000), Err(Exceeded { limit: Limit::Backtracking, bound: 10_000 }), "{source}");
    }
    assert!(cost("(?:(?:){4000000000}){4000000000}", 0).is_err());
}

#[test]
fn marking_visits_changes_no_match() {
    let pieces = ["a", "b", ".", "(", "(", ")", ")*", ")+?", "){2,3}", ")?", "|", "*", "+", "*?", "$", "(?=", "(?>"];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..10_000 {
        let source: String = (0..random.usize(..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let Ok(mut tree) = parse::parse(&source, Syntax::Python) else { continue };
        let marking = python(&source).unwrap();
        tree.reads_groups = true;
        let plain = Metered { program: compile::compile(&tree), ..python(&source).unwrap() };
        let text: String = (0..random.usize(..7)).map(|_| random.char('a'..='b')).collect();
        assert_eq!(marking.captures(&text, 0, &mut 0), plain.captures(&text, 0, &mut 0), "{source} on {text}");
    }
}
