"""A dashboard's backend: sums up one cutline run, at any cost ratio, and holds none of its rows.

    python examples/dashboard_backend.py http://localhost:8080 resnet/epoch-7 9000
    curl 'localhost:9000/?cost_ratio=10'

The server's token, if it has one, comes from CUTLINE_TOKEN.
"""

import json
import sys
from bisect import bisect_left
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

import cutline

Json = dict[str, Any]


def summary(run: cutline.Run, cost_ratio: float) -> Json:
    # One report holds the best cut for every ratio, and is fetched again only once the run changes.
    report = run.report()
    cuts = report.curves.cost
    row = bisect_left(cuts.min_cost_ratio, cost_ratio) - 1
    return {
        **{name: report[name] for name in ("batches", "rows", "auroc", "auprc")},
        **{name: cuts[name][row] for name in ("threshold", "fp", "fn")},
    }


def answer(run: cutline.Run, target: str) -> tuple[int, Json]:
    try:
        cost_ratio = float(parse_qs(urlsplit(target).query).get("cost_ratio", ["1"])[0])
    except ValueError:
        cost_ratio = 0
    if not cost_ratio > 0:
        return 400, {"error": "cost_ratio must be a number above 0."}
    try:
        return 200, summary(run, cost_ratio)
    except (cutline.Error, OSError) as error:
        return 502, {"error": str(error)}


def main(server: str, name: str, port: str) -> None:
    run = cutline.Client(server, timeout=60, retries=1).run(name)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            status, body = answer(run, self.path)
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with HTTPServer(("127.0.0.1", int(port)), Handler) as backend:
        print(f"http://127.0.0.1:{backend.server_port}", flush=True)
        backend.serve_forever()


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
