"""A dashboard's backend: the charts of one live cutline run. It holds none of the rows.

    python examples/dashboard_backend.py http://localhost:8080 fraud/live 9000
    curl 'localhost:9000/daily?days=30'
    curl 'localhost:9000/weekly?days=90'
    curl 'localhost:9000/cut?days=7&cost_ratio=10'
    curl 'localhost:9000/drift?days=30&reference=fraud/validation'
    curl 'localhost:9000/leaderboard?prefix=fraud/'

The server's token, if it has one, comes from CUTLINE_TOKEN. Its --read-token is enough.
"""

import json
import sys
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import cutline

Query = dict[str, str]


def since(query: Query) -> str:
    """From a midnight, so that each poll has the same steps and the server can reuse them."""
    return f"now-{query.get('days', '30')}d/d"


class Charts:
    def __init__(self, client: cutline.Client, name: str) -> None:
        self.client, self.run = client, client.run(name)

    def series(self, query: Query, **options: Any) -> Any:
        return self.run.report(from_=since(query), to="now+1d/d", step="1d", **options).series

    def daily(self, query: Query) -> Any:
        return self.series(query, fields=["auroc", "metrics.precision", "metrics.recall"])

    def weekly(self, query: Query) -> Any:
        """Each day's value is that of the rows of the week up to it, not a mean of days."""
        return self.series(query, window="7d", fields="auroc")

    def drift(self, query: Query) -> Any:
        reference = query.get("reference", "")
        return self.series(query, reference=reference, fields=["drift.psi", "drift.regret"])

    def cut(self, query: Query) -> Any:
        ratio = query.get("cost_ratio")
        report = self.run.report(from_=since(query), cost_ratio=ratio, fields="recommended")
        return report.recommended

    def leaderboard(self, query: Query) -> Any:
        runs = self.client.runs(prefix=query.get("prefix"), fields="auroc")
        return sorted((run for run in runs if run.auroc is not None), key=lambda run: -run.auroc)

    def answer(self, target: str) -> tuple[int, Any]:
        url = urlsplit(target)
        charts: dict[str, Callable[[Query], Any]] = {
            f"/{chart.__name__}": chart
            for chart in (self.daily, self.weekly, self.drift, self.cut, self.leaderboard)
        }
        if url.path not in charts:
            return 404, {"error": f"The charts are {', '.join(charts)}."}
        try:
            return 200, charts[url.path](dict(parse_qsl(url.query)))
        except cutline.Error as error:
            return 400 if error.code == "invalid_option" else 502, {"error": str(error)}
        except OSError as error:
            return 502, {"error": str(error)}


def main(server: str, name: str, port: str) -> None:
    charts = Charts(cutline.Client(server, timeout=60, retries=1), name)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            status, body = charts.answer(self.path)
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with ThreadingHTTPServer(("127.0.0.1", int(port)), Handler) as backend:
        print(f"http://127.0.0.1:{backend.server_port}", flush=True)
        backend.serve_forever()


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
