"""Sizes past which input is refused or cut."""

KB = 1024
MB = 1024 * KB

REQUEST_BYTES = 512 * KB
DOCUMENT_BYTES = 16 * MB
KEY_CONTEXT_BYTES = 16 * KB
NESTING = 64
CALL_INPUT_BYTES = 256 * KB
PLAN_BYTES = 512 * KB
STEP_INPUTS_BYTES = 8 * MB
"""The limit on the inputs of all the calls of one `forEach` step together."""
RESULT_BYTES = 256 * KB
DECISIONS_AT_ONCE = 1000
DECISIONS_BYTES = 4 * MB
SKILLS_AT_ONCE = 250
SKILLS_BYTES = 6 * MB
"""The limit on the skill files of one request together. Base64 makes them a third larger in its body."""
SKILLS_REQUEST_BYTES = 9 * MB
SKILLS_UNPACKED_BYTES = 20 * MB
SKILLS_BUNDLED_FILES = 2000
# Kafka's default is 1 MiB for a whole record; the rest is for the key and headers.
MESSAGE_BYTES = 1000 * KB

FOUND_TOOLS = 15
"""How many tools a model may be offered beyond `maxListedTools`. With the default, the total fits OpenAI's limit."""
MOST_TOOLS = {"openai": 128, "openai-responses": 128, "google": 512}
"""The most tools that one request to a model may have, by provider."""

OPENAPI_BYTES = 32 * MB
OPENAPI_TOO_LARGE = "An OpenAPI file may be 32 MB at most. Split its `paths` over several files, and import each."
OPENAPI_OPERATIONS = 10_000
OPENAPI_ACTIONS_BYTES = 32 * MB
"""The limit on the stored size of all the actions of one import."""
