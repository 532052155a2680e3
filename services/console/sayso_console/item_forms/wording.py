"""The words of the forms. Everything here is optional: a list or a field that is missing gets words from its model."""

import ast
import inspect
import re
import sys
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from pydantic import BaseModel


class ListWords(NamedTuple):
    title: str
    noun: str
    icon: str = "box"
    about: str = ""
    columns: tuple[str, ...] = ()
    """The paths of the fields that the list shows."""


_LISTS = {
    "agents": ListWords(
        "Agents",
        "agent",
        "agent",
        "An agent is a model with instructions, and the actions and skills that it may use.",
        ("model", "actions"),
    ),
    "actions": ListWords(
        "Actions",
        "action",
        "bolt",
        "An action is one of your own tools that agents may call, such as an HTTP endpoint.",
        ("kind", "riskLevel"),
    ),
    "models": ListWords(
        "Models", "model", "skill", "A model is the language model that an agent runs on.", ("provider", "model")
    ),
    "users": ListWords(
        "People",
        "person",
        "people",
        "People start runs and decide. Each signs in with a key, or through single sign-on.",
        ("roles", "admin", "readOnly", "status"),
    ),
    "roles": ListWords(
        "Roles",
        "role",
        "people",
        "A role is a group of people, which rules and permissions can name.",
        ("canShareSkills", "canAudit"),
    ),
    "budgets": ListWords(
        "Budgets",
        "budget",
        "money",
        "A budget limits the total of an action's calls over a period, across all runs.",
        ("action", "limit", "over"),
    ),
    "notifications": ListWords(
        "Notifications", "notification", "mail", "A notification tells people that a decision waits.", ("format",)
    ),
    "mcpServers": ListWords(
        "MCP servers", "MCP server", "globe", "Add an MCP server, and then import its tools as actions.", ("stdio",)
    ),
    "credentials": ListWords(
        "OAuth credentials",
        "OAuth credential",
        "key",
        "A credential gets the OAuth tokens with which actions are called.",
        ("perUser",),
    ),
    "searchScopes": ListWords(
        "Search scopes", "search scope", "search", "A search scope is a collection of documents that agents may search."
    ),
    "settings": ListWords(
        "Workspace settings", "settings", "settings", "Time-outs, retention, default approvers and single sign-on."
    ),
    "secrets": ListWords("Secrets", "secret", "key", "A secret holds an API key or a token, and is never shown again."),
    "skills": ListWords("Skills", "skill", "skill"),
    "toolPolicy": ListWords("Tool policy", "rule", "shield", "Rules say which calls ask for approval, and whom."),
    "keys": ListWords("Keys", "key", "key"),
}
ORDER = list(_LISTS)

_FIRST = {
    "Agent": "description model instructions actions acceptsSkills skillActivationMode skillGrants "
    "requirePlanMode planApprovers",
    "Action": "description kind inputSchema riskLevel readOnly idempotent",
    "HttpTarget": "url method headers credential",
    "Model": "provider model apiKey baseUrl",
    "User": "roles admin readOnly status email slackId",
    "Notification": "format url signingKey channel botToken sender users roles",
    "Approvers": "roles users quorum excludeRequester",
    "McpServer": "url headers credential",
}

