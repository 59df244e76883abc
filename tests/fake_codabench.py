"""A small stand-in for Codabench's API, with the real one's destructive habits.

A PATCH deletes whatever it leaves out, a listed time is the sender's word, a rerun drops the
organization, and each completed bundle makes a competition. The older kind checks no phase's dates
and gives any dataset to anyone. The `newer` kind checks dates and quotas, gives no dataset to a
token, and gives its lists in pages.
"""

import json
import re
import tempfile
import threading
import time
import uuid
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

import yaml
from support import as_bytes, unzip, write

from politicit import PoliticitError, load_task
from politicit.scoring.program import judge

TASK_SLOTS = ("scoring_program", "reference_data", "ingestion_program", "input_data")
PUBLIC_SLOTS = ("public_data", "starting_kit")


class Refused(Exception):
    pass


class State:
    """All that the server stores, so that a test can copy it."""

    def __init__(self):
        self.datasets, self.storage, self.competitions = {}, {}, {}
        self.phases, self.submissions, self.statuses, self.last_id = {}, {}, {}, 0
        self.participants = {}  # By name.

    def next_id(self):
        self.last_id += 1
        return self.last_id


class FakeCodabench:
    largest_page = 1000

    def __init__(self, newer=False):
        self.newer, self.state, self.lock = newer, State(), threading.Lock()
        self.requests = []  # (server, method, path, token)
        self.fault = lambda number: None  # "before" or "after" a request takes effect.
        self.visitors_get = 404 if newer else 302  # The answer to a download of reference data.
        self.throttled = lambda number: None  # The Retry-After of a request that is turned away.
        self.upload_pause = 0  # Seconds after each MiB.
        self.delay, self.hold, self.at_once, self.most_at_once = 0, False, 0, 0
        self.servers = [self._serve(name) for name in ("api", "storage")]
        self.url, self.storage = (f"http://127.0.0.1:{s.server_port}" for s in self.servers)

    def close(self):
        for server in self.servers:
            server.shutdown()
            server.server_close()

    def _serve(self, name):
        fake = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm, wbufsize = "HTTP/1.1", True, -1

            def handle_any(self):
                body, size = b"", int(self.headers.get("Content-Length", 0))
                while len(body) < size and (
                    block := self.rfile.read(min(size - len(body), 1 << 20))
                ):
                    body += block
                    time.sleep(fake.upload_pause * (len(block) >> 20))
                token = self.headers.get("Authorization", "").removeprefix("Token ")
                status, answer = fake.answer(name, self.command, self.path, token, body)
                self.send_response(status)
                if status in (302, 429):
                    self.send_header("Location" if status == 302 else "Retry-After", answer)
                data = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
                self.send_header(
                    "Content-Type", "text/html" if status >= 500 else "application/json"
                )
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = handle_any

            def log_message(self, *_):
                pass

        ThreadingHTTPServer.request_queue_size = 64
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server

    def answer(self, server, method, url, token, body):
        with self.lock:
            fault, wait = self.fault(len(self.requests)), self.throttled(len(self.requests))
            self.requests.append((server, method, url, token))
            if wait:
                return 429, wait
            self.at_once += 1
            self.most_at_once = max(self.most_at_once, self.at_once)
        time.sleep(self.delay)
        with self.lock:
            self.at_once -= 1
            try:
                result = (
                    None if fault == "before" else self._route(server, method, url, token, body)
                )
            except Refused as refusal:
                result = refusal.args[0], {"detail": "no"}
        return (502, b"<html>Bad gateway</html>") if fault else result

    def _route(self, server, method, url, token, body):
        path, query = (
            urlsplit(url).path,
            {k: v[0] for k, v in parse_qs(urlsplit(url).query).items()},
        )
        if server == "storage":
            if method == "PUT":
                self.state.storage[path] = body
            return 200, self.state.storage[path]
        user, data = token.removeprefix("token-of-"), json.loads(body or "{}")
        if match := re.fullmatch(r"/datasets/download/(.+)/", path):
            dataset = self.state.datasets[match[1]]
            is_open = not self.newer and (user or dataset["type"] != "reference_data")
            status = 302 if is_open else self.visitors_get
            return status, self.storage + dataset["path"]
        if path == "/api/api-token-auth/":
            return (
                (200, {"token": f"token-of-{data['username']}"})
                if data["password"] == "right"
                else (400, {})
            )
        if not token.startswith("token-of-"):
            raise Refused(403)
        parts = path.strip("/").split("/")[1:]
        key = next(
            (int(p) if p.isdigit() else p for p in parts if re.fullmatch(r"[0-9a-f-]+", p)), None
        )
        name = "_".join([method.lower(), *(p for p in parts if p != str(key))])
        answer = getattr(self, name)(user=user, key=key, data=data, query=query)
        return 200, json.dumps(answer).encode()  # Here, while no other request changes it.

    def paged(self, rows, query, key="results"):
        if not self.newer:
            return rows if key == "results" else {key: rows}
        size = {"100": 100, "500": 500, "all": self.largest_page}.get(query.get("page_size"), 50)
        page = int(query.get("page", 1))
        more = f"http://elsewhere.invalid/?{urlencode(query | {'page': page + 1})}"
        shown = rows[(page - 1) * size : page * size]
        return {key: shown, "count": len(rows), "next": more if rows[page * size :] else None}

    def organizers(self):
        competition = next(iter(self.state.competitions.values()))
        return [competition["created_by"], *(c["username"] for c in competition["collaborators"])]

    def register(self, user, status="approved", competition=None):
        competition = competition or next(iter(self.state.competitions))
        person = {"id": self.state.next_id(), "username": user, "status": status}
        return self.state.participants.setdefault((competition, user), person)

    def get_participants(self, user, query, **_):
        people = self.state.participants.items() if user in self.organizers() else []
        wanted = int(query["competition"])
        return self.paged([person for (number, _), person in people if number == wanted], query)

    def patch_participants(self, key, data, **_):
        (person,) = (own for own in self.state.participants.values() if own["id"] == key)
        if person["status"] == data["status"]:
            raise Refused(400)
        person.update(data)

    def get_my_profile(self, user, **_):
        return {"username": user}

    def store(self, folder, name, content):
        path = (
            f"/{folder}/{datetime.now(UTC):%Y-%m-%d}-{int(time.time())}/{uuid.uuid4().hex}/{name}"
        )
        self.state.storage[path] = content
        return path

    def dataset(self, kind, file_name, content, name=None):
        key, path = str(uuid.uuid4()), self.store("dataset", file_name, content)
        name = name or f"{kind} @ '01-04-2027 11:01'"
        own = {"id": self.state.next_id(), "key": key, "type": kind, "path": path, "name": name}
        self.state.datasets[key] = own
        return key

    def content(self, key):
        return self.state.storage[self.state.datasets[key]["path"]]

    def post_datasets(self, data, **_):
        if data.get("name") and any(
            d["name"] == data["name"] for d in self.state.datasets.values()
        ):
            raise Refused(400)
        key = self.dataset(data["type"], data["file_name"], b"", data.get("name"))
        return {"key": key, "sassy_url": f"{self.storage}{self.state.datasets[key]['path']}?SIGNED"}

    def get_datasets(self, query, **_):
        return {"count": 1, "next": None, "results": [self.state.datasets[query["key"]]]}

    def put_datasets_completed(self, user, key, **_):
        if self.state.datasets[key]["type"] != "competition_bundle":
            return {"key": key}
        files, state = unzip(self.content(key)), self.state
        manifest, number = yaml.safe_load(files["competition.yaml"]), state.next_id()
        for phase, task in zip(manifest["phases"], manifest["tasks"], strict=True):
            named = task | phase
            own = {
                s: self.dataset(s, named[s], files[named[s]]) if s in named else None
                for s in TASK_SLOTS + PUBLIC_SLOTS
            }
            dates = {k: f"{phase[k]}+00:00" if k in phase else None for k in ("start", "end")}
            own |= {
                "id": state.next_id(),
                "competition": number,
                "max_submissions_per_person": phase["max_submissions"],
            }
            state.phases[own["id"]] = (
                phase | dates | own | {"description": phase["description"].strip()}
            )
        pages = [
            {
                "id": state.next_id(),
                "index": at,
                "title": page["title"],
                "content": files[page["file"]].decode().strip(),
            }
            for at, page in enumerate(manifest["pages"])
        ]
        state.competitions[number] = manifest | {
            "id": number,
            "created_by": user,
            "collaborators": [],
            "secret_key": str(uuid.uuid4()),
            "published": False,
            "whitelist_emails": ["guest@example.org"],
            "pages": pages,
            "terms": files[manifest["terms"]].decode().strip(),
        }
        self.register(user, competition=number)
        state.statuses[status := state.next_id()] = number
        return {"status_id": status}

    def get_competitions_creation_status(self, key, **_):
        return {
            "status": "Finished",
            "details": None,
            "resulting_competition": self.state.statuses[key],
        }

    def get_competitions(self, user, key, query, **_):
        if key is None:
            mine = [{"id": n, "title": own["title"]} for n, own in self.state.competitions.items()]
            return self.paged(mine, query)
        if key not in self.state.competitions:
            raise Refused(404)
        phases = [self._shown(p) for p in self.state.phases.values() if p["competition"] == key]
        status = self.state.participants.get((key, user), {}).get("status")
        return self.state.competitions[key] | {"phases": phases[::-1], "participant_status": status}

    def _shown(self, phase):
        now, datasets = datetime.now(UTC), self.state.datasets
        start, end = (phase[k] and datetime.fromisoformat(phase[k]) for k in ("start", "end"))
        status = "Next" if now < start else "Previous" if end and end < now else "Current"
        task = {
            "id": phase["id"],
            "public_datasets": [datasets[phase[s]] for s in TASK_SLOTS if phase[s]],
        }
        return (
            phase
            | {"status": status, "tasks": [task]}
            | {s: datasets.get(phase[s]) for s in PUBLIC_SLOTS}
        )

    def patch_competitions(self, key, data, **_):
        if "whitelist_emails" not in data:
            raise Refused(500)
        if "phases" in data:
            self.state.phases.clear()
            self.state.submissions.clear()
        for page in data.get("pages", ()):
            page.update(id=page.get("id") or self.state.next_id(), content=page["content"].strip())
        self.state.competitions[key] |= {
            k: v.strip() if isinstance(v, str) else v for k, v in data.items()
        }

    def patch_tasks(self, key, data, **_):
        self.state.phases[key] |= {slot: data.get(slot) for slot in TASK_SLOTS}

    def patch_phases(self, key, data, **_):
        keys = {own["id"]: own["key"] for own in self.state.datasets.values()}
        data.pop("execution_time_limit", None)  # Accepted, and ignored.
        self.state.phases[key] |= {
            k: keys.get(v) if k in PUBLIC_SLOTS else v.strip() if isinstance(v, str) else v
            for k, v in data.items()
        }

    def get_can_make_submission(self, user, key, **_):
        sent = [
            s
            for s in self.state.submissions.values()
            if (s["owner"], s["phase"]) == (user, key) and s["status"] != "Failed"
        ]
        full = 0 < self.state.phases[key]["max_submissions_per_day"] <= len(sent)
        return {"can": not full, "reason": "Reached maximum allowed submissions for today"}

    def post_submissions(self, user, data, **_):
        is_open = self._shown(self.state.phases[data["phase"]])["status"] == "Current"
        if self.newer and not (
            is_open and self.get_can_make_submission(user, data["phase"])["can"]
        ):
            raise Refused(400)
        return self._enqueue(user, data)

    def _enqueue(self, user, data):
        number, path = self.state.next_id(), self.state.datasets[data["data"]]["path"]
        self.state.submissions[number] = {
            "id": number,
            "owner": user,
            "phase": data["phase"],
            "data": data["data"],
            "filename": path.split("/")[-1],
            "created_when": data.get("created_when", datetime.now(UTC).isoformat()),
            "organization": data.get("organization"),
            "status": self.hold or "Running",
            "is_soft_deleted": False,
            "scores": [],
            "on_leaderboard": False,
            "log": self.store("details", "log.txt", b""),
            "output": self.store("scoring_result", "r.zip", b""),
        }
        if not self.hold:
            self.score(number)
        return {"id": number}

    def send(self, user, phase, content, **more):
        """As a participant who does not use the toolkit."""
        data = {"data": self.dataset("submission", "run.zip", as_bytes(content)), "phase": phase}
        self.register(user, competition=self.state.phases[phase]["competition"])
        return self._enqueue(user, data | more)["id"]

    def score(self, number):
        """With the attached reference and task. Code is not run: it predicts the kit's sample."""
        own, storage = self.state.submissions[number], self.state.storage
        phase, sent = self.state.phases[own["phase"]], self.content(own["data"])
        if "model.py" in unzip(sent) and phase["starting_kit"]:
            sent = unzip(self.content(phase["starting_kit"]))["sample_submission.zip"]
        with tempfile.TemporaryDirectory() as name:
            config = write(
                Path(name, "c.yaml"),
                unzip(self.content(phase["scoring_program"]))["competition.yaml"],
            )
            paths = (
                write(Path(name, "ref.zip"), self.content(phase["reference_data"])),
                write(Path(name, "s.zip"), sent),
            )
            try:
                verdict = judge(*paths, load_task(config))
            except PoliticitError as error:
                own["status"], storage[own["log"]] = "Failed", str(error).encode()
                return
        for other in self.state.submissions.values():
            other["on_leaderboard"] &= (other["owner"], other["phase"]) != (
                own["owner"],
                own["phase"],
            )
        columns = [column["key"] for column in self._columns(own["phase"])]
        scores = [
            {"id": self.state.next_id(), "column_key": key, "score": f"{value:.10f}"}
            for key, value in verdict.leaderboard().items()
            if key in columns
        ]
        own |= {"status": "Finished", "scores": scores, "on_leaderboard": True}
        storage[own["log"]] = "\n".join([] if verdict.scores else verdict.receipt()).encode()
        storage[own["output"]] = as_bytes({"scored_predictions.csv": verdict.predictions.rows()})

    def get_submissions(self, user, key, query, **_):
        def shown(own):
            return {k: v for k, v in own.items() if k != "organization"}

        if key:
            return shown(self.state.submissions[key])
        listed = [s for s in self.state.submissions.values() if s["phase"] == int(query["phase"])]
        if not query.get("show_is_soft_deleted"):
            listed = [s for s in listed if not s["is_soft_deleted"]]
        sees_all = user in self.organizers()
        return self.paged([shown(s) for s in listed[::-1] if sees_all or s["owner"] == user], query)

    def get_submissions_cancel_submission(self, key, **_):
        own = self.state.submissions[key]
        if has_not_ended := own["status"] not in ("Finished", "Failed", "Cancelled"):
            own["status"] = "Cancelled"
        return {"canceled": has_not_ended}

    def patch_submission_scores(self, key, data, **_):
        if len(data["score"].partition(".")[2]) > 10:
            raise Refused(400)
        scores = (score for own in self.state.submissions.values() for score in own["scores"])
        next(score for score in scores if score["id"] == key).update(data)
        return data

    def _columns(self, phase):
        competition = self.state.competitions[self.state.phases[phase]["competition"]]
        return competition["leaderboards"][0]["columns"]

    def get_submissions_get_details(self, key, **_):
        own = self.state.submissions[key]
        return {
            "logs": [{"name": "scoring_stdout", "data_file": self.storage + own["log"]}],
            "data_file": self.storage + self.state.datasets[own["data"]]["path"] + "?SIGNED",
            "scoring_result": self.storage + own["output"],
        }

    def post_submissions_re_run_submission(self, key, **_):
        own = self.state.submissions[key]
        if own["status"] not in ("Finished", "Failed", "Cancelled"):
            raise Refused(403)
        return self._enqueue(own["owner"], {k: own[k] for k in ("data", "phase")})

    def delete_submissions(self, key, **_):
        del self.state.submissions[key]

    def leaderboard(self, phase):
        """The submissions on its lines, from the top."""
        sign = -1 if self._columns(phase)[0]["sorting"] == "desc" else 1
        held = [
            s
            for s in self.state.submissions.values()
            if s["phase"] == phase and s["on_leaderboard"]
        ]
        return sorted(held, key=lambda s: [sign * float(score["score"]) for score in s["scores"]])

    def get_phases_get_leaderboard(self, key, query, **_):
        rows = [
            {
                "id": own["id"],
                "owner": own["owner"].title(),  # A display name.
                "organization": own["organization"]
                and {"id": own["organization"], "name": "The Lab"},
            }
            for own in self.leaderboard(key)
        ]
        return self.paged(rows, query, "submissions")
