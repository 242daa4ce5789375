"""The same calls on a server, and its stored runs."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self

from cutline._columns import options_for_packed, read
from cutline._options import spell_options
from cutline._report import Report, Section, decode, parse_report

if TYPE_CHECKING:
    from cutline._transport import Transport


def form_options(format: str, plot: str | None) -> dict[str, str]:
    return {"format": format, "plot": plot} if plot else {"format": format}


def pages(http: "Transport", path: tuple[str, ...], query: dict[str, str]) -> Iterator[Section]:
    """The items of a list, which is named as the path ends."""
    while True:
        page = decode(http.request("GET", path, query).text())
        yield from page[path[-1]]
        if page["next"] is None:
            return
        query["after"] = page["next"]


class Client:
    """A cutline server. Threads and forked processes may share a client, and it pickles.

    `token` is CUTLINE_TOKEN unless it is given. `timeout` is the longest silence, in seconds. A
    lost connection, a time-out and a busy server are each tried again, `retries` times in all.
    `ca_file` holds the certificates to trust in place of the system's.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8080",
        token: str | None = None,
        *,
        timeout: float = 300,
        retries: int = 6,
        ca_file: str | os.PathLike[str] | None = None,
    ) -> None:
        from cutline._transport import Transport  # it takes longer to import than all the rest

        token = os.environ.get("CUTLINE_TOKEN") if token is None else token
        trusted = None if ca_file is None else os.fspath(ca_file)
        self._http = Transport(url, token, timeout, retries, trusted)

    def evaluate(
        self, labels: Any = None, scores: Any = None, *, data: Any = None, **options: Any
    ) -> Report:
        """As `cutline.evaluate`."""
        return self._report("evaluate", {"labels": labels, "scores": scores, **options}, data)

    def compare(
        self, labels: Any = None, scores: Any = None, *, data: Any = None, **options: Any
    ) -> Report:
        """As `cutline.compare`."""
        return self._report("compare", {"labels": labels, "scores": scores, **options}, data)

    def run(self, name: str) -> "Run":
        """The stored run of this name, which its first batch makes."""
        return Run(self, name)

    def runs(self, **options: Any) -> Iterator[Section]:
        """Describes each stored run, in the order of their names.

        `prefix` chooses runs by name, and `fields` adds numbers from their reports.
        """
        return pages(self._http, ("runs",), spell_options(options))

    def close(self) -> None:
        """Closes the connections. A later call opens one again."""
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _report(self, route: str, keywords: dict[str, Any], data: Any) -> Report:
        job, options = read(keywords, data, route == "compare")
        body, options = job.pack(), options_for_packed(job, options)

        def write(format: str, plot: str | None) -> str:
            query = options | form_options(format, plot)
            return self._http.request("POST", (route,), query, body).text()

        return parse_report(write("json", None), write)


class Run:
    """Batches that a server keeps under one name, from any number of writers."""

    def __init__(self, client: Client, name: str) -> None:
        self.name, self._http = name, client._http
        self._latest: tuple[str, str] | None = None  # a report's ETag and its JSON

    def put(
        self,
        batch: str,
        labels: Any = None,
        scores: Any = None,
        *,
        data: Any = None,
        **options: Any,
    ) -> Section:
        """Stores a batch, in place of any that has its name, and gives the server's receipt.

        Arrays may come without `labels`, which a later call under the same name then brings.
        """
        labels = "none" if labels is None and data is None else labels
        job, query = read({"labels": labels, "scores": scores, **options}, data, storing=True)
        query = options_for_packed(job, query)
        job.condense()
        path = ("runs", self.name, "batches", str(batch))
        receipt: Section = decode(self._http.request("PUT", path, query, job.pack()).text())
        return receipt

    def add(
        self, labels: Any = None, scores: Any = None, *, data: Any = None, **options: Any
    ) -> Section:
        """Stores a batch under a new name, which is drawn here so that a retry counts once."""
        return self.put(os.urandom(16).hex(), labels, scores, data=data, **options)

    def report(self, **options: Any) -> Report:
        """The report on the run's rows. An unchanged one is not computed again."""
        return self._read(("runs", self.name), spell_options(options))

    def compare(self, **options: Any) -> Report:
        """Compares the models whose scores the batches hold."""
        return self._read(("runs", self.name, "compare"), spell_options(options))

    def batches(self) -> Iterator[Section]:
        """Describes each batch, in the order of their names."""
        return pages(self._http, ("runs", self.name, "batches"), {})

    def delete(self) -> None:
        """Removes the whole run."""
        self._remove(("runs", self.name))

    def delete_batch(self, batch: str) -> None:
        self._remove(("runs", self.name, "batches", str(batch)))

    def delete_batches(self, *, to: Any) -> Section:
        """Removes the batches whose rows all lie before a time, and gives the server's receipt."""
        path = ("runs", self.name, "batches")
        reply = self._http.request("DELETE", path, spell_options({"to": to}))
        receipt: Section = decode(reply.text())
        return receipt

    def _read(self, path: tuple[str, ...], query: dict[str, str]) -> Report:
        latest = self._latest
        held = {"If-None-Match": latest[0]} if latest else {}
        reply = self._http.request("GET", path, query, headers=held)
        etag, text = latest if latest and reply.status == 304 else (reply.etag or "", reply.text())
        self._latest = (etag, text) if etag else None
        unchanged = {"If-Match": etag} if etag else {}

        def write(format: str, plot: str | None) -> str:
            form = query | form_options(format, plot)
            return self._http.request("GET", path, form, headers=unchanged).text()

        return parse_report(text, write)

    def _remove(self, path: tuple[str, ...]) -> None:
        reply = self._http.request("DELETE", path, {})
        if not (reply.status == 404 and reply.repeated):
            reply.text()

    def __repr__(self) -> str:
        return f"<cutline.Run {self.name!r}>"
