"""The step before writing: the conversation, the files and the memories that a reply needs."""

from reticent.actors.ports import Job
from reticent.config import Answer
from reticent.events.base import chat_stream
from reticent.events.gathering import Gathered, Opened
from reticent.events.policy import Bot
from reticent.models.context import Conversation, members_line
from reticent.models.media import Opener, Transcriber
from reticent.models.scene import Line, Scene
from reticent.rules.language.commands import summary_seconds
from reticent.rules.reactions import on_offer
from reticent.store.recall import recall

MAX_SUMMARISED = 1_000


async def gather(job: Job, settings: Answer, transcriber: Transcriber | None) -> Scene:
    chat, claim = job.claim.moved_from or job.chat, job.claim
    talk, own = Conversation(job.reader, chat, job.policy.owner), job.settings
    parts = [members_line(stored) for stored in job.asked]
    question = await talk.said(part.id for part in parts) or parts
    first, now_ms = question[0], job.clock.now_ms()
    title = (await job.reader.words(chat_stream(job.chat), [job.named])).get(job.named)
    scene = Scene(
        chat=job.chat,
        claim=claim,
        now_ms=now_ms,
        timezone=job.policy.timezone,
        question=question,
        title=title.title if title else None,
        names=_names(own.bot),
        reactions=on_offer(own.reactions, claim.kind) if chat == job.chat else (),
        summary_seconds=summary_seconds(first.words.text, first.words.spans),
    )
    if scene.summary_seconds is not None:
        since_ms = now_ms - scene.summary_seconds * 1000
        scene.recent = await talk.recent(claim.topic, first.version, MAX_SUMMARISED + 1, since_ms)
        job.report(Gathered(now_ms, claim.id, summarised=len(scene.recent)))
        return scene

    # What was said during a wait may be the answer, and so the reason to decline.
    before = job.head if claim.has_waited else first.version
    asked = {part.id for part in parts if claim.has_waited}
    recent = await talk.recent(claim.topic, before, settings.context + len(asked))
    scene.recent = [line for line in recent if not (line.heard and line.id in asked)]
    scene.thread = thread = await talk.thread(first.reply_to)
    if claim.topic and all(line.id != claim.topic for line in thread):
        scene.thread = [*await talk.said([claim.topic]), *thread]  # The post that is commented on.
    carriers = [*question]
    for line in (*question, *thread[-1:]):
        if line.words.media:
            carriers += await talk.album_of(line)
    scene.attachments = await Opener(job, chat, transcriber).open(carriers)
    scene.recalled = await _recalled(job, talk, scene, settings.recall)
    if scene.attachments or scene.recalled:
        job.report(_account(job, scene))
    return scene


def _names(bot: Bot) -> list[str]:
    return [*bot.triggers, *([f"@{bot.username.removeprefix('@')}"] if bot.username else [])]


async def _recalled(job: Job, talk: Conversation, scene: Scene, limit: int) -> list[Line]:
    asked = ((line.words.text, line.transcript, line.words.quote) for line in scene.question)
    shown = (*scene.question, *scene.recent, *scene.thread)
    found = await recall(
        job.reader,
        talk.chat,
        job.claim.sender,
        " ".join(text for texts in asked for text in texts if text),
        limit,
        exclude=[version for line in shown for version in (line.version, *line.later_versions)],
        ignore=[*scene.names, *job.settings.bot.commands],
    )
    asked_ids = {line.id for line in scene.question}  # Its transcript may have just been stored.
    return [line for line in await talk.lines_of(found) if line.id not in asked_ids]


def _account(job: Job, scene: Scene) -> Gathered:
    media = tuple(Opened(file.line.id, file.line.medium, file.unseen) for file in scene.attachments)
    recalled = dict.fromkeys(line.id or line.reply_to or 0 for line in scene.recalled)
    return Gathered(job.clock.now_ms(), job.claim.id, media, tuple(recalled))
