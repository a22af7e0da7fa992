import aiohttp
import pytest

from reticent.actors import oncall
from reticent.actors.marking import React
from reticent.audit import timeline
from reticent.audit.stats import statistics
from reticent.events.base import chat_stream
from reticent.models.fallback import Completion
from reticent.store.reader import open_reader
from reticent.store.totals import Table
from reticent.web.dashboard import Dashboard, lists
from reticent.web.server import listening
from tests.store.files import released
from tests.support.bot import ASK, GROUP, HANG, START

DAY = 86_400
SMALL_TALK = "сегодня отличная погода для прогулки"


async def chatter(bot, count, **fields):
    await bot.burst([bot.message(f"Привет {n}", **fields) for n in range(count)])


@pytest.fixture
async def two_days(bot):
    """Each has a reply, a direct request that is refused, and a remark: ids 1-3, then 4-6."""
    await bot.restart("[reply_chain]\nlow_medium = 1\nhigh = 1")
    for _ in range(2):
        for text, name in ((ASK, "Анна"), (ASK, "Анна"), (SMALL_TALK, "Boris")):
            await bot.say(text, sender=len(name), name=name)
            await bot.wait(20)
        await bot.wait(DAY)


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ({"reason": "unanswered"}, [2, 5]),
        ({"reason": "unanswered", "day": "2025-06-16"}, [5]),
        ({"reason": "reply_chain_cooldown", "until": "2025-06-15"}, [2]),
        ({"reason": "reply", "since": "2025-06-16"}, [4]),
        ({"reason": "cancelled"}, []),
        ({"sender": "анна", "reason": "reply"}, [1, 4]),
        ({"sender": "5"}, [3, 6]),
        ({"q": "пОГОДА"}, [3, 6]),
        ({"q": " для прогулки ", "sender": "boris "}, [3, 6]),
        ({"q": "an answer"}, [1, 4]),
        ({"q": "%"}, []),
        ({"day": "2025-06-17"}, []),
    ],
)
async def test_filters(two_days, visit, query, ids):
    assert (await visit(**query)).ids == ids


async def test_the_numbers_are_those_of_stats_for_the_period(two_days, bot, visit):
    await chatter(bot, 3)
    midnight_ms = (START + 3 * 3600) * 1000
    periods = {"": (None, None), "2025-06-16": (midnight_ms, midnight_ms + DAY * 1000 - 1)}

    for day, period in periods.items():
        total = (await statistics(bot.reader, "UTC", GROUP, *period))["total"]
        for address in ("/", "/totals"):
            text = (await visit(address, day=day)).text

            assert f"Messages {total['messages']} Replies {total['replies']} " in text
            assert f"The bot's share {total['share']:.1%}" in text
            assert f"Tokens {total['prompt_tokens'] + total['completion_tokens']}" in text
            for reason, count in total["silences"].items():
                assert f"{reason} {count} " in text
    assert (total["messages"], total["share"]) == (3, 0.25)


async def test_paging_back_and_then_forward_meets_every_message_once(bot, visit):
    await chatter(bot, 230)

    back = [await visit()]
    while older := back[-1].link("prev"):
        back.append(await visit(older))
    forward = [back[-1]]
    while newer := forward[-1].link("next"):
        forward.append(await visit(newer))

    assert [len(page.ids) for page in back] == [100, 100, 30]
    assert [id_ for page in reversed(back) for id_ in page.ids] == list(range(1, 231))
    assert [page.ids for page in forward] == [page.ids for page in reversed(back)]


async def test_a_long_search_stops_and_offers_to_go_on(bot, visit, monkeypatch):
    monkeypatch.setattr(timeline, "MOST_SEARCHED", 50)
    monkeypatch.setattr(timeline, "_CHUNK", 25)
    await bot.say("иголка в стоге сена")
    await chatter(bot, 120)

    pages = [await visit(q="иголка")]
    while further := pages[-1].link("prev"):
        pages.append(await visit(further))

    assert [page.ids for page in pages] == [[], [], [1]]
    assert "Searched as far as 2025-06-15 21:00:00. Search further" in pages[0].text