# A label, and after the colon a hint. Without a hint, the field's docstring is used.
_FIELDS = {
    "WorkspaceSettings.approvalTimeoutSeconds": "Time to decide on a call, in seconds",
    "WorkspaceSettings.planTimeoutSeconds": "Time to decide on a plan, in seconds",
    "WorkspaceSettings.questionTimeoutSeconds": "Time to answer a question, in seconds",
    "WorkspaceSettings.retentionDays": "Days to keep runs: If it is empty, finished runs are never erased.",
    "WorkspaceSettings.oidc": "Single sign-on: People sign in through your OpenID Connect provider.",
    "Oidc.roles": "Roles of groups",
    "Role.canAudit": "Can audit: Its members may read every run, the audit and the history of changes.",
    "User.admin": "Admin: An admin may change everything in the workspace.",
    "User.email": "E-mail address",
    "User.slackId": "Slack member ID",
    "User.viaKafka": "Via Kafka: A request on Kafka may start runs as this user.",
    "User.subject": "Subject: The id by which single sign-on knows this person.",
    "Approvers.quorum": "Approvals needed",
    "Approvers.excludeRequester": "Never the requester",
    "Escalation.quorum": "Approvals needed",
    "Escalation.excludeRequester": "Never the requester",
    "Model.provider": "Provider: `openai` also serves any compatible server. `scripted` only replays its turns.",
    "Model.model": "Model id: The provider's own name for the model.",
    "Model.apiKey": "API key",
    "Model.baseUrl": "Base URL: Needed for `ollama` and `vllm`, and for a server other than the provider's own.",
    "Model.turns": 'Turns: The replies of a `scripted` model, such as `[{"text": "Hello."}]`.',
    "Action.description": "Description: The model reads this to decide when to call the action.",
    "Action.inputSchema": "Input: The fields that the model fills in. A call whose input does not fit is refused.",
    "Action.outputSchema": "Output",
    "Action.riskLevel": "Risk: A high-risk action is off until a rule names it, and then always asks.",
    "Action.readOnly": "Read only: It changes nothing.",
    "Action.idempotent": "Idempotent: Sending the same call twice does no harm, so sayso may repeat it unasked.",
    "Action.invokers": "Who may call it by hand: Admins always may.",
    "Action.http": "An HTTP request",
    "Action.python": "A Python function: The name under which a module in `SAYSO_PLUGINS` registers it.",
    "Action.mcp": "A tool of an MCP server",
    "Action.builtin": "The built-in search",
    "Action.caller": "The external agent itself",
    "HttpTarget.url": "URL: The input is sent as JSON, or for GET as the query. `{key}` is filled in from the input.",
    "McpServer.stdio": "Command: In place of a URL, the name of a command in the operator's `SAYSO_MCP_COMMANDS`.",
    "McpServer.env": "Environment variables",
    "Credential.oauth": "OAuth",
    "Agent.instructions": "Instructions: The model reads these before every request.",
    "Agent.subAgents": "Sub-agents",
    "Agent.acceptsSkills": "Accepts skills: `Limited` accepts only those that are granted below.",
    "Agent.skillActivationMode": "Skill activation: With `Auto`, the agent may also choose a skill by itself.",
    "Agent.requirePlanMode": "Always plan first: Nothing runs until a person has approved the plan.",
    "Agent.planApprovers": "Choose who approves its plans",
    "Agent.askUser": "May ask the requester questions",
    "Agent.outputSchema": "Output",
    "Agent.permissions": "Permissions: Each row names a user or a role. With no rows, everyone may view and run it.",
    "Budget.windowSeconds": "Period, in seconds",
    "Budget.over": "Over the limit",
    "Budget.approvers": "Choose who decides over the limit",
}

PAIRS = {"headers": ("Header", "Value"), "roles": ("Group", "Role"), "computed": ("Field", "Expression")}
"""The labels of a mapping's keys and values."""
_CAPITALS = {"url": "URL", "api": "API", "mcp": "MCP", "http": "HTTP", "smtp": "SMTP"}


def of_list(name: str) -> ListWords:
    return _LISTS.get(name) or ListWords(_label_for(name), "item")


def first_fields(model: type[BaseModel]) -> list[str]:
    """The fields that most people need, in order. With none, the form shows all."""
    return _FIRST.get(model.__name__, "").split()


def of_field(model: type[BaseModel], name: str) -> tuple[str, str]:
    """Its label and its hint."""
    info = model.model_fields[name]
    label, _, hint = _FIELDS.get(f"{model.__name__}.{info.alias}", "").partition(": ")
    return label or _label_for(str(info.alias)), hint or info.description or field_docstring(model, name)


def field_docstring(model: type[BaseModel], name: str) -> str:
    """The docstring below the field in the class that declares it, on one line. It is empty if there is none."""
    docstrings = (_docstrings(each.__module__).get((each.__name__, name)) for each in model.__mro__ if _has(each, name))
    return next(filter(None, docstrings), "")


def _has(model: type, name: str) -> bool:
    return name in inspect.get_annotations(model)


def _label_for(key: str) -> str:
    words = " ".join(_CAPITALS.get(word, word) for word in re.sub(r"(?=[A-Z])", " ", key).lower().split())
    if not words.startswith("max seconds"):
        words = re.sub(r" seconds$", ", in seconds", words)
    return words[0].upper() + words[1:]


@cache
def _docstrings(module: str) -> dict[tuple[str, str], str]:
    """By class and field. Pydantic could read them too, but then every command would pay for it at its start."""
    classes = (
        node for node in ast.parse(inspect.getsource(sys.modules[module])).body if isinstance(node, ast.ClassDef)
    )
    found = {}
    for model in classes:
        for pair in pairwise(model.body):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=field)), ast.Expr(value=ast.Constant(value=str(text))):
                    found[model.name, field] = " ".join(text.split())
    return found
