# Asks a model for one call. Nothing here knows of toolmend: see docs/agents.md for how to run it through that.
from openai import OpenAI

fields = {"command": {"type": "string"}, "timeout": {"type": "integer"}}
parameters = {"type": "object", "properties": fields, "required": ["command"]}
reply = OpenAI().chat.completions.create(
    model="clumsy",
    messages=[{"role": "user", "content": "Make hello.txt"}],
    tools=[{"type": "function", "function": {"name": "shell", "parameters": parameters}}],
)
print(reply.choices[0].message.tool_calls[0].function.arguments)
