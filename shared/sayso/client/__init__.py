"""The Python client, and a model for every public message. It loads no server code."""

from sayso.api.approvals import Approval, ApprovalDecision, ApprovalResolution
from sayso.api.audit import AuditItem, Head, Verification
from sayso.api.catalog import Changes, Explanation, Imported, Skill, SkillSummary
from sayso.api.events import AUDIT_TYPES, AuditEvent, RunUpdate
from sayso.api.plans import Plan, PlanDecision, PlanStep, ProposedStep
from sayso.api.runs import ClientTool, KafkaRunRequest, Rejection, Run, RunRequest, Step, TextDelta, Wait
from sayso.catalog.document import Document
from sayso.client.clients import AsyncClient, Client

__all__ = [
    "AUDIT_TYPES",
    "Approval",
    "ApprovalDecision",
    "ApprovalResolution",
    "AsyncClient",
    "AuditEvent",
    "AuditItem",
    "Changes",
    "Client",
    "ClientTool",
    "Document",
    "Explanation",
    "Head",
    "Imported",
    "KafkaRunRequest",
    "Plan",
    "PlanDecision",
    "PlanStep",
    "ProposedStep",
    "Rejection",
    "Run",
    "RunRequest",
    "RunUpdate",
    "Skill",
    "SkillSummary",
    "Step",
    "TextDelta",
    "Verification",
    "Wait",
]
