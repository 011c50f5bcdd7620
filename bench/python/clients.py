"""Asks for one call through each Python client, and prints the calls that each read, as JSON.

The arguments are the names of the models to ask. No client is given an address: each finds it as a user's program would.
"""

import json
import sys

import anthropic
import litellm
import ollama
import openai
from pydantic_ai import Agent

SCHEMA = {
    "type": "object",
    "properties": {"paths": {"type": "array", "items": {"type": "string"}}, "limit": {"type": "integer"}},
    "required": ["paths"],
    "additionalProperties": False,
}
READ = {"name": "read", "description": "Read files", "parameters": SCHEMA}
TOOLS = [{"type": "function", "function": READ}]


def asking(model):
    return {"model": model, "messages": [{"role": "user", "content": "Read a.md"}]}


def chat_calls(reply):
    calls = reply.choices[0].message.tool_calls or []
    return [(call.function.name, json.loads(call.function.arguments)) for call in calls]


def openai_chat(model, is_streamed):
    completions = openai.OpenAI().chat.completions
    if not is_streamed:
        return chat_calls(completions.create(**asking(model), tools=TOOLS))
    with completions.stream(**asking(model), tools=TOOLS) as stream:
        return chat_calls(stream.get_final_completion())


def openai_responses(model, is_streamed):
    responses = openai.OpenAI().responses
    # With a history that the server keeps, toolmend can neither ask again nor add a call.
    request = {"model": model, "input": "Read a.md", "store": False, "tools": [{"type": "function", **READ}]}
    if is_streamed:
        with responses.stream(**request) as stream:
            reply = stream.get_final_response()
    else:
        reply = responses.create(**request)
    return [(item.name, json.loads(item.arguments)) for item in reply.output if item.type == "function_call"]


def anthropic_messages(model, is_streamed):
    messages = anthropic.Anthropic().messages
    request = {**asking(model), "max_tokens": 100, "tools": [{"name": "read", "input_schema": SCHEMA}]}
    if is_streamed:
        with messages.stream(**request) as stream:
            reply = stream.get_final_message()
    else:
        reply = messages.create(**request)
    return [(block.name, block.input) for block in reply.content if block.type == "tool_use"]


def ollama_chat(model, is_streamed):
    reply = ollama.chat(**asking(model), tools=TOOLS, stream=is_streamed)
    calls = [call for part in (reply if is_streamed else [reply]) for call in part.message.tool_calls or []]
    return [(call.function.name, call.function.arguments) for call in calls]


def through_litellm(provider):
    def ask(model, is_streamed):
        reply = litellm.completion(**asking(f"{provider}/{model}"), tools=TOOLS, stream=is_streamed)
        return chat_calls(litellm.stream_chunk_builder(list(reply)) if is_streamed else reply)

    return ask


def through_pydantic_ai(provider):
    def ask(model, is_streamed):
        calls = []

        def read(paths: list[str], limit: int = 0) -> str:
            """Read files"""
            calls.append(("read", {"paths": paths, **({"limit": limit} if limit else {})}))
            return "It is read."

        async def drain(_context, events):
            async for _ in events:
                pass

        # With no retries, a call that it rejects ends the run.
        agent = Agent(f"{provider}:{model}", tools=[read], retries=0, model_settings={"openai_store": False})
        agent.run_sync("Read a.md", event_stream_handler=drain if is_streamed else None)
        return calls

    return ask


CLIENTS = {
    "openai, Chat": openai_chat,
    "openai, Responses": openai_responses,
    "anthropic": anthropic_messages,
    "ollama": ollama_chat,
    **{f"litellm, {name}/": through_litellm(name) for name in ["openai", "anthropic", "ollama_chat"]},
    **{
        f"pydantic-ai, {name}:": through_pydantic_ai(name)
        for name in ["openai-chat", "openai-responses", "anthropic", "ollama"]
    },
}


def outcomes(models):
    for number, (client, ask) in enumerate(CLIENTS.items()):
        for model in models:
            for is_streamed in (False, True):
                # The name tells the scripted model which conversation this is.
                name = f"{model}.{number}.{int(is_streamed)}"
                try:
                    result = {"calls": ask(name, is_streamed)}
                except Exception as error:
                    result = {"error": repr(error)[:300]}
                yield {"client": client, "model": name, **result}


if __name__ == "__main__":
    litellm.suppress_debug_info = True
    results = list(outcomes(sys.argv[1:]))
    with open("results.json", "w") as file:
        json.dump(results, file)
