"""A server that throws each body away, to time the upload alone. One connection at a time."""

import re
import socket
import sys

REPLY = b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"


def discard_requests(connection: socket.socket) -> None:
    buffer = bytearray(1 << 18)
    while start := connection.recv(4096):
        head, _, body = start.partition(b"\r\n\r\n")
        left = int(re.findall(rb"Content-Length: (\d+)", head)[0]) - len(body)
        while left > 0 and (received := connection.recv_into(buffer)):
            left -= received
        connection.sendall(REPLY)


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        print(f"http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
        while True:
            with listener.accept()[0] as connection:
                discard_requests(connection)


if __name__ == "__main__":
    main()
