"""An OpenAI-compatible server in front of reason."""
