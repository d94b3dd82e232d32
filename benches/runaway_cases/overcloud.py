"""TripleO's overcloud, the largest public input, with a tenth of each limit. So ten times as much meets none."""

import re
from pathlib import Path

from .case import Files, case

PROJECT = Path(__file__).resolve().parents[2]
SOURCES = PROJECT.parent / "shared/corpus/tripleo/files"
ENVIRONMENTS = ("overcloud-resource-registry-puppet.yaml", "required.env.yaml", "site.env.yaml")
# Ten times as much is no deeper.
DEPTHS = ("depth", "nesting", "yaql-depth")

# A test holds this table to the code.
DEFAULTS = re.findall(r"^\| `([\w-]+)` \| ([\d,]+) \|", (PROJECT / "docs/limits.md").read_text(), re.MULTILINE)
TENTHS = " ".join(f"--limit={name}={int(most.replace(',', '')) // 10}" for name, most in DEFAULTS if name not in DEPTHS)
ENTRY = "overcloud.yaml --defaults --reveal " + " ".join(f"-e {name}" for name in ENVIRONMENTS)
OLD, NEW = f"compile {ENTRY} -o old.json", f"compile {ENTRY} --input=CloudDomain=other -o new.json"
DEPLOY = "next old.json --journal journal --reveal"


def sources() -> Files:
    return {str(file.relative_to(SOURCES)): file.read_bytes() for file in SOURCES.rglob("*") if file.is_file()}


for name, command, *preparations in [
    ("compile", f"compile {ENTRY} --warn all"),
    ("resolve", "resolve old.json", OLD),
    ("why", f"why {ENTRY} /outputs/KeystoneURL --all --format=json"),
    ("plan", "plan old.json new.json", OLD, NEW),
    ("next", "next old.json --reveal", OLD),
    ("replay", DEPLOY, OLD, DEPLOY),
    ("change", "next new.json --from old.json --journal journal --reveal", OLD, NEW, DEPLOY),
]:
    sources.__name__ = f"overcloud_{name}"
    case("result", f"{command} {TENTHS}", *preparations)(sources)
