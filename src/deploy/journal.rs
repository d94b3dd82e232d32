//! Reads the lines of a journal. It knows no IR, and quotes no value, as any may be a secret.

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::id::{TaskId, VERSION};
use crate::base::diag::{Code, Diagnostic, Message, did_you_mean, message};
use crate::base::limits::Limits;
use crate::base::source::Span;
use crate::base::value::{Text, Value, json};
use crate::base::work::{self, Meter};
use crate::ir::{self, Named};

const KEYS: [&str; 10] =
    ["task", "outputs", "id", "attributes", "properties", "capabilities", "failed", "again", "version", "note"];

#[derive(Clone)]
pub struct Line {
    pub at: Span,
    pub entry: Entry,
}

#[derive(Clone)]
pub enum Entry {
    Report(Box<Report>),
    /// Starts another run of a workflow.
    Again(Text),
    /// It has only a `version` or a `note`.
    Remark,
}

#[derive(Clone)]
pub struct Report {
    /// As written.
    pub task: Text,
    pub id: TaskId,
    pub outputs: Named<Value>,
    pub physical_id: Option<Text>,
    pub values: Values,
    pub capabilities: Vec<(Text, Values)>,
    pub failed: Option<Text>,
}

/// Of a node or a capability.
#[derive(Clone)]
pub struct Values {
    pub attributes: Named<Value>,
    pub properties: Named<Value>,
}

pub struct Journal {
    pub lines: Vec<Line>,
    /// The warning for a last line that a crash has cut short.
    pub torn: Option<Diagnostic>,
    /// The place of a further line.
    pub end: Span,
}

/// `start` is the place of the file's first line.
pub fn read(bytes: &[u8], start: Span, limits: &Limits) -> Result<Journal, Box<Diagnostic>> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // A crash may cut a character in two.
    let is_malformed = is_malformed && !text.ends_with(char::REPLACEMENT_CHARACTER);
    let mut journal = Journal { lines: Vec::new(), torn: None, end: start };
    let mut meter = Meter::new(limits);
    // Whoever appends a line may have marked its encoding again.
    for line in text.split_inclusive('\n').map(|line| line.trim_start_matches('\u{feff}')) {
        let at = journal.end;
        let depth = ir::check_depth(line, limits);
        depth.and_then(|()| meter.spend(cost(line))).map_err(|exceeded| Diagnostic::exceeded(exceeded, at))?;
        if !line.ends_with('\n') && is_cut_short(line) {
            let warning = Diagnostic::warning(Code::BadJournal, at, "the last line is cut short, so it is ignored");
            journal.torn = Some(warning.help("remove it before you append to the journal"));
            break;
        }
        if is_malformed && line.contains(char::REPLACEMENT_CHARACTER) {
            return Err(damaged(at, "it is not text".into()));
        }
        journal.lines.extend(read_line(line, at)?);
        journal.end.line += 1;
    }
    Ok(journal)
}

/// The work of reading and keeping a line. It goes by the signs with which maps, lists and their parts start.
fn cost(line: &str) -> u64 {
    let of_byte = |byte| match byte {
        b'{' => work::JSON_MAP,
        b'[' | b',' => work::JSON_PART,
        _ => 1,
    };
    work::LINE + line.bytes().map(of_byte).sum::<u64>()
}

/// A file system may leave zeros in the place of what it has not written yet.
fn is_cut_short(line: &str) -> bool {
    let written = line.trim_end_matches(['\0', char::REPLACEMENT_CHARACTER]);
    !line.trim().is_empty() && ir::from_json::<Json>(written).is_err_and(|error| error.is_eof())
}

/// Nothing for a blank one.
fn read_line(text: &str, at: Span) -> Result<Option<Line>, Box<Diagnostic>> {
    if text.trim().is_empty() {
        return Ok(None);
    }
    let json = ir::from_json(text).map_err(|error| {
        let damaged = damaged(at, ir::reason(&error).into());
        damaged.help("each line is one JSON object; remove what a crash has cut short before you append")
    })?;
    let Json::Object(fields) = json else { return Err(damaged(at, "it is no JSON object".into())) };
    entry(Fields(fields))
        .map(|entry| Some(Line { at, entry }))
        .map_err(|(reason, help)| damaged(at, reason).help_if(help).into())
}

fn damaged(at: Span, reason: Message) -> Box<Diagnostic> {
    Diagnostic::error(Code::BadJournal, at, message!("this line of the journal cannot be read: {}", reason)).into()
}

