"""The pages, a module for each feature."""

from sayso_console.pages import approvals, audit, chat, missing, plans, runs, settings, sharing, sign_in, skills

_FEATURES = (sign_in, chat, plans, approvals, runs, skills, sharing, settings, audit, missing)
PAGES = (sign_in.public, *(feature.routes for feature in _FEATURES))
