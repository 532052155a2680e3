"""One streamed request to a provider. Importing this takes seconds."""

from collections.abc import Callable
from typing import Any, cast

import httpx2
from pydantic_ai import exceptions
from pydantic_ai.direct import model_request_stream
from pydantic_ai.messages import ModelResponse, PartDeltaEvent, PartStartEvent, TextPart, TextPartDelta
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.settings import ModelSettings

from sayso import jsontext
from sayso.catalog.records import ModelRecord
from sayso.egress import Blocked, Egress
from sayso_agent.models import providers, translation
from sayso_agent.models.attempts import AttemptFailed, may_pass
from sayso_agent.models.turns import Prompt, Reply


class Line:
    """To one model at one address, under one key."""

    def __init__(self, egress: Egress, model: ModelRecord, key: str) -> None:
        self._model = providers.connect(egress, model, key)
        translation.cost(ModelResponse(parts=[], model_name=model.model))  # Loads the price list, off the event loop.

    async def ask(self, model: ModelRecord, prompt: Prompt, on_text: Callable[[str], None]) -> Reply:
        """Raises AttemptFailed."""
        try:
            tools = [translation.tool_definition(offer, model.provider) for offer in prompt.tools]
            async with model_request_stream(
                self._model,
                translation.history(prompt, model.provider),
                model_settings=_settings(model),
                model_request_parameters=ModelRequestParameters(function_tools=tools),
                instrument=False,
            ) as stream:
                async for event in stream:
                    match event:
                        case (
                            PartStartEvent(part=TextPart(content=text))
                            | PartDeltaEvent(delta=TextPartDelta(content_delta=text))
                        ) if text:
                            on_text(jsontext.storable(text))
                response = stream.get()
            _check_whole(response)
            return translation.reply(response, prompt, model.provider)
        except AttemptFailed:
            raise
        except Exception as error:
            raise _failure(error) from None


def _settings(model: ModelRecord) -> ModelSettings:
    # OpenAI is asked to keep nothing, so that a run can go on however long it has waited.
    settings: dict[str, Any] = {"cache": True, "openai_store": False if model.provider == "openai-responses" else None}
    settings["thinking"] = model.thinking
    settings["max_tokens"] = model.max_output_tokens
    if model.provider == "anthropic" and not model.max_output_tokens:
        settings["max_tokens"] = 32_000 if model.thinking else 8192  # Anthropic needs one, and counts thinking in it.
    return cast(ModelSettings, {name: value for name, value in settings.items() if value is not None})


def _check_whole(response: ModelResponse) -> None:
    details = response.provider_details or {}
    reason = details.get("refusal") or details.get("finish_reason") or details.get("block_reason")
    if response.finish_reason == "content_filter":
        raise AttemptFailed(f"the provider refused to answer ({reason})", may_pass=False)
    if response.finish_reason == "error":
        raise AttemptFailed(f"the provider could not finish the reply ({reason})", may_pass=True)
    if response.finish_reason is None and reason is None:
        raise AttemptFailed("the stream ended before the reply did", may_pass=True)


def _failure(error: Exception) -> AttemptFailed:
    cause: BaseException | None = error
    while cause and not isinstance(cause, httpx2.TransportError):
        cause = cause.__cause__
    if cause:
        return AttemptFailed(f"the connection failed: {cause}", may_pass=not isinstance(cause, Blocked))
    if not isinstance(error, exceptions.ModelAPIError):
        return AttemptFailed(f"{type(error).__name__}: {error}", may_pass=False)
    final = isinstance(error, exceptions.ModelRequestRejectedError | exceptions.ModelQuotaExceededError)
    text = error.message.replace("`OpenAIResponsesModel`", "the provider `openai-responses`")
    if isinstance(error, exceptions.ModelHTTPError) and error.status_code != 200:
        final = final or not may_pass(error.status_code)
        text = f"HTTP {error.status_code}: {error.body}"
    return AttemptFailed(text, may_pass=not final, retry_after=error.retry_after)
