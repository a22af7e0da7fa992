"""Follow-ups as a real bot meets them: it answers at once. The phrases are model-labelled."""

import pytest

from tests.support.bot import NO_DELAY

CONFIG = NO_DELAY + "[intent]\nwindow = 3600\nthreshold = 0.5\n"
NGINX = ("@johnny_bot почему nginx отдаёт 502?", "Проверь, слушает ли бэкенд порт из proxy_pass.")
DISK = ("@johnny_bot why is my disk full?", "Run du on /var/log and remove the old archives.")
UMBRELLA = ("@johnny_bot где купить зонт?", "В универмаге у метро.")
WHICH = ("Джонни, дай команду", "Команду на что?")
BORIS = {"sender": 5, "name": "Борис"}


async def exchange(bot, question, answer, config=CONFIG):
    await bot.restart(config)
    bot.model.script.append(answer)
    assert await bot.say(question, name="Анна") == "reply"


async def is_taken(bot, text, **fields):
    await bot.say(text, **fields)
    return (await bot.story()).outcome.addressed == "intent"


@pytest.mark.parametrize(
    ("talk", "pause", "text"),
    [
        (UMBRELLA, 5, "а подешевле где найти?"),
        (UMBRELLA, 25, "Сколько он там стоит?"),
        (UMBRELLA, 40, "Во сколько закрывается?"),
        (UMBRELLA, 300, "а подешевле где найти?"),
        (NGINX, 20, "Как это проверить?"),
        (NGINX, 45, "Как посмотреть список открытых сокетов в линуксе?"),
        (NGINX, 30, "Покажи пример конфига"),
        (NGINX, 60, "Вот лог: " + "upstream prematurely closed connection, client 10.0.0.7 " * 9),
        (NGINX, 180, "Порт открыт, что дальше?"),
        (NGINX, 400, "Не помогло"),
        (NGINX, 600, "Проверила, бэкенд слушает нужный порт. Куда ещё смотреть?"),
        (NGINX, 700, "нет, порт бэкенд слушает, но nginx по-прежнему отдаёт 502"),
        (NGINX, 900, "не помогло"),
        (NGINX, 1500, "поменял порт в proxy_pass, теперь 504"),
        (NGINX, 2700, "нет, бэкенд слушает порт, дело не в proxy_pass"),
        (DISK, 15, "How do I do that?"),
        (DISK, 90, "Which ones are safe to delete?"),
        (DISK, 500, "I removed the archives and the disk is still full"),
        (WHICH, 20, "nginx"),
        (WHICH, 240, "На перезапуск докера"),
    ],
)
async def test_the_askers_next_message_needs_no_name(bot, talk, pause, text):
    await exchange(bot, *talk)
    await bot.wait(pause)

    assert await is_taken(bot, text), await bot.why()


@pytest.mark.parametrize(
    ("talk", "pause", "text"),
    [
        (NGINX, 30, "Коллеги, всем привет! Кто идёт на митап в четверг?"),
        (NGINX, 60, "Ребята, кто идёт обедать?"),
        (NGINX, 200, "Всем привет, посоветуйте курсы по английскому"),
        (NGINX, 600, "Кто-нибудь пробовал новую кофейню на первом этаже?"),
        (NGINX, 900, "В пятницу офис закрыт, пропуска заранее не заказывайте"),
        (NGINX, 1200, "Добрый день! Подскажите, где заказать визитки?"),
        (NGINX, 2000, "кто идёт обедать?"),
        (NGINX, 3000, "Сегодня отличная погода для прогулки"),
        (DISK, 240, "Hi all, does anyone have a spare ticket for Friday?"),
        (DISK, 1500, "The meetup has moved to the second floor"),
    ],
)
async def test_the_askers_new_subject_is_left_to_the_room(bot, talk, pause, text):
    await exchange(bot, *talk)
    await bot.wait(pause)

    assert not await is_taken(bot, text), await bot.why()


@pytest.mark.parametrize(
    ("meanwhile", "pause", "text", "taken"),
    [
        ([("обсуждаем обед", BORIS)], 20, "а как это проверить?", True),
        ([("обсуждаем обед", BORIS)] * 4, 30, "а если бэкенд слушает другой порт?", True),
        ([("обсуждаем обед", BORIS)] * 2, 600, "бэкенд порт слушает, а nginx отдаёт 502", True),
        ([("сейчас попробую", {})], 300, "нет, бэкенд порт слушает, nginx всё равно падает", True),
        ([("спасибо", {})], 120, "Коллеги, кто идёт обедать?", False),
        ([("обсуждаем обед", BORIS)], 600, "Коллеги, где заказать визитки?", False),
        ([("Анна, пойдёшь с нами в столовую?", BORIS)], 20, "да, в столовую пойду", False),
        ([("а какая у тебя версия?", BORIS | {"reply_to": 1})], 20, "версия последняя", False),
        ([("кто идёт обедать в столовую?", BORIS)], 20, "я иду обедать в столовую", False),
    ],
)
async def test_what_was_said_meanwhile_counts(bot, meanwhile, pause, text, taken):
    await exchange(bot, *NGINX)
    for said, fields in meanwhile:
        await bot.wait(10)
        await bot.say(said, **{"name": "Анна"} | fields)
        await bot.wait(6)
    await bot.wait(pause)

    assert await is_taken(bot, text) == taken, await bot.why()
