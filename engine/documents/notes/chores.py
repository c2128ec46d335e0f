"""Version bumps and the other chores of making a release."""

import re
from functools import cache

from repotell.engine.documents.notes.footprint import Footprint
from repotell.engine.documents.notes.patches import Patch
from repotell.engine.history.pull_requests import Work
from repotell.engine.text.paths import Role, classify

_CHORE = r"""
(?:\[[\w. -]+\]\ ?|(?:chore|build|ci|docs?|feat|version)(?:\([\w@/ .-]+\))?:\ |🔖\ )?
(?:
    v?\d+(?:\.\d+)+[\w.+-]*(?:\ release)?
  | (?:release[sd]?|releasing|publish(?:ed)?|cut|tag|version|start(?:ing)?|begin|prepar(?:e|ing)|prep|ready|finali[sz]e
      |bump(?:ed)?(?=:|\ to|\ v))
    (?:\([\w@/ .-]+\))?:?
    (?:\ (?:for|to|the|a|new|next|release|version|development|of|on|work|tag|candidate|from\ \S+|\S+\ →))*
    \ (?:[\w@/-]{1,40}[@ -])??v?\.?\d+(?:[._]\d+)+[\w.+-]*
    (?:\ (?:release|development|cycle|final|dev))*(?:\ \(.{0,30}\))?
  | (?:bump(?:ed|ing)?|increment|set|updated?|increase)\ (?:up\ )?(?:the\ )?
    (?:(?:package|project|app|dev|patch|minor|major)\ )?
    (?:versions?|release\ date)(?:\ (?:number|constant|string))?
    (?::?\ (?:to|for|from|after)?\ ?(?:v?\d|release|next|the\ next).*)?
  | revert\w*\ (?:the\ )?release\ version(?:\ (?:changes?|bump))?
  | version\ bump.* | version\ packages
  | (?<!feat:\ )(?:(?:new\ |next\ )?(?:release|version)|publish|bump) | post.release.* | back\ to\ development.*
  | prepar(?:e|ing)\ (?:for\ )?(?:the\ |a\ )?(?:next\ |new\ )?(?:release|development\ (?:iteration|version|cycle))
    (?:\ v?\d.*|\ \S*\d)?
)
\.?(?:\ \([#!]\d+\))*(?:\ \[[\w -]+\])?
| (?:(?:chore|build|ci)\((?:release|publish)\)!?: | \[maven-release-plugin\] | release(?:\([^)]*\))?:\ \S*\d).*
"""
_ABOUT_THE_LOG = re.compile(r"change ?log|changes|history|release.?notes|\bnews\b|\bsync|\d\.\d", re.IGNORECASE)
_KEEPING_THE_LOG = re.compile(r"(?:release.?notes|change ?log): (?:sync|update)\w*", re.IGNORECASE)


@cache
def _chore() -> re.Pattern[str]:
    return re.compile(_CHORE, re.IGNORECASE | re.VERBOSE)


def is_release_chore(work: Work, files: Footprint, patch: Patch | None) -> bool:
    title = work.title[:200]
    if _chore().fullmatch(title):
        return True
    if patch and patch.sets_version and files.ships_only_source and re.search(r"(?i)version|releas|bump|\d\.\d", title):
        return True
    if files.changes and not _KEEPING_THE_LOG.fullmatch(title):
        return False
    logs = (classify(change.path) is Role.CHANGELOG for commit in work.commits for change in commit.changes)
    return any(logs) and bool(_ABOUT_THE_LOG.search(title))
