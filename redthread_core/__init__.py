"""redthread's plugin API. What is exported here stays; the submodules may change."""

from redthread_core.declarations import (
    Case,
    Check,
    Need,
    PlanRepair,
    Reader,
    Repair,
    Rung,
    check,
    reader,
    rung,
)
from redthread_core.errors import (
    ContextError,
    InputError,
    ProviderError,
    Skip,
    TransientError,
    UnreachableError,
)
from redthread_core.facts import Fact, FactKind, Ledger, Source
from redthread_core.findings import Finding, Kind, Related, Scope, Severity
from redthread_core.history import Memory, Past
from redthread_core.hooks import API_VERSION, hookimpl, require_api
from redthread_core.model import (
    Capabilities,
    Connection,
    Installed,
    Model,
    Provider,
    Reply,
    Request,
    Watcher,
    estimate_tokens,
)
from redthread_core.scene import Scene
from redthread_core.spans import Edit, Span
from redthread_core.story import Beat, Character, Plan, SceneSpec, Story, Thread, Transition, Voice
from redthread_core.structured import ask_json, object_schema
from redthread_core.text import Text, count_words, words_in

__all__ = [
    "API_VERSION",
    "Beat",
    "Capabilities",
    "Case",
    "Character",
    "Check",
    "Connection",
    "ContextError",
    "Edit",
    "Fact",
    "FactKind",
    "Finding",
    "InputError",
    "Installed",
    "Kind",
    "Ledger",
    "Memory",
    "Model",
    "Need",
    "Past",
    "Plan",
    "PlanRepair",
    "Provider",
    "ProviderError",
    "Reader",
    "Related",
    "Repair",
    "Reply",
    "Request",
    "Rung",
    "Scene",
    "SceneSpec",
    "Scope",
    "Severity",
    "Skip",
    "Source",
    "Span",
    "Story",
    "Text",
    "Thread",
    "TransientError",
    "Transition",
    "UnreachableError",
    "Voice",
    "Watcher",
    "ask_json",
    "check",
    "count_words",
    "estimate_tokens",
    "hookimpl",
    "object_schema",
    "reader",
    "require_api",
    "rung",
    "words_in",
]
