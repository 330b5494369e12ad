"""Stand-ins on the loopback interface for the models behind Claude Code and Codex."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import urlsplit

_ids = count(1)


@dataclass
class Call:
    """A reply in which the model calls a tool. Any other reply is a string."""

    tool: str
    arguments: dict = field(default_factory=dict)
    namespace: str | None = None  # Codex groups some tools, such as those of an MCP server


def _messages_frames(reply):
    usage = {"input_tokens": 1, "output_tokens": 1}
    if isinstance(reply, Call):
        block = {"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": reply.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}
    message = {"id": f"msg_{next(_ids)}", "role": "assistant", "model": "mock", "content": []}
    stop_reason = "tool_use" if isinstance(reply, Call) else "end_turn"
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses_frames(reply):
    if isinstance(reply, Call):
        item = {
            "type": "function_call",
            "call_id": f"call_{next(_ids)}",
            "name": reply.tool,
            "namespace": reply.namespace,
            "arguments": json.dumps(reply.arguments),
        }
    else:
        content = [{"type": "output_text", "text": reply}]
        item = {"type": "message", "role": "assistant", "content": content}
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{next(_ids)}"}},
    ]


_FRAMES = {"/v1/messages": _messages_frames, "/v1/responses": _responses_frames}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        frames = _FRAMES.get(urlsplit(self.path).path)
        if frames is None:
            self.send_error(404)
            return
        reply = self.server.reply_to(json.loads(body))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for frame in frames(reply):
            self.wfile.write(f"event: {frame['type']}\ndata: {json.dumps(frame)}\n\n".encode())

    def log_message(self, *_):
        pass


class MockModel(ThreadingHTTPServer):
    """Speaks both hosts' protocols and keeps the body of each request in `requests`.

    It gives the replies in `script` in order, then "done". Where threads make the order
    uncertain, set `respond` to a function from a request to its reply.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.script = []
        self.respond = self._next_in_script

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def reply_to(self, request):
        self.requests.append(request)
        return self.respond(request)

    def _next_in_script(self, request):
        is_turn = bool(request.get("tools"))  # a side request, say for a title, offers no tools
        return self.script.pop(0) if is_turn and self.script else "done"

    def saw(self, text):
        """Whether the text reached the model: in a prompt, a tool's name or a tool's result."""
        return json.dumps(text)[1:-1] in json.dumps(self.requests)
