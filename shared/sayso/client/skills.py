"""Skills, each named by its id or its name."""

from collections.abc import Mapping
from typing import Any, Literal, Unpack

from sayso.api.catalog import Access, Changes, Explanation, Imported, Skill, SkillSummary, SkillVersionSummary
from sayso.catalog import document
from sayso.client.flows import D, Flow, Stream, iteration, operation
from sayso.client.session import Listing, Resource, fields, segment

_ZIP_MARK = b"PK"


class Skills(Resource[D]):
    @operation
    def get(self, skill: str) -> Flow[Skill]:
        return self._session.call(Skill, "GET", _path(skill))

    @operation
    def create(self, skill: document.Skill | Mapping[str, Any]) -> Flow[Skill]:
        body = skill.model_dump(mode="json", exclude_unset=True) if isinstance(skill, document.Skill) else skill
        return self._session.call(Skill, "POST", "/skills", body=body, repeatable=False)

    @operation
    def update(self, skill: str, changes: Mapping[str, Any]) -> Flow[Skill]:
        """`changes` holds fields as the workspace document spells them."""
        return self._session.call(Skill, "PATCH", _path(skill), body=changes)

    @operation
    def delete(self, skill: str) -> Flow[Changes]:
        return self._session.call(Changes, "DELETE", _path(skill))

    @operation
    def grant(
        self, skill: str, agent: str, *, status: Literal["Active", "Pending", "Revoked"] = "Active"
    ) -> Flow[Changes]:
        path = f"/agents/{segment(agent)}/skill-grants/{segment(skill)}"
        return self._session.call(Changes, "PUT", path, body={"status": status})

    @operation
    def import_file(
        self,
        content: bytes,
        *,
        skill_id: str | None = None,
        update: bool = False,
        source: str | None = None,
        dry_run: bool = False,
    ) -> Flow[Imported]:
        """`content` is a SKILL.md or a zip of one skill. A taken name is a `Conflict`, unless `update` is set."""
        return self._session.call(
            Imported,
            "POST",
            "/skills/import",
            query=fields(skill_id=skill_id, update=update, source=source, dry_run=dry_run),
            body=content,
            headers={"Content-Type": "application/zip" if content.startswith(_ZIP_MARK) else "text/markdown"},
            repeatable=update or dry_run or skill_id is not None,
        )

    @operation
    def export(
        self,
        skill: str,
        *,
        dialect: Literal["native", "standard"] = "native",
        format: Literal["markdown", "zip"] = "markdown",
    ) -> Flow[bytes]:
        query = {"dialect": dialect, "format": format}
        return (yield from self._session.send("GET", f"{_path(skill)}/export", query=query)).content

    @operation
    def explain(self, skill: str, agent: str, *, user: str | None = None) -> Flow[Explanation]:
        """Every gate between the skill and a run of the agent, with its verdict."""
        return self._session.call(Explanation, "GET", f"{_path(skill)}/explain", query=fields(agent=agent, user=user))

    @operation
    def access(self, skill: str, *, user: str | None = None) -> Flow[Access]:
        return self._session.call(Access, "GET", f"{_path(skill)}/access", query=fields(user=user))

    @iteration
    def versions(self, skill: str, **listing: Unpack[Listing]) -> Stream[SkillVersionSummary]:
        return self._session.items(SkillVersionSummary, f"{_path(skill)}/versions", **listing)

    @iteration
    def list(
        self, *, agent: str | None = None, q: str | None = None, source: str | None = None, **listing: Unpack[Listing]
    ) -> Stream[SkillSummary]:
        """Those that the caller may view; with `agent`, those that they may request of it."""
        return self._session.items(SkillSummary, "/skills", agent=agent, q=q, source=source, **listing)


def _path(skill: str) -> str:
    return f"/skills/{segment(skill)}"
