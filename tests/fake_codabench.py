"""A small stand-in for Codabench's API, with the real one's destructive habits.

A PATCH deletes whatever it leaves out, nothing checks a phase's dates, a listed time is the
sender's word, a rerun drops the organization, and each completed bundle makes a competition.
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
from urllib.parse import parse_qs, urlsplit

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

    def next_id(self):
        self.last_id += 1
        return self.last_id


class FakeCodabench:
    def __init__(self):
        self.state, self.lock = State(), threading.Lock()
        self.requests = []  # (server, method, path, token)
        self.fault = lambda number: None  # "before" or "after" a request takes effect.
        self.visitors_get = 302  # What a logged-out download of reference data is answered with.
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
            def handle_any(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                token = self.headers.get("Authorization", "").removeprefix("Token ")
                status, answer = fake.answer(name, self.command, self.path, token, body)
                self.send_response(status)
                if status == 302:
                    self.send_header("Location", answer)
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
            fault = self.fault(len(self.requests))
            self.requests.append((server, method, url, token))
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
            status = 302 if user or dataset["type"] != "reference_data" else self.visitors_get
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
        return 200, getattr(self, name)(user=user, key=key, data=data, query=query)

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
            "published": False,
            "whitelist_emails": ["guest@example.org"],
            "pages": pages,
            "terms": files[manifest["terms"]].decode().strip(),
        }
        state.statuses[status := state.next_id()] = number
        return {"status_id": status}

    def get_competitions_creation_status(self, key, **_):
        return {
            "status": "Finished",
            "details": None,
            "resulting_competition": self.state.statuses[key],
        }

    def get_competitions(self, key, **_):
        if key is None:
            return [{"id": n, "title": own["title"]} for n, own in self.state.competitions.items()]
        phases = [self._shown(p) for p in self.state.phases.values() if p["competition"] == key]
        return self.state.competitions[key] | {"phases": phases[::-1]}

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
            if (s["owner"], s["phase"], s["status"]) == (user, key, "Finished")
        ]
        full = 0 < self.state.phases[key]["max_submissions_per_day"] <= len(sent)
        return {"can": not full, "reason": "Reached maximum allowed submissions for today"}

    def post_submissions(self, user, data, **_):
        number, path = self.state.next_id(), self.state.datasets[data["data"]]["path"]
        self.state.submissions[number] = {
            "id": number,
            "owner": user,
            "phase": data["phase"],
            "data": data["data"],
            "filename": path.split("/")[-1],
            "created_when": data.get("created_when", datetime.now(UTC).isoformat()),
            "organization": data.get("organization"),
            "status": "Running",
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
        return self.post_submissions(user=user, data=data | more)["id"]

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
        scores = [{"column_key": k, "score": f"{v:.10f}"} for k, v in verdict.leaderboard().items()]
        own |= {"status": "Finished", "scores": scores, "on_leaderboard": True}
        storage[own["log"]] = "\n".join([] if verdict.scores else verdict.receipt()).encode()
        storage[own["output"]] = as_bytes({"scored_predictions.csv": verdict.predictions.rows()})

    def get_submissions(self, user, key, query, **_):
        def shown(own):
            return {k: v for k, v in own.items() if k != "organization"}

        if key:
            return shown(self.state.submissions[key])
        listed = [s for s in self.state.submissions.values() if s["phase"] == int(query["phase"])]
        listed = [shown(s) for s in reversed(listed) if user in ("organizer", s["owner"])]
        start = int(query.get("from", 0))
        more = f"http://elsewhere.invalid/?phase={query['phase']}&from={start + 200}"
        return {
            "results": listed[start : start + 200],
            "next": more if listed[start + 200 :] else None,
        }

    def get_submissions_get_details(self, key, **_):
        own = self.state.submissions[key]
        return {
            "logs": [{"name": "scoring_stdout", "data_file": self.storage + own["log"]}],
            "data_file": self.storage + self.state.datasets[own["data"]]["path"] + "?SIGNED",
            "scoring_result": self.storage + own["output"],
        }

    def post_submissions_re_run_submission(self, key, **_):
        own = self.state.submissions[key]
        return self.post_submissions(user=own["owner"], data={k: own[k] for k in ("data", "phase")})

    def delete_submissions(self, key, **_):
        del self.state.submissions[key]

    def get_phases_get_leaderboard(self, key, **_):
        held = [
            s for s in self.state.submissions.values() if s["phase"] == key and s["on_leaderboard"]
        ]
        return {
            "submissions": [
                s
                | {
                    "organization": s["organization"]
                    and {"id": s["organization"], "name": "The Lab"}
                }
                for s in held
            ]
        }
