"""A host like Streamlit Community Cloud: the app is in a frame, under a prefix it never sees."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

PREFIX = b"/~/+"
AROUND = b"""HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<!doctype html>
<iframe style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0"
  sandbox="allow-scripts allow-same-origin allow-forms allow-modals allow-downloads"></iframe>
<aside style="position: fixed; right: 0; bottom: 0; width: 137px; height: 46px">Badges</aside>
<script>document.querySelector("iframe").src = "/~/+" + location.pathname + location.search</script>
"""


@contextmanager
def framing_host(app_port):
    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            method, _, rest = self.request.recv(65536).partition(b" ")
            if not rest.startswith(PREFIX):
                self.request.sendall(AROUND)
                return
            # One request to a connection, so that each has its prefix taken off.
            rest = rest.removeprefix(PREFIX).replace(b": keep-alive", b": close")
            with suppress(OSError), socket.create_connection(("127.0.0.1", app_port)) as app:
                app.sendall(method + b" " + rest)
                other = {app: self.request, self.request: app}
                while data := (source := select.select([*other], [], [])[0][0]).recv(65536):
                    other[source].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay, bind_and_activate=False) as host:
        host.daemon_threads, host.request_queue_size = True, 64
        host.server_bind()
        host.server_activate()
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{host.server_address[1]}"
        host.shutdown()
