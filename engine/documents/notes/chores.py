"""Version bumps and the other chores of making a release."""

import re

from repotell.engine.documents.notes.footprint import Footprint
from repotell.engine.documents.notes.pull_requests import Work

_VERSION = r"(?:[\w@/-]{1,40}[@ -])??v?\.?\d+(?:[._]\d+)+[\w.+-]*"
_CHORE = re.compile(
    rf"""(?:\[[\w. -]+\]\ ?|(?:chore|build|ci|docs?|version)(?:\([\w@/ .-]+\))?:\ |🔖\ )?(?:
        v?\d+(?:\.\d+)+[\w.+-]*(?:\ release)?
      | (?:release[sd]?|releasing|publish(?:ed)?|cut|tag|version|start(?:ing)?|begin|prepar(?:e|ing)|prep|ready|finali[sz]e|bump(?:ed)?(?=:|\ to|\ v))
        (?:\([\w@/ .-]+\))?:?
        (?:\ (?:for|to|the|a|new|next|release|version|development|of|on|work|tag|candidate|from\ \S+|\S+\ →))*\ {_VERSION}
        (?:\ (?:release|development|cycle|final|dev))*(?:\ \(.{{0,30}}\))?
      | (?:bump(?:ed|ing)?|increment|set|update[ds]?|increase)\ (?:up\ )?(?:the\ )?(?:package\ |project\ |app\ |dev\ )?versions?(?:\ number)?
        (?::?\ (?:to|for|from|after)?\ ?(?:v?\d|release|next|the\ next).*)?
      | version\ bump.* | version\ packages | release | publish | new\ release | next\ release | post.release.* | back\ to\ development.*
      | prepar(?:e|ing)\ (?:for\ )?(?:the\ |a\ )?(?:next\ |new\ )?(?:release|development\ (?:iteration|version|cycle))(?:\ v?\d.*|\ \S*\d)?
    )\.?(?:\ \([#!]\d+\))*(?:\ \[[\w -]+\])?""",
    re.IGNORECASE | re.VERBOSE,
)
_BY_A_TOOL = re.compile(
    r"(?:chore|build|ci)\((?:release|publish)\)!?:|\[maven-release-plugin\]|release(?:\([^)]*\))?: \S*\d", re.I
)
_ABOUT_THE_LOG = re.compile(r"change ?log|changes|history|release.?notes|\bnews\b|\bsync|\d\.\d", re.IGNORECASE)


def is_release_chore(work: Work, files: Footprint) -> bool:
    title = work.title[:200]
    if _CHORE.fullmatch(title) or _BY_A_TOOL.match(title):
        return True
    only_the_log = not files.changes and any(commit.changes for commit in work.commits)
    return only_the_log and bool(_ABOUT_THE_LOG.search(title))
