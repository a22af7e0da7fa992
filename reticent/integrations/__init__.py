"""The gate in a bot that runs on aiogram, python-telegram-bot or Telethon."""
