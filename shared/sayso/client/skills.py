"""Skills, each named by its id or its name."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Unpack

from sayso import limits
from sayso.api.catalog import (
    Access,
    Changes,
    Explanation,
    Imported,
    ImportResult,
    ImportResults,
    Restored,
    SharedSkill,
    Skill,
    SkillAgent,
    SkillSummary,
    SkillVersion,
    SkillVersionSummary,
)
from sayso.catalog import document
from sayso.client.flows import D, Flow, Stream, operation
from sayso.client.paging import paged
from sayso.client.session import Listing, Resource, Session, fields, only_if, segment
from sayso.errors import Conflict, Forbidden, Invalid, NotFound, SaysoError, TooLarge
from sayso.serialization.wire import Problem

ABOUT_ONE_SKILL = (Invalid, TooLarge, Conflict, Forbidden, NotFound)
"""Other errors, such as a bad key or an unreachable server, would fail every skill."""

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
    def update(self, skill: str, changes: Mapping[str, Any], *, if_match: str | None = None) -> Flow[Skill]:
        """Changes a skill. `changes` uses the field names of the workspace document.

        In every method that takes `if_match`, pass the skill's `etag` to get `PreconditionFailed` if someone else has
        changed it.
        """
        return self._session.call(Skill, "PATCH", _path(skill), body=changes, headers=only_if(if_match))

    @operation
    def delete(self, skill: str, *, if_match: str | None = None) -> Flow[Changes]:
        return self._session.call(Changes, "DELETE", _path(skill), headers=only_if(if_match))

    @operation
    def restore(self, skill: str, version: int, *, if_match: str | None = None) -> Flow[Restored]:
        """Makes a new version with the content of a past one."""
        path = f"{_path(skill)}/versions/{version}/restore"
        return self._session.call(Restored, "POST", path, headers=only_if(if_match))

    @operation
    def vouch(self, skill: str, member: str, *, if_match: str | None = None) -> Flow[Changes]:
        """Lets an action or sub-agent that someone else bundled join every run of the skill. For admins."""
        return self._session.call(
            Changes, "PUT", f"{_path(skill)}/vouched/{segment(member)}", headers=only_if(if_match)
        )

    @operation
    def grant(
        self,
        skill: str,
        agent: str,
        *,
        status: Literal["Active", "Pending", "Revoked"] = "Active",
        accept_skills: bool = False,
    ) -> Flow[Changes]:
        """Sets a grant. With `accept_skills`, an agent that accepts no skills is changed to accept granted ones."""
        path = f"/agents/{segment(agent)}/skill-grants/{segment(skill)}"
        return self._session.call(Changes, "PUT", path, body=fields(status=status, accept_skills=accept_skills or None))

    @operation
    def import_file(
        self,
        content: bytes,
        *,
        skill_id: str | None = None,
        update: bool = False,
        source: str | None = None,
        dry_run: bool = False,
        private: bool = False,
        if_match: str | None = None,
    ) -> Flow[Imported]:
        """Imports a SKILL.md or a zip of one skill. A name that is taken raises `Conflict`, unless `update` is set.

        `private` applies only if the import creates the skill.
        """
        query = fields(skill_id=skill_id, update=update, source=source, dry_run=dry_run)
        return _import_one(self._session, content, query, private=private, if_match=if_match)

    @operation
    def import_files(
        self,
        contents: Sequence[bytes],
        *,
        update: bool = False,
        source: str | None = None,
        dry_run: bool = False,
        private: bool = False,
    ) -> Flow[ImportResults]:
        """Imports any number of skills in few requests, each as `import_file` would.

        The results are in the same order. A skill that is refused has an `error`, and the others are still imported.
        """
        query = fields(update=update, source=source, dry_run=dry_run)
        results: list[ImportResult] = []
        for start in range(0, len(contents), limits.SKILLS_AT_ONCE):
            results += yield from _import_many(
                self._session, contents[start : start + limits.SKILLS_AT_ONCE], query, private=private
            )
        return ImportResults(items=results)

    @operation
    def version(self, skill: str, version: int) -> Flow[SkillVersion]:
        return self._session.call(SkillVersion, "GET", f"{_path(skill)}/versions/{version}")

    @operation
    def file(self, skill: str, version: int, path: str) -> Flow[bytes]:
        """One bundled file of a version."""
        return (
            yield from self._session.send("GET", f"{_path(skill)}/versions/{version}/files/{segment(path)}")
        ).content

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

    @paged
    def versions(self, skill: str, **listing: Unpack[Listing]) -> Stream[SkillVersionSummary]:
        return self._session.items(SkillVersionSummary, f"{_path(skill)}/versions", **listing)

    @paged
    def agents(self, skill: str, **listing: Unpack[Listing]) -> Stream[SkillAgent]:
        """Which agents have the skill, and which could be given it."""
        return self._session.items(SkillAgent, f"{_path(skill)}/agents", **listing)

    @paged
    def shared(self, *, user: str | None = None, **listing: Unpack[Listing]) -> Stream[SharedSkill]:
        """Lists the skills whose permissions name the user or one of their roles. The user is the caller by default."""
        return self._session.items(SharedSkill, "/shared-skills", user=user, **listing)

    @paged
    def list(
        self,
        *,
        agent: str | None = None,
        q: str | None = None,
        source: str | None = None,
        sort: Literal["created", "name", "category", "owner"] | None = None,
        **listing: Unpack[Listing],
    ) -> Stream[SkillSummary]:
        """Lists the skills that the caller may view, or with `agent` those that they may request in its runs."""
        return self._session.items(SkillSummary, "/skills", agent=agent, q=q, source=source, sort=sort, **listing)


def _path(skill: str) -> str:
    return f"/skills/{segment(skill)}"


def _is_repeatable(query: Mapping[str, Any]) -> bool:
    return bool(query["update"] or query["dryRun"] or "skillId" in query)


def _import_one(
    session: Session, content: bytes, query: Mapping[str, Any], *, private: bool, if_match: str | None = None
) -> Flow[Imported]:
    kind = "application/zip" if content.startswith(_ZIP_MARK) else "text/markdown"
    return session.call(
        Imported,
        "POST",
        "/skills/import/private" if private else "/skills/import",
        query=query,
        body=content,
        headers={"Content-Type": kind, **only_if(if_match)},
        repeatable=_is_repeatable(query),
    )


def _import_many(
    session: Session, contents: Sequence[bytes], query: Mapping[str, Any], *, private: bool
) -> Flow[list[ImportResult]]:
    if len(contents) == 1:
        return (yield from _import_singly(session, contents, query, private=private))
    if sum(map(len, contents)) <= limits.SKILLS_BYTES:
        items = [
            {"format": "zip" if content.startswith(_ZIP_MARK) else "markdown", "base64": b64encode(content).decode()}
            for content in contents
        ]
        try:
            answer = yield from session.call(
                ImportResults,
                "POST",
                "/skills/import-many",
                query={**query, "private": private},
                body={"items": items},
                repeatable=_is_repeatable(query),
            )
        except TooLarge:
            pass  # They unpack to too much, or a proxy has a lower limit. Nothing was stored.
        except ABOUT_ONE_SKILL as error:
            return [_refused(error) for _ in contents]
        except SaysoError as error:
            # Release 0.1.0 lacks the route, and takes the address for that of a skill.
            if error.code != "method_not_allowed":
                raise
            return (yield from _import_singly(session, contents, query, private=private))
        else:
            return answer.items
    half = len(contents) // 2
    first = yield from _import_many(session, contents[:half], query, private=private)
    return first + (yield from _import_many(session, contents[half:], query, private=private))


def _import_singly(
    session: Session, contents: Sequence[bytes], query: Mapping[str, Any], *, private: bool
) -> Flow[list[ImportResult]]:
    results = []
    for content in contents:
        try:
            results.append(ImportResult(imported=(yield from _import_one(session, content, query, private=private))))
        except ABOUT_ONE_SKILL as error:
            results.append(_refused(error))
    return results


def _refused(error: SaysoError) -> ImportResult:
    return ImportResult(error=Problem.of(error))
