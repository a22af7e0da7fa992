"""The settings: one TOML file, all of it optional."""

from reticent.config.answers import Answer, Model, Server
from reticent.config.checks import PROXY_SCHEMES
from reticent.config.parsing import (
    DEFAULT_CONFIG,
    load_config,
    parse_config,
    read_small_text,
    setting_names,
)
from reticent.config.sections import Config, Http, Telegram, identified

__all__ = [
    "DEFAULT_CONFIG",
    "PROXY_SCHEMES",
    "Answer",
    "Config",
    "Http",
    "Model",
    "Server",
    "Telegram",
    "identified",
    "load_config",
    "parse_config",
    "read_small_text",
    "setting_names",
]
