"""The formats that are read. To add one, write its module and list it here."""

from gd_sql.ingest.formats import areal, chat, inspect_ai, nemo_gym, tau1, tau2

# A record is of the first format whose `needs` it meets, so the more demanding come first.
FORMATS = {
    each.name: each
    for each in (
        nemo_gym.FORMAT,
        inspect_ai.FORMAT,
        areal.FORMAT,
        chat.FORMAT,
        tau1.FORMAT,
        tau2.FORMAT,
    )
}

# Raise this when a file would give other rows than before. `ingest` then reads stored runs again.
READER_VERSION = 1
