"""A server whose jobs end after the number of seconds that they are given."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def jobs() -> Iterator[tuple[str, list[str]]]:
    """Yields its URL, and the polls that have arrived."""
    ends: list[float] = []
    polls: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def answer(self, status: int, body: dict[str, object]) -> None:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def do_POST(self) -> None:
            ends.append(time.monotonic() + float(self.path.partition("seconds=")[2]))
            self.answer(202, {"task_id": len(ends) - 1})

        def do_GET(self) -> None:
            polls.append(self.path)
            has_ended = time.monotonic() >= ends[int(self.path.rpartition("/")[2])]
            self.answer(200, {"state": "done" if has_ended else "running"})

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", polls
        server.shutdown()
