"""A workspace with something for every page to show."""

from dataclasses import dataclass

from tests.support import Caller, Endpoint, call, propose, say, step


def schema(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


TEXT = {"type": "string"}
ORDER = {"type": "string", "description": "The order's number."}
PLAN = propose(
    step("look_up_order", order="A-1042") | {"summary": "Check that the order was delivered"},
    step("refund", order="A-1042", cents=4900) | {"summary": "Refund the broken lamp", "dependsOn": ["1"]},
    step("send_email", to="kim@example.com") | {"summary": "Tell the customer", "open": ["body"]},
    title="Refund order A-1042",
    rationale="The lamp arrived broken, inside the 30 days that the policy allows.",
)


@dataclass(frozen=True)
class Shop:
    ana: Caller
    """Asks for things."""
    refund: Endpoint
    email: Endpoint
    receipt: Endpoint


def open_shop(ws):
    """Its agent plans a refund of 4900 cents, and then makes one of 2500: right only if the plan was so amended."""
    ws.apply(roles=[{"name": "support"}, {"name": "finance"}])
    ana = ws.user("ana", roles=["support"])
    ws.apply(users=[{"name": "ben", "roles": ["finance"]}])
    ws.tool(
        "look_up_order",
        {"status": "delivered"},
        description="Reads an order.",
        readOnly=True,
        inputSchema=schema("order", order=ORDER),
    )
    refund = ws.tool(
        "refund",
        {"refunded": True},
        description="Pays money back to the card that an order was paid with.",
        riskLevel="high",
        credits=5,
        inputSchema=schema(
            "order", "cents", order=ORDER, cents={"type": "integer", "minimum": 1}, reason={"enum": ["broken", "late"]}
        ),
    )
    email = ws.tool(
        "send_email",
        description="Sends an email from the support address.",
        riskLevel="medium",
        credits=1,
        inputSchema=schema("to", "body", to=TEXT, body=TEXT),
    )
    receipt = ws.tool(
        "print_receipt",
        {"printed": True},
        description="Prints a receipt.",
        invokers={"roles": ["support"]},
        inputSchema=schema("order", order=ORDER, copies={"type": "integer"}),
    )
    ws.tool("close_account", description="Closes a customer's account for good.", riskLevel="high")
    ws.apply(
        toolPolicy=[
            {"name": "refunds", "action": "refund"},
            {"name": "outgoing mail", "action": "send_*", "requiresApproval": True},
        ],
        skills=[
            {
                "name": "Refund Desk",
                "description": "Handles refunds by the shop's policy.",
                "instructions": "# Refunds\n\n1. Look the order up first.\n2. Never refund **more** than was paid.",
                "category": "Support",
                "iconClass": "fa-solid fa-money-bill",
                "color": "#0d9488",
                "activationScope": "Conversation",
                "actions": ["refund", "print_receipt", "close_account"],
                "codeOnlyActions": ["print_receipt", "close_account"],
            },
            {
                "name": "Kind Letters",
                "description": "Writes to customers in the shop's voice.",
                "instructions": "Be brief and warm.",
                "category": "Writing",
                "iconClass": "fa-envelope",
                "activationMode": "Auto",
                "actions": ["send_email"],
            },
            {
                "name": "Quarterly Report",
                "description": "Sums up sales and refunds for the quarter.",
                "instructions": "Use tables.",
                "category": "Finance",
                "iconClass": "fa-chart-line",
                "permissions": [{"role": "finance", "canRun": True}],
            },
        ],
    )
    ws.agent(
        "support",
        call("activate_skills", skills=[{"name": "Kind Letters", "reason": "The customer should hear from us."}]),
        PLAN,
        call("look_up_order", order="A-1042"),
        call("refund", order="A-1042", cents=2500),
        call("send_email", to="all@example.com", body="Sorry!"),
        call("send_email", to="kim@example.com", body="We are sorry about the lamp. Your refund is on its way."),
        say("I refunded **$25.00** for order A-1042. The email was not sent."),
        description="Looks after orders and refunds.",
        actions=["look_up_order"],
        acceptsSkills="All",
        skillActivationMode="Auto",
    )
    ws.agent("greeter", say("Hello!"), description="Says hello.", supportsPlanMode=False)
    return Shop(ana, refund, email, receipt)


def waiting_call(ws, requester=None, /, **arguments):
    """A run that waits for the approval of one call. Gives the run, the approval's id and the tool."""
    tool = ws.tool("pay")
    ws.apply(toolPolicy=[{"name": "pay", "action": "pay", "requiresApproval": True}])
    ws.agent("payer", call("pay", arguments), say("Done"), actions=["pay"])
    run = (requester or ws.admin).start("payer")
    return run, run.waits_on("approval")["id"], tool


def waiting_plan(ws, *steps, input_schema=None, **fields):
    ws.tool("pay", inputSchema=input_schema or {"type": "object"})
    ws.agent("planner", propose(*steps, **fields), say("Done"), actions=["pay"])
    run = ws.admin.start("planner", planMode=True)
    return run, run.waits_on("plan")["id"]