/// A reason, and advice.
type Fault = (Message, Option<String>);

fn entry(mut fields: Fields) -> Result<Entry, Fault> {
    if let Some(key) = fields.0.keys().find(|key| !KEYS.contains(&key.as_str())) {
        let help = did_you_mean(key, KEYS).unwrap_or_else(|| "a deployer may keep its own data under `note`".into());
        return Err((message!("a line has no key {}", key.as_str()), Some(help)));
    }
    fields.0.remove("note");
    let (stated, task) = (fields.take("version"), fields.text("task")?);
    let version = stated.map(|version| version.as_u64().ok_or((message!("`version` must be a number"), None)));
    let mut versions =
        version.transpose()?.into_iter().chain(task.as_deref().and_then(TaskId::version_of).map(u64::from));
    if let Some(other) = versions.find(|version| *version != u64::from(VERSION)) {
        let reason = message!("it has version {other}, but this toscac reads version {VERSION}");
        return Err((reason, Some("use a newer toscac".into())));
    }
    let entry = if let Some(task) = task {
        Entry::Report(Box::new(report(task, &mut fields)?))
    } else if let Some(workflow) = fields.text("again")? {
        Entry::Again(workflow)
    } else {
        Entry::Remark
    };
    match (fields.0.keys().next(), &entry) {
        (None, _) => Ok(entry),
        (Some(_), Entry::Remark) => Err(("it names no `task`".into(), None)),
        (Some(key), _) => Err((message!("`{key}` does not go with its other keys"), None)),
    }
}

fn report(task: Text, fields: &mut Fields) -> Result<Report, Fault> {
    let help = "report a task under its `id`, as `toscac next` has printed that";
    let id = TaskId::read(&task).ok_or_else(|| (message!("no task has the id {}", task), Some(help.into())))?;
    let capability = |(name, part): (String, Json)| {
        let mut part = Fields(object(part, "a capability")?);
        let values = part.values()?;
        let is_whole = part.0.is_empty().then_some((name.into(), values));
        is_whole.ok_or((message!("a capability has only `attributes` and `properties`"), None))
    };
    Ok(Report {
        task,
        id,
        outputs: fields.named("outputs")?,
        physical_id: fields.text("id")?,
        values: fields.values()?,
        capabilities: fields.object("capabilities")?.into_iter().map(capability).collect::<Result<_, _>>()?,
        failed: fields.text("failed")?,
    })
}

/// The keys of an object that are not read yet. One whose value is null counts as absent.
struct Fields(Map<String, Json>);

impl Fields {
    fn take(&mut self, key: &str) -> Option<Json> {
        self.0.remove(key).filter(|json| !json.is_null())
    }

    fn text(&mut self, key: &str) -> Result<Option<Text>, Fault> {
        let text =
            |json: Json| json.as_str().map(Text::from).ok_or_else(|| (message!("`{key}` must be a string"), None));
        self.take(key).map(text).transpose()
    }

    fn object(&mut self, key: &str) -> Result<Map<String, Json>, Fault> {
        self.take(key).map_or(Ok(Map::new()), |json| object(json, &format!("`{key}`")))
    }

    fn named(&mut self, key: &str) -> Result<Named<Value>, Fault> {
        Ok(self.object(key)?.iter().map(|(name, json)| (name.into(), value(json))).collect())
    }

    fn values(&mut self) -> Result<Values, Fault> {
        Ok(Values { attributes: self.named("attributes")?, properties: self.named("properties")? })
    }
}

fn object(json: Json, what: &str) -> Result<Map<String, Json>, Fault> {
    if let Json::Object(entries) = json { Ok(entries) } else { Err((message!("{what} must be an object"), None)) }
}

/// A deployer may hand back a tagged value as it got it. Any other key is plain, whatever it starts with.
fn value(json: &Json) -> Value {
    match json {
        Json::Array(items) => Value::list(items.iter().map(value)),
        Json::Object(entries) => {
            let is_tagged = ["$scalar", "$map", "$float", json::TAG].iter().any(|tag| entries.contains_key(*tag));
            let tagged = is_tagged.then(|| Value::deserialize(json).ok()).flatten();
            tagged.unwrap_or_else(|| Value::map(entries.iter().map(|(key, part)| (key.as_str(), value(part)))))
        }
        scalar => Value::deserialize(scalar).unwrap_or_default(),
    }
}
