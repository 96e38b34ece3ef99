"""Plays a trace in the browser, live from a pipe or from files, or writes it as a page to send."""
import argparse
import os
import queue
import sys
import threading
import time
import webbrowser
from collections.abc import Iterator
from pathlib import Path

from . import bundle, native
from .bundle import PageError
from .page import PAGE_SUFFIXES, read_whole, write_file
from .payload import Part, live_page, whole_page
from .server import Feed, Server
from .statements import Reader

MOST_TRACES = 4
BATCH_SECONDS = 0.05  # for which a live model's statements are gathered into one part
BATCH_BYTES = 1 << 20

has_errors = threading.Event()


def say(message: str) -> None:
    print(f"siteplay: {message}", file=sys.stderr, flush=True)


def report(part: Part) -> Part:
    for message in part.messages:
        say(message if "error: " in message or "warning: " in message else f"warning: {message}")
    if part.has_errors:
        has_errors.set()
    return part


def drain_input() -> Iterator[bytes]:
    """Takes standard input as fast as the model writes, however slowly the result is read."""
    source, arrived = os.dup(0), queue.SimpleQueue[bytes]()
    with open(os.devnull) as nothing:  # or a browser that we start would share the trace
        os.dup2(nothing.fileno(), 0)

    def drain() -> None:
        try:
            while chunk := os.read(source, BATCH_BYTES):
                arrived.put(chunk)
        finally:
            arrived.put(b"")

    threading.Thread(target=drain, daemon=True).start()
    return batches(arrived)


def batches(arrived: "queue.SimpleQueue[bytes]") -> Iterator[bytes]:
    chunk = b"more"
    while chunk:
        batch = bytearray(chunk := arrived.get())
        while chunk and len(batch) < BATCH_BYTES and not arrived.empty():
            batch += (chunk := arrived.get())
        if batch:
            yield bytes(batch)
        if len(batch) < BATCH_BYTES:
            time.sleep(BATCH_SECONDS)


def fill(feed: Feed, parts: Iterator[Part]) -> None:
    try:
        for part in parts:
            feed.add(report(part))
    except (PageError, OSError) as error:
        say(str(error))
        has_errors.set()
    finally:
        feed.end()
    say("the input has ended; the page is served until you press Ctrl+C")


def serve(server: Server, opens_browser: bool) -> None:
    say(f"playing at {server.url}")
    if opens_browser:  # which, for some browsers, waits until the browser closes
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    with server:
        server.serve_forever()


def play_live(port: int, opens_browser: bool) -> None:
    chunks, feed = drain_input(), Feed()
    program, reason = native.find()
    server = Server(live_page(gets_findings=bool(program)), feed, port)
    parts = (native.read_live(program, chunks) if program else
             Reader("<stdin>", Path(), reason).live(chunks))
    threading.Thread(target=fill, args=(feed, parts), daemon=True).start()
    serve(server, opens_browser)


def page_of(names: list[str]) -> bytes:
    return whole_page([("trace", report(read_whole(drain_input()))) if name == "-" else
                       (Path(name).name, report(read_whole(Path(name)))) for name in names])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m siteplay", description=__doc__,
                                     epilog="Example: python model.py | python -m siteplay")
    parser.add_argument("traces", nargs="*", metavar="TRACE",
                        help="up to four, shown side by side (default: - for standard input)")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE.html",
                        help="write the page, and do not play it")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    parser.add_argument("--port", type=int, default=0, help="default: any free port")
    parser.add_argument("--version", action="version",
                        version=f"siteplay {bundle.version()} for Python")
    options = parser.parse_args()
    if not options.traces and os.isatty(0):
        parser.error("give a trace, or pipe a model in")
    options.traces = options.traces or ["-"]
    if len(options.traces) > MOST_TRACES or not 0 <= options.port < 65536:
        parser.error("give at most four traces, and a port below 65536")
    if options.output and options.output.suffix.lower() not in PAGE_SUFFIXES:
        parser.error(f"'{options.output}' should end in .html")
    if options.output and options.output.exists() and any(
            name != "-" and options.output.samefile(name) for name in options.traces):
        raise PageError(f"cannot write {options.output}: it is the trace itself")
    return options


def main() -> int:
    options = None
    try:
        options = parse_arguments()
        if options.output:
            write_file(options.output, [page_of(options.traces)])
        elif options.traces == ["-"]:
            play_live(options.port, not options.no_browser)
        else:
            serve(Server(page_of(options.traces), Feed(), options.port), not options.no_browser)
    except (PageError, OSError) as error:
        say(f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename
            else str(error))
        return 1
    except KeyboardInterrupt:  # the way to end playing
        if not options or options.output:
            return 130
    return int(has_errors.is_set())


if __name__ == "__main__":
    sys.exit(main())
