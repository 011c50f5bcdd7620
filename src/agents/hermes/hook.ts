import type { OpenRoute } from "../../launch/types.js";

/** A `sitecustomize.py` that sends Hermes Agent's model requests through the gateway. Its SDKs all use httpx. */
export function hookText({ address, endpoints }: OpenRoute): string {
  return `import json
import os
import re
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec

ROUTE = ${JSON.stringify(address)}
ENDPOINTS = json.loads(${JSON.stringify(JSON.stringify(endpoints))})


def asks_model(request):
    # The programs that Hermes starts may load this file too.
    if "hermes_constants" not in sys.modules or request.method != "POST":
        return False
    endpoint = next((one for one in ENDPOINTS if re.search(one["source"], request.url.path)), None)
    if not endpoint or endpoint.get("namesModelInPath"):
        return bool(endpoint)
    # MCP servers and chat services have a /messages too.
    try:
        return isinstance(json.loads(request.content)["model"], str)
    except Exception:
        return False


def hook(transport_class, method):
    from urllib.parse import quote

    import httpx

    send = getattr(transport_class, method)

    def send_to_gateway(transport, request):
        if not asks_model(request):
            return send(transport, request)
        url = request.url
        origin = quote(url.scheme + "://" + url.netloc.decode(), safe="")
        moved = httpx.URL(ROUTE + "/" + origin + url.raw_path.decode())
        headers = request.headers.copy()
        headers["host"] = moved.netloc.decode()
        # To a proxy, 127.0.0.1 would be its own machine.
        if "Proxy" in type(getattr(transport, "_pool", None)).__name__:
            transport = transport_class()
        return send(
            transport,
            httpx.Request("POST", moved, headers=headers, stream=request.stream, extensions=request.extensions),
        )

    setattr(transport_class, method, send_to_gateway)


def run_hidden_sitecustomize():
    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec("sitecustomize", [folder for folder in sys.path if folder != here])
    if spec:
        spec.loader.exec_module(module_from_spec(spec))


run_hidden_sitecustomize()
if find_spec("hermes_constants"):
    import httpx

    hook(httpx.HTTPTransport, "handle_request")
    hook(httpx.AsyncHTTPTransport, "handle_async_request")
`;
}
