"""Converts the gateway's tools and calls to MCP's types. It does no I/O."""

from mcp import types
from pydantic import TypeAdapter, ValidationError

from sayso.api.gateway import Call, GatewayTool
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso_domain.mcp_results import text_of, with_content

_BLOCK: TypeAdapter[types.ContentBlock] = TypeAdapter(types.ContentBlock)


def as_tool(tool: GatewayTool) -> types.Tool:
    """Converts a tool without its output schema, since clients discard a result that does not fit, although the tool
    has run.
    """
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.input_schema | {"type": "object"},
        annotations=types.ToolAnnotations(read_only_hint=tool.read_only, idempotent_hint=tool.idempotent),
    )


def tool_error(text: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)


def as_result(call: Call, console_url: str) -> types.CallToolResult:
    if not call.settled:
        return tool_error(call.describe(console_url))
    if call.status != "succeeded":
        return tool_error(call.message or call.status)
    text = "" if call.result is None else jsontext.as_text(call.result)
    if call.message and call.message != with_content(text, call.content or []):
        # The message also reports an amendment or a plan. No structured content is sent, because some clients would
        # show a model only that.
        others = [_block(block) for block in call.content or [] if block["type"] != "text"]
        return types.CallToolResult(content=[types.TextContent(text=call.message), *others])
    structured = call.result if isinstance(call.result, dict) else None
    return types.CallToolResult(content=_blocks(call, text), structured_content=structured)


def _blocks(call: Call, text: str) -> list[types.ContentBlock]:
    if not call.content:
        return [types.TextContent(text=text)]
    if isinstance(call.result, str):
        # A text result has a placeholder line for each block. Those lines are removed, since the blocks are sent too.
        for block in call.content:
            text = f"\n{text}\n".replace(f"\n{text_of(block)}\n", "\n", 1)[1:-1]
    return [*([types.TextContent(text=text)] if text else []), *map(_block, call.content)]


def _block(block: Json) -> types.ContentBlock:
    try:
        return _BLOCK.validate_python(block)
    except ValidationError:
        return types.TextContent(text=text_of(block))
