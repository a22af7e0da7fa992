"""The commands for notifications."""

from pathlib import Path
from typing import Annotated

import typer

from reticent import admin
from reticent.cli.options import DEFAULT_DB, Db, Json, synchronous
from reticent.config import load_config
from reticent.events.notification import Notification, check_notification
from reticent.events.terms import Urgency
from reticent.terminal import say, say_json

commands = typer.Typer()


@commands.command()
@synchronous
async def notify(
    title: str,
    type: Annotated[str, typer.Option(help="Its group, such as booking.")],
    db: Db = DEFAULT_DB,
    priority: Urgency = Urgency.NORMAL,
    body: str = "",
    id: Annotated[str | None, typer.Option(help="A repeated id counts once.")] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="If nothing runs.")] = None,
    json: Json = False,
) -> None:
    """Store a notification, whether or not the bot is running."""
    notification = Notification(type=type, title=title, body=body, priority=priority.value, id=id)
    policy = load_config(config).policy() if config else None
    receipt = await admin.request(db, admin.Notify(check_notification(notification)), policy)
    verb = "Already stored" if receipt["duplicate"] else "Stored"
    say_json(receipt) if json else say(f"{verb} as {receipt['type']}:{receipt['number']} in {db}.")
