"""Enough of the Hub's HTTP API for the real clients, with tokens, privacy and history."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field

import yaml

TOKEN, READ_TOKEN = "hf_owner_secret", "hf_reader_secret"
_REPO = r"(?:/api)?(?:/(?P<kind>model|dataset|space)s)?/(?P<name>[\w.-]+/[\w-]+)"
_BINARY = (".safetensors", ".parquet", ".npz", ".gz")


class Refusal(Exception):
    pass


@dataclass
class Repository:
    private: bool
    commits: dict = field(default_factory=lambda: {"0" * 40: {}})
    settings: dict = field(default_factory=dict)

    @property
    def files(self):
        return self.commits[self.head]

    @property
    def head(self):
        return next(reversed(self.commits))

    def commit(self, files):
        self.commits[hashlib.sha1(repr((self.head, id(files))).encode()).hexdigest()] = files

    def card(self):
        _, header, body = self.files.get("README.md", b"---\n---\n").decode().split("---\n", 2)
        return yaml.safe_load(header), body


class Hub:
    """Give `answer` to `support.serve`. `faults` maps part of a path to a status, or to None."""

    def __init__(self):
        self.repos, self.blobs, self.faults = {}, {}, {}

    def add(self, kind, name, folder=None, private=False):
        repo = self.repos[kind, name] = Repository(private)
        if folder:
            repo.commit({path.name: path.read_bytes() for path in folder.iterdir()})
        return repo

    def answer(self, request):
        for part, status in self.faults.items():
            if part in request.path:
                return status and (status, {"error": "No"}, {})
        try:
            body, headers = self._route(request)
        except Refusal as refusal:
            status, code, *more = refusal.args
            return (
                status,
                {"error": code, "url": request.origin + "/a/b"},
                {"X-Error-Code": code} | dict(more),
            )
        return 200, body, headers

    def _route(self, request):
        path, token = request.path, request.headers.get("Authorization", "").removeprefix("Bearer ")
        if path.startswith("/blobs/"):
            self.blobs[hashlib.sha256(request.body).hexdigest()] = request.body
            return {}, {}
        writes = request.method in ("POST", "PUT") and "paths-info" not in path
        if (writes or path == "/api/whoami-v2") and token not in (TOKEN, READ_TOKEN):
            raise Refusal(401, "Unauthorized")
        if writes and token != TOKEN:
            raise Refusal(403, "Forbidden")
        if path in ("/api/whoami-v2", "/api/validate-yaml"):
            return {"name": "me"}, {}
        if path == "/api/repos/create":
            return self._create(request), {}
        if path.endswith("/lfs/objects/batch"):
            upload = {"upload": {"href": f"{request.origin}/blobs/new"}}
            return {"objects": [o | {"actions": upload} for o in request.json["objects"]]}, {}
        found = re.fullmatch(
            _REPO + r"(?:/(?P<verb>[\w-]+)(?:/(?P<at>[^/]+)/?(?P<file>.*))?)?", path
        )
        repo = found and self.repos.get((found["kind"] or "model", found["name"]))
        if not repo or (repo.private and token not in (TOKEN, READ_TOKEN)):
            raise Refusal(404, "RepoNotFound")
        if writes:
            return self._write(repo, found["verb"], request), {}
        return _read(repo, found, request)

    def _create(self, request):
        asked = request.json
        kind, name = asked.get("type", "model"), f"{asked['organization']}/{asked['name']}"
        url = f"{request.origin}/{'' if kind == 'model' else kind + 's/'}{name}"
        if (kind, name) not in self.repos:
            repo = self.add(kind, name, private=asked.get("visibility") == "private")
            repo.settings["flavor"] = asked.get("hardware")
        return {"url": url}

    def _write(self, repo, verb, request):
        if verb == "preupload":
            return {"files": [_upload_plan(repo, file["path"]) for file in request.json["files"]]}
        if verb != "commit":
            repo.settings |= request.json
            repo.private = repo.settings.get("visibility", "private" * repo.private) == "private"
            return _runtime(repo)
        files = dict(repo.files)
        for line in map(json.loads, request.body.splitlines()):
            entry = line["value"]
            if line["key"] == "deletedFile":
                del files[entry["path"]]
            elif line["key"] == "lfsFile":
                files[entry["path"]] = self.blobs[entry["oid"]]
            elif line["key"] == "file":
                files[entry["path"]] = base64.b64decode(entry["content"])
        repo.commit(files)
        return {"commitOid": repo.head, "commitUrl": f"{request.origin}/me/x/commit/{repo.head}"}


def _read(repo, found, request):
    verb, inside = found["verb"], found["file"]
    revision = repo.head if found["at"] in (None, "main") else found["at"]
    if revision not in repo.commits:
        raise Refusal(404, "RevisionNotFound")
    files = repo.commits[revision]
    entries = {n: {"type": "file", "size": len(d), "oid": _git_id(d)} for n, d in files.items()}
    for name in files:
        for slash in re.finditer("/", name):
            entries[name[: slash.start()]] = {"type": "directory", "size": 0, "oid": "0" * 40}
    if inside and inside not in entries:
        raise Refusal(404, "EntryNotFound", ("X-Repo-Commit", revision))
    if verb == "resolve":
        return files[inside], {"ETag": f'"{entries[inside]["oid"]}"', "X-Repo-Commit": revision}
    if verb in ("tree", "paths-info"):
        depth = ".+" if request.query.get("recursive", "").lower() == "true" else "[^/]+"
        listed = re.escape(f"{inside}/" if inside else "") + depth
        names = (
            filter(re.compile(listed).fullmatch, entries)
            if verb == "tree"
            else request.form["paths"]
        )
        return [entries[name] | {"path": name} for name in names if name in entries], {}
    if verb == "runtime":
        return _runtime(repo), {}
    siblings = [{"rfilename": name} for name in files]
    info = {"id": found["name"], "sha": revision, "private": repo.private, "siblings": siblings}
    return info | {"cardData": repo.card()[0], "host": repo.settings.get("host")}, {}


def _upload_plan(repo, name):
    is_large, stored = name.endswith(_BINARY), repo.files.get(name) or None
    oid = stored and (hashlib.sha256(stored).hexdigest() if is_large else _git_id(stored))
    mode = "lfs" if is_large else "regular"
    return {"path": name, "uploadMode": mode, "shouldIgnore": False, "oid": oid}


def _runtime(repo):
    return {"stage": "RUNNING", "hardware": {"requested": repo.settings.get("flavor")}}


def _git_id(data):
    return hashlib.sha1(f"blob {len(data)}\0".encode() + data).hexdigest()


def environment(url, home, token=TOKEN):
    """For a process whose Hub is at `url`."""
    settings = {"HF_ENDPOINT": url, "HF_HOME": str(home), "HF_TOKEN": token}
    return settings | {"HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
