"""The dojo kit: kata packs, starter folders, and the session screen.

A pack (`packs`) is data in `katas/`. `starter` makes a `folder` of it. The `referee` holds that
folder against the pack's stages, whose `goals` are the same few for every kata. The `session`
asks the referee on each save, draws the `screen`, times the `turns` and keeps the `log`.
"""