async def test_a_link_opens_on_its_message_and_the_evidence(bot, visit):
    await chatter(bot, 20)
    await bot.say(ASK, sender=4242)
    await bot.wait(20)
    await chatter(bot, 200)

    for id_ in (21, 1_000_000):  # The question, and the bot's reply to it.
        page = await visit(chat=GROUP, message=id_)

        assert page.ids == list(range(18, 118))
        assert (page.html.count(" open>"), 'id="m21" open>' in page.html) == (1, True)
    assert "addressed mention, high priority" in page.text
    assert "sender's id 4242" in page.text
    assert (await visit(page.link("prev"))).ids == list(range(1, 18))
    assert (await visit(page.link("next"))).ids[0] == 118


async def test_reply_means_sent_and_shows_the_bots_words_and_the_edits(bot, visit):
    bot.model.script.extend(["Try `ss`.", HANG])
    await bot.say(ASK)
    await bot.wait(20)
    await bot.say(f"{ASK} на маке", id=1, edited=True)
    await bot.say(ASK, sender=2)
    await bot.say("/mute", sender=3, admin=True)
    await bot.wait(20)

    replies = await visit(reason="reply")

    assert (replies.ids, (await visit(reason="cancelled")).ids) == ([1], [2])
    assert f"Edited at 21:00:20 {ASK} на маке Try `ss`." in replies.text
    assert (await visit(q="на маке")).ids == [1]


async def test_the_bots_own_messages_are_in_the_chat(bot, visit):
    await bot.service.hear(bot.message("Said by hand", own=True, sender=777), external=True)
    await bot.say(SMALL_TALK)

    assert "The bot 21:00:00 Said by hand" in (await visit()).text
    assert "Said by hand" in (await visit(reason="reply")).text
    assert "Said by hand" not in (await visit(reason="not_addressed")).text


async def test_a_reason_has_its_plain_words_beside_it(bot, visit):
    await bot.say(SMALL_TALK)

    assert "It was not addressed to the bot. not_addressed" in (await visit()).text


async def test_held_questions_and_who_took_them_up(bot, visit):
    await bot.restart("[gate]\nmode = 'patient'")
    await bot.say("кто знает, где купить зонт?", name="Анна")
    await bot.wait(30)
    await bot.say("в переходе у метро есть", sender=2, name="Борис", reply_to=1)
    await bot.wait(3000)
    await bot.say("кто знает, как проверить порт?", sender=3)

    held = await visit(reason="held")

    assert (held.ids, (await visit(reason="waiting_for_people")).ids) == ([1, 3], [3])
    assert "Taken up by Борис at 21:00:30" in held.text
    assert "Held 2 of which 1 left to people" in held.text
    await bot.wait(700)
    assert (await visit(reason="reply")).ids == [3]


async def test_marks_are_listed_and_shown_on_their_messages(bot, visit):
    await bot.say(ASK)
    await bot.say(SMALL_TALK, sender=2)
    await bot.wait(20)
    await bot.system.call(chat_stream(GROUP), React(1_000_000, 2, ("👍",)))
    await bot.say("/wrong@johnny_bot", sender=3, reply_to=2, admin=True)

    assert (await visit("/marks")).ids == [2, 1]
    assert (await visit("/marks", ruling="right")).ids == [1]
    assert (await visit("/marks", day="2025-06-16")).ids == []
    assert f"{SMALL_TALK} Marked: should have replied (/wrong ×1)" in (await visit()).text

    await bot.system.call(chat_stream(GROUP), React(1_000_000, 2, ()))
    await bot.settle()
    assert (await visit("/marks")).ids == [2]


async def test_every_chat_is_listed_and_found_by_name(bot, visit, monkeypatch):
    for n in range(1, 41):
        await bot.say(SMALL_TALK, chat=-n, chat_title=f"Клуб №{n}")

    assert (await visit("/chats")).text.count("Клуб №") == 40
    assert (await visit("/chats", q="клуб №4 ")).text.count("Клуб №") == 2
    monkeypatch.setattr(lists, "PAGE_ROWS", 30)
    assert (await visit((await visit("/chats")).link("next"))).text.count("Клуб №") == 10


