"""The invented secrets of `secret_samples/`, with values made from a seed so that no scanner finds one in this tree."""

import base64
import json
import random
import re
import string
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ALNUM = string.ascii_letters + string.digits
URL_SAFE = ALNUM + "-_"
WORDS = ("amber", "falcon", "winter", "copper", "tiger", "maple", "rocket", "velvet", "harbor", "pickle", "dragon")
ALPHABETS = {"alnum": ALNUM, "hex": "0123456789abcdef", "HEX": "0123456789ABCDEF", "lower": string.ascii_lowercase}


@dataclass(frozen=True)
class Case:
    path: str
    template: str
    text: str
    secrets: tuple[str, ...]

    def hidden_in(self, output: str) -> bool:
        """No six characters in a row of any secret are left, apart from those that the text around it has too."""
        around = re.sub("«.*?»", "", self.template)
        pieces = (secret[at : at + 6] for secret in self.secrets for at in range(len(secret) - 5))
        return not any(piece in output and piece not in around for piece in pieces if piece.strip())


class Values:
    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed)
        self.drawn: list[str] = []
        """The parts of the values that are secret: a provider's prefix is not."""

    def make(self, kind: str) -> str:
        if sized := re.fullmatch(r"(alnum|hex|HEX|lower)(\d+)", kind):
            return self._text(int(sized[2]), ALPHABETS[sized[1]])
        if sized := re.fullmatch(r"b64(url)?_(\d+)", kind):
            return self._base64(int(sized[2]), url=bool(sized[1]))
        return (self._chosen() | self._issued())[kind]()

    def _keep(self, secret: str) -> str:
        self.drawn.append(secret)
        return secret

    def _text(self, length: int, alphabet: str = ALNUM) -> str:
        return self._keep("".join(self._random.choices(alphabet, k=length)))

    def _base64(self, size: int, *, url: bool = False) -> str:
        data = self._random.randbytes(size)
        return self._keep((base64.urlsafe_b64encode(data).rstrip(b"=") if url else base64.b64encode(data)).decode())

    def _human(self) -> str:
        first, second = self._random.sample(WORDS, 2)
        number = self._random.randrange(10, 2030)
        leet = first.title().translate(str.maketrans("aeio", "4310"))
        forms = (f"{first.title()}{number}!", f"{first}{number}", f"{leet}_{second}", f"{first.title()}@{number}")
        return self._keep(self._random.choice((*forms, f"{first.title()}{second.title()}{number}")))

    def _key(self, label: str, separator: str = "\n") -> str:
        body = [self._base64(48) for _ in range(6)] + [self._base64(10)]
        return separator.join([f"-----BEGIN {label}-----", *body, f"-----END {label}-----"])

    def _jwt(self) -> str:
        parts = ({"alg": "HS256", "typ": "JWT"}, {"sub": self._random.randrange(10**9)})
        encoded = [base64.urlsafe_b64encode(json.dumps(part).encode()).rstrip(b"=").decode() for part in parts]
        return ".".join([*encoded, self._base64(32, url=True)])

    def _chosen(self) -> dict[str, Callable[[], str]]:
        """As people and password managers make them."""
        text = self._text
        return {
            "human": self._human,
            "words": lambda: self._keep("-".join(self._random.sample(WORDS, 3))),
            "phrase": lambda: self._keep(" ".join(self._random.sample(WORDS, 4))),
            "strong": lambda: text(16, ALNUM + "!@#$%^&*()-_+"),
            "urlsafe": lambda: text(14, URL_SAFE),
            "django": lambda: text(50, string.ascii_lowercase + string.digits + "!@#$%^&*(-_=+)"),
            "salt": lambda: text(64, ALNUM + "!@#$%^&*()-_ []{}<>~`+=,.;:/?|"),
            "uuid": lambda: self._keep(str(uuid.UUID(bytes=self._random.randbytes(16), version=4))),
            "base32": lambda: text(32, string.ascii_uppercase + "234567"),
            "basic": lambda: self._keep(base64.b64encode(f"deploy:{text(12)}".encode()).decode()),
            "bcrypt": lambda: "$2b$12$" + text(53, ALNUM + "./"),
            "jwt": self._jwt,
            "pem": lambda: self._key("RSA PRIVATE KEY"),
            "openssh": lambda: self._key("OPENSSH PRIVATE KEY"),
            "pgp": lambda: self._key("PGP PRIVATE KEY BLOCK"),
            "pem_escaped": lambda: self._key("PRIVATE KEY", "\\n"),
            "pem_joined": lambda: '"' + self._key("EC PRIVATE KEY", '\\n" +\n    "') + '"',
        }

    def _issued(self) -> dict[str, Callable[[], str]]:
        """As providers make them."""
        text, hexadecimal, digits = self._text, ALPHABETS["hex"], string.digits
        return {
            "age": lambda: "AGE-SECRET-KEY-1" + text(58, "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L"),
            "anthropic": lambda: "sk-ant-api03-" + text(93, URL_SAFE) + "AA",
            "aws_id": lambda: "AKIA" + text(16, string.ascii_uppercase + "234567"),
            "aws_secret": lambda: self._base64(30),
            "azure_secret": lambda: text(3) + "8Q~" + text(34, URL_SAFE + ".~"),
            "databricks": lambda: "dapi" + text(32, hexadecimal),
            "digitalocean": lambda: "dop_v1_" + text(64, hexadecimal),
            "discord": lambda: f"M{text(23)}.{text(6)}.{text(27, URL_SAFE)}",
            "discord_hook": lambda: f"https://discord.com/api/webhooks/{text(18, digits)}/{text(68, URL_SAFE)}",
            "github": lambda: "ghp_" + text(36),
            "github_pat": lambda: f"github_pat_{text(22)}_{text(59)}",
            "gitlab": lambda: "glpat-" + text(20, URL_SAFE),
            "google": lambda: "AIza" + text(35, URL_SAFE),
            "google_refresh": lambda: "1//0" + text(90, URL_SAFE),
            "google_secret": lambda: "GOCSPX-" + text(28, URL_SAFE),
            "huggingface": lambda: "hf_" + text(34, string.ascii_letters),
            "mailchimp": lambda: text(32, hexadecimal) + "-us14",
            "mapbox": lambda: f"sk.eyJ{text(60)}.{text(22, URL_SAFE)}",
            "npm": lambda: "npm_" + text(36),
            "openai": lambda: f"sk-{text(20)}T3BlbkFJ{text(20)}",
            "pypi": lambda: "pypi-AgEIcHlwaS5vcmc" + text(90, URL_SAFE),
            "sendgrid": lambda: f"SG.{text(22, URL_SAFE)}.{text(43, URL_SAFE)}",
            "shopify": lambda: "shpat_" + text(32, hexadecimal),
            "slack": lambda: f"xoxb-{text(12, digits)}-{text(13, digits)}-{text(24)}",
            "slack_hook": lambda: f"https://hooks.slack.com/services/T0A1B2C3D/B0A1B2C3D/{text(24)}",
            "stripe": lambda: "sk_live_" + text(24),
            "stripe_hook": lambda: "whsec_" + text(32),
            "telegram": lambda: f"{text(10, digits)}:AA{text(33, URL_SAFE)}",
            "vault": lambda: "hvs." + text(90, URL_SAFE),
        }


def cases(name: str, seed: int = 0) -> list[Case]:
    """Those of `secret_samples/NAME.txt`."""
    written = (Path(__file__).parent / "secret_samples" / f"{name}.txt").read_text("utf-8")
    found = []
    for block in written.split("\n@@ ")[1:]:
        path, _, template = block.partition("\n")
        values = Values(f"{seed}{block}")
        text = re.sub(r"«(\w+)»", lambda slot, values=values: values.make(slot[1]), template)
        found.append(Case("" if path == "-" else path, template, text, tuple(values.drawn)))
    return found
