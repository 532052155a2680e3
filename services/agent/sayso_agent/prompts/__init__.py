"""What a model is shown: the system prompt, the transcript and the tools."""
