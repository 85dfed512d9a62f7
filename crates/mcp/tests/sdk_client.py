"""Calls every tool, and gets the prompt, of `sakshi mcp` with the official SDK's client.

It does so in both of the protocol's lifecycles.

Usage: sdk_client.py SAKSHI SCRATCH_FOLDER
"""

import asyncio
import sys
from pathlib import Path
from typing import Any, Literal

from jsonschema import Draft202012Validator
from mcp import Client, StdioServerParameters


class Session:
    """Checks each call against its tool's schema, and keeps count of the tools called."""

    def __init__(self, client: Client, schemas: dict[str, dict[str, Any]]) -> None:
        self.client = client
        self.schemas = schemas
        self.called: set[str] = set()

    async def call(self, tool: str, **arguments: Any) -> dict[str, Any]:
        Draft202012Validator(self.schemas[tool]).validate(arguments)
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error and result.content, result
        assert isinstance(result.structured_content, dict), result
        self.called.add(tool)
        return result.structured_content


async def look_inward(session: Session) -> None:
    report = await session.call(
        "appraise", what="It works", gate="tongue", outcome="favorable", nature="verified"
    )
    assert report["nature"] == "assumed"
    turning = (await session.call("transform", affliction="self-delusion"))["turning"]
    assert turning["after"] < turning["before"]
    assert len((await session.call("reflect"))["reports"]) == 2
    assert (await session.call("receipt"))["shown"] is False
    actions = [{"name": "hide it"}, {"name": "own up", "affinity": {"candour": 1}}]
    assert (await session.call("deliberate", actions=actions))["chosen"] == "own up"
    asked = await session.call("ask", question="Which store?", options=["SQLite", "Files"])
    assert asked["state"] == "open"


async def perform_ceremony(session: Session) -> None:
    [listed] = (await session.client.list_prompts()).prompts
    [message] = (await session.client.get_prompt(listed.name)).messages
    assert "must inherit your own model" in message.model_dump()["content"]["text"]
    [task] = (await session.call("ceremony_batch"))["memories"]
    record = "[cart] price→rounds up→5 cents G:0 A:0,0\n[TRIPLET] cart rounds prices"
    offer = {"id": task["id"], "fingerprint": task["fingerprint"], "record": record}
    [result] = (await session.call("ceremony_rewrite", records=[offer]))["results"]
    assert result["outcome"] == "converted", result


async def keep_memories(session: Session) -> None:
    memory = (await session.call("remember", text="The cart rounds down."))["id"]
    await session.call("revise", id=memory, text="The cart rounds each price by 5 cents.")
    await session.call("connect", subject=memory, predicate="uses", object="decimal")
    assert (await session.call("recall", query="cart"))["results"][0]["id"] == memory
    await perform_ceremony(session)
    rule = {"command": ["npm"], "reason": "We use pnpm.", "breaks": ["npm ci"], "keeps": ["pnpm i"]}
    assert (await session.call("propose_rule", **rule))["new"]
    assert (await session.call("forget", id=memory))["forgot"] == memory


async def tour(sakshi: str, folder: Path, mode: Literal["auto", "legacy"]) -> None:
    folder.mkdir()
    homes = {"HOME": str(folder), "SAKSHI_HOME": str(folder / "store")}
    server = StdioServerParameters(command=sakshi, args=["mcp"], env=homes, cwd=folder)
    async with Client(server, mode=mode, read_timeout_seconds=60) as client:
        schemas = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
        for name, schema in schemas.items():
            Draft202012Validator.check_schema(schema)
            assert (await client.call_tool(name, {"bogus": 1})).is_error
        session = Session(client, schemas)
        await look_inward(session)
        await keep_memories(session)
        assert session.called == set(schemas), set(schemas) - session.called
        print(f"{client.protocol_version}: called every tool")


if __name__ == "__main__":
    asyncio.run(tour(sys.argv[1], Path(sys.argv[2]) / "current", "auto"))
    asyncio.run(tour(sys.argv[1], Path(sys.argv[2]) / "legacy", "legacy"))
