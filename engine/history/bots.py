"""Which authors are programs."""

import re
from functools import lru_cache

from repotell.indexes.history import Identity

_BOT = re.compile(
    r"\[bot\]|(?:^|[\s_.-])(?:bot|robot|automation)(?:$|[\s@_.-])|^(?:dependabot|renovate|greenkeeper|"
    r"github[ -]actions?|pre-commit-ci|snyk|pyup|imgbot|allcontributors|semantic-release|mergify|bors|"
    r"scala.steward|patchback|weblate|copilot|travis.?ci|jenkins.?ci|cvs2svn|cvs2git)(?:$|[\s@_.-]|bot)|"
    r"^(?:actions?|copilot)@github\.com$|^noreply@anthropic\.com$",
    re.IGNORECASE,
)
_SERVERS = frozenset(
    {"teamcity", "circleci", "buildkite", "buildbot", "appveyor", "codebuild", "cloudbuild", "gocd", "argocd", "fluxcd"}
    | {"bitrise", "tekton", "buildserver", "buildagent", "autobuild", "cicd", "pipeline", "pipelines", "zuul"}
)
_ALSO_NAMES = frozenset({"jenkins", "hudson", "travis", "bamboo", "drone", "concourse", "woodpecker", "flux", "ci"})
_JOBS = frozenset({"build", "builds", "builder", "deploy", "deployer", "deployment", "release", "nightly"})
_FITTINGS = frozenset(
    {"server", "agent", "runner", "service", "user", "account", "system", "machine", "automated", "automatic", "auto"}
    | {"gitlab", "github", "bitbucket", "azure", "devops", "aws", "cloud", "circle", "cd", "project", "collection"}
    | {"continuous", "integration", "noreply", "no", "reply", "admin", "svc", "git", "root", "x"}
)
_MACHINE_WORDS = _SERVERS | _ALSO_NAMES | _JOBS | _FITTINGS
_FIRST_NAMES = (["travis"], ["hudson"])
_ASSISTANTS = frozenset({"chatgpt", "gpt", "codex", "cursor", "grok", "aider", "openhands", "antigravity", "windsurf"})
_ASSISTANTS_AND_NAMES = frozenset({"claude", "gemini", "devin", "jules", "cody", "amp", "junie", "kiro", "qwen"})
_EDITIONS = frozenset(
    {"anthropic", "openai", "google", "ai", "agent", "assistant", "code", "coder", "cli"}
    | {"opus", "sonnet", "haiku", "pro", "flash"}
)


@lru_cache(maxsize=1 << 14)
def is_bot(identity: Identity) -> bool:
    # The domain is no evidence: people work at robot.example too.
    mailbox = identity.email.split("@")[0]
    address = identity.email if identity.email.endswith(("@github.com", "@anthropic.com")) else mailbox
    if _BOT.search(identity.name) or _BOT.search(address):
        return True
    return _is_assistant(identity) or _is_build_server(identity.name, mailbox)


def _is_assistant(identity: Identity) -> bool:
    """Claude Opus 4 is a coding assistant, but Claude and Jules Verne are people."""
    words = set(_words(identity.name))
    if not words or not words <= _ASSISTANTS | _ASSISTANTS_AND_NAMES | _EDITIONS:
        return False
    at_its_maker = identity.email.endswith(("@anthropic.com", "@openai.com", "@ampcode.com"))
    return bool(words & _ASSISTANTS or (words & _ASSISTANTS_AND_NAMES and (words & _EDITIONS or at_its_maker)))


def _is_build_server(name: str, mailbox: str) -> bool:
    """Jenkins is one, but Ann Jenkins and Travis are people."""
    words, mailbox_words = _words(name), _words(mailbox)
    if _SERVERS.intersection(words) or re.search(r"[a-z][ _-]CI$|(?i:\bbuild (?:service|server|agent)\b)", name):
        return True
    machine_mailbox = _MACHINE_WORDS.issuperset(mailbox_words)
    if words in _FIRST_NAMES:
        return machine_mailbox and bool((_JOBS | {"ci"}).intersection(mailbox_words))
    if len(words) == 1 and words[0] in _ALSO_NAMES:
        # A surname alone, at an address such as ann.jenkins@.
        return machine_mailbox or words[0] not in mailbox.casefold()
    if len(words) > 1 and _MACHINE_WORDS.issuperset(words):
        if _ALSO_NAMES.issuperset(words):
            return words[-1] == "ci"
        return not _ALSO_NAMES.union(_JOBS, ("runner", "integration")).isdisjoint(words)
    return len(words) == 1 and words[0] in _JOBS and machine_mailbox


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.casefold())
