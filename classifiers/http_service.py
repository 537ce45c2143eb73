"""An HTTP service with settings of its own, and a small server to try it on.

python classifiers/http_service.py &
advsup attack --dataset demo --model http://127.0.0.1:8000/predict
advsup attack --dataset demo --model classifiers/http_service.py:model
"""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer

from word_list import predict

from advsup.victims.service import HttpClassifier

model = HttpClassifier("http://127.0.0.1:8000/predict", field="texts", batch_size=16, timeout=60)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"predictions": predict(request["texts"])}).encode())


if __name__ == "__main__":
    HTTPServer(("127.0.0.1", 8000), Handler).serve_forever()
