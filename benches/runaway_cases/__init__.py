"""The cases of `runaways.py`. Importing a module adds its cases."""

from . import dialects, explaining, hot, journals, keeping, overcloud, plans, tosca, workflows
from .case import CASES, Case

__all__ = [
    "CASES",
    "Case",
    "dialects",
    "explaining",
    "hot",
    "journals",
    "keeping",
    "overcloud",
    "plans",
    "tosca",
    "workflows",
]