async def test_spend_and_reactions(bot, visit):
    await bot.restart("[reactions]\nenabled = true")
    bot.model.script.extend([Completion("An answer.", 1000, 200, cost=0.25), "🔥"])
    await bot.say(ASK, chat=-2, chat_title="Other")
    await bot.wait(DAY)
    await bot.say("Johnny, the weather is lovely over here today")
    await bot.wait(20)

    totals, reacted = (await visit("/totals")).text, await visit(chat=GROUP, reason="reacted")

    assert "Other 1 1 50.0% 0 of 1 1,200 0.2500" in totals
    assert "2025-06-16 1 0 0.0% 0 of 0 15 – 2025-06-15 1 1 50.0% 0 of 1 1,200 0.2500" in totals
    assert "model 2 1,010 205 0.2500" in totals
    assert (reacted.ids, "over here today 🔥" in reacted.text) == ([2], True)


async def test_a_notification_shows_as_waiting_until_it_is_sent(bot, visit):
    await bot.notify("Room 12 is taken")
    await oncall.snooze(bot.system, "disk", 7200)
    await bot.notify("Nearly full", type="disk", priority="high")

    waiting = (await visit("/digests")).text
    await bot.wait(60)
    sent = (await visit("/digests")).text

    assert "booking due 2025-06-15 21:00:45 Room 12 is taken" in waiting
    assert "Snoozed disk until 2025-06-15 23:00:00 1 held" in waiting
    assert "disk due 2025-06-15 23:00:00 Nearly full" in sent
    assert ("booking due" in sent, "sent 2025-06-15 21:00:45 booking" in sent) == (False, True)


async def test_old_digests_can_be_reached_and_left_again(bot, visit, monkeypatch):
    monkeypatch.setattr(lists, "PAGE_DIGESTS", 2)
    for n in range(5):
        await bot.notify(f"step-{n}", priority="high")
        await bot.wait(10)

    def steps(page):
        return [word[-1] for word in page.text.split() if word.startswith("step-")]

    pages = [await visit("/digests")]
    while older := pages[-1].link("prev"):
        pages.append(await visit(older))
    for _ in range(2):
        pages.append(await visit(pages[-1].link("next")))

    assert ["".join(steps(page)) for page in pages] == ["43", "21", "0", "21", "43"]
    assert pages[-1].link("next") is None


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("/?day=9999-12-31", 400, "give a date from 1970 to 2999"),
        ("/totals?since=0001-01-01", 400, "give a date from 1970 to 2999"),
        ("/?until=yesterday", 400, "not a date like 2025-06-15"),
        ("/?since=2025-06-16&until=2025-06-15", 400, "before it begins"),
        ("/?chat=club", 400, "'club', which is not a number"),
        ("/?before=99999999999999999999", 400, "not a number"),
        ("/?reason=<b>", 400, "'<b>', which is not one of reply, unanswered"),
        ("/?q=" + "a" * 201, 400, "longer than 200"),
        ("/?q=%00", 400, "NUL"),
        ("/chats?page=2", 400, "the last is 1"),
        ("/chat", 404, "no page at this address"),
        ("/?chat=-5", 404, "There is no chat -5"),
        ("/?message=77", 404, "privacy mode"),
    ],
)
async def test_a_wrong_address_gets_a_page_that_says_why(bot, visit, address, status, cause):
    await bot.say(SMALL_TALK)

    page = await visit(address)

    assert (page.status, page.kind, cause in page.text) == (status, "text/html", True)


async def test_every_page_opens_on_an_empty_store(visit):
    for address in ("/", "/chats", "/totals", "/marks", "/digests", "/totals?chat=5"):
        assert (await visit(address)).status == 200


async def test_every_page_opens_on_a_store_of_the_first_release(tmp_path):
    path = released("format-1-run", tmp_path)
    before = path.read_bytes()
    async with open_reader(path) as reader, aiohttp.ClientSession(raise_for_status=True) as http:
        dashboard = Dashboard(reader, await Table.in_memory(reader))
        async with listening(dashboard.routes(), "127.0.0.1", 0) as port:
            for address in ("/", "/chats", "/totals", "/marks", "/digests"):
                text = await (await http.get(f"http://127.0.0.1:{port}{address}")).text()

    assert ("waiting in the fixture" in text, path.read_bytes() == before) == (True, True)
