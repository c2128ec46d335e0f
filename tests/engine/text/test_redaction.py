import importlib
from pathlib import Path

import pytest
from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
from detect_secrets.plugins.base import RegexBasedDetector
from hypothesis import given, settings
from hypothesis import strategies as st

from repotell.engine.text.redaction import find_secrets, redact, redact_lines

HEX = "9f8e7d6c5b4a3928" + "1706f5e4d3c2b1a0"
KEY_BODY = [f"{HEX}Qz{number:030}" for number in range(25)]
BEGIN, END = (f"-----{word} PRIVATE KEY-----" for word in ("BEGIN", "END"))


@pytest.fixture
def invented(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "benchmarks")
    cases = importlib.import_module("invented_secrets").cases
    return [case for name in ("development", "held-out") for seed in range(3) for case in cases(name, seed)]


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        ("key ", "AKIA" + "Q7" * 8, " leaked"),
        ("", "ghp_" + "a1" * 18, ""),
        ("use ", "sk-proj-" + "x9" * 20, "."),
        ("https://", "ada:hunter2", "@git.example/a.git"),
        ("postgres://", "app:p@ss", "@db/shop"),
        ('DB_PASSWORD = "', "c0rrect-horse", '"'),
        ('password: "', "correcthorsebattery", '"'),
        ("AWS_SECRET_ACCESS_KEY=", "wJalr/K7MDENG+bPxRfiCY", "\n"),
        ("+DB_PASSWORD=", "supersecret", "\r\n"),
        ("ENCRYPTION_KEY=", "0f" * 16, ""),
        ("curl -u ada:", "s3cretword", " https://shop.example"),
        ("run --password ", "s3cretword", " now"),
        ("<password>", "s3cretword", "</password>"),
        ("Authorization: token ", "0f" * 20, ""),
        ("Authorization: Bearer ", "abcDEF123456ghiJKL789", ""),
        ("", "-----BEGIN RSA PRIVATE KEY-----MIIEow" + "Ab" * 30 + "-----END RSA PRIVATE KEY-----", ""),
        ("SECRET_KEY = '", "django-insecure-7#k$2m!x(9zq@w4e^r&t*y)u_i+o=p", "'"),
        ("SECRET_KEY = '", HEX, ""),  # a signature that was cut short
        ("SECRET_KEY = '", HEX * 100, "'"),
        ("const secretKey: string = `", HEX, "`;"),
        ("key = os.environ.get('SECRET_KEY', '", HEX, "')"),
        ("define( 'DB_PASSWORD' , '", "correcthorse", "' );"),
        ("- name: API_TOKEN\r\n  value: ", HEX, "\r\n- name: HOST\r\n  value: db1.example"),
        ("DB_PASSWORD=", "Xk9;mP2'vLq8w", "\n"),
        ("password_confirmation: '", "pass4321", "'"),
        ("kind: Secret\nstringData:\n  type: postgresql\n  url: ", "x7Gq2-ab", "\n"),
        ("İİ café password=", "hunter2hunter2", ""),
        ("\x1b[93m", "sk-" + HEX, "\x1b[0m"),
        ("use ", "ghp\\_" + "a1" * 18, " here"),
        ("unlisted ", "acme_" + "pQ7xZ2kV9wJ4" * 3, " token"),
        ("change the API key from ", "Gv8Ls9w0iAA0KPIxDjkM", " as it leaked"),
        ("The password for staging is now `", "Gv8Ls9w0iAA0KPIxDjkM", "`."),
        ("smtps://", "ada@shop.example:FnD83JZs", "@mail.example"),
    ],
)
def test_secrets_are_redacted(before, secret, after):
    assert redact(before + secret + after) == f"{before}[redacted]{after}"


@pytest.mark.parametrize(
    "text",
    [
        "token = lexer.next2()",
        f"Restore the token check from {HEX}",
        "Read the password with PBKDF2WithHmacSHA256 or Base64UrlEncoder2",
        "Move the token parser to src/Auth2/TokenParser3",
        "password: str | None",
        "max_token = 4096",
        "TOKEN=$GITHUB_TOKEN",
        "Add --token option",
        "Fix token: handle utf8",
        "ssh://git@host.example/a",
        "http://localhost:8080/@me",
        'secret = os.environ["S3"]',
        "scikit-learn, task-runner-for-python3-projects",
        'token = "identifier"',
        '"jsonwebtoken": "^9.0.2"',
        "token: Uint8Array",
        "def sign(private_key: Ed25519PrivateKey, password: Optional[str] = None):",
        "cancelToken: defaultToConfig2,",
        "self.password = password2",
        '{"nl": {"password": "Wachtwoord"}, "es": {"password": "contraseña"}}',
        'case "${DB_PASSWORD:+has-password}" in',
        "self.password=hashed_value",
        'password = input("Password: ") + suffix("v2")',
        'url = "?password=" + password + "&v=2"',
        'PASSWORD_FILE = "/run/secrets/db1"',
        "password: ${{ secrets.DB_PASSWORD }}",
        'api_key = "<your-api-key>"',
        'API_KEY = "YOUR_API_KEY_HERE"',
        'fields = ["password", "confirmation"]',
        '"password": "Enter your password"',
        'TOKEN = r"[A-Za-z0-9_]{16,64}"',
        f'public_key = "{HEX}"',
        f"Fix the token parser\n\nThis reverts commit {HEX}12345678.",
        "need to pass `--libdir=lib64`",
        '<input type="password" name="password">\n<input type="submit" value="Register">',
        "postgres://user:password@localhost/shop",
        f'if text.startswith("{BEGIN}"):\n    return loadPrivateKeyFromString(text)',
        '"integrity": "sha512-' + "pQ7xZ2kV9wJ4" * 7 + '=="',
    ],
)
def test_ordinary_text_is_not(text):
    assert redact(text) == text


def test_nearly_every_invented_secret_is_hidden(invented):
    missed = [case.template for case in invented if not case.hidden_in(redact(case.text, case.path))]
    assert len(missed) < 0.03 * len(invented), missed


def test_whatever_the_detectors_of_detect_secrets_find_is_hidden(invented):
    kinds = get_mapping_from_secret_type_to_class().values()
    detectors = [kind() for kind in kinds if issubclass(kind, RegexBasedDetector) and "IP" not in kind.__name__]
    found = set()
    for case in invented:
        for detector in detectors:
            if any(detector.analyze_string(case.text)):
                found.add(detector.secret_type)
                assert case.hidden_in(redact(case.text, case.path)), (detector.secret_type, case.template)
    assert len(found) >= 15


def test_a_second_pass_changes_nothing(invented):
    for case in invented:
        once = redact(case.text, case.path)
        assert redact(once, case.path) == once and once.count("\n") == case.text.count("\n")


@pytest.mark.parametrize("prefix", ["", "+", "keys.py:12:    "])
@pytest.mark.parametrize("lines", [[BEGIN, *KEY_BODY, END], [BEGIN, *KEY_BODY], [*KEY_BODY, END]])
def test_a_private_key_is_hidden_with_either_end_cut_off(prefix, lines):
    shown = redact("\n".join(prefix + line for line in ["before", *lines, "after"]))
    assert HEX not in shown and "before" in shown and "after" in shown


@pytest.mark.parametrize(
    "written",
    [
        'jwt.encode(payload, "{}", algorithm="HS256")',
        'env::var("DB_PASSWORD").unwrap_or_else(|_| "{}".to_string())',
        'connect(System.getenv("DB_PASSWORD") ?: "{}")',
        "listen(process.env.DB_PASSWORD || '{}')",
        'open(ENV.fetch("DB_PASSWORD") {{ "{}" }})',
        '- value: "{}"\n  name: DB_PASSWORD\n- value: eu-west-2a9\n  name: ZONE',
        '<add value="{}" key="SmtpPassword" />',
    ],
)
def test_a_signing_key_a_fallback_and_a_value_before_its_name_are_hidden(written):
    assert redact(written.format("Tr0ub4dor0628!")) == written.format("[redacted]")


def test_lines_are_judged_with_those_around_them():
    assert HEX not in redact_lines("\n".join(["X = 1", BEGIN, *KEY_BODY, END]), 10, 20)
    text = "# filler\n" * 300 + f"- name: SECRET_KEY\n  value: {HEX}\nport: 1\n"
    assert redact_lines(text, 302, 303) == "  value: [redacted]\nport: 1"


def test_a_secret_in_joined_strings_is_hidden_whole():
    assert HEX not in redact(f'SECRET = (\n    "{HEX}"\n    "{HEX}"\n)')


def test_the_path_says_when_a_bare_word_is_a_value():
    assert redact("password: moonlight", "app.yml") == "password: [redacted]"
    assert redact("password: moonlight", "app.ts") == "password: moonlight"
    assert redact(f"HOOK={HEX}\nDEBUG=true\n", ".env") == "HOOK=[redacted]\nDEBUG=true\n"


def test_each_part_of_a_diff_is_judged_as_its_file_is():
    part = "diff --git a/{0} b/{0}\nindex 3f2a9c1..b71e0d4 100644\n--- a/{0}\n+++ b/{0}\n@@ -0,0 +1 @@\n+HOOK={1}\n"
    diff = part.format("deploy/.env", HEX) + part.format("pins.mk", HEX)
    assert redact(diff) == part.format("deploy/.env", "[redacted]") + part.format("pins.mk", HEX)


PIECES = ["password", "token", "key", ": ", "://", HEX, BEGIN, END, *"=\"'\\(), \n@İ\udc80"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["", "a.yml", ".env"]))
def test_secrets_are_in_order_and_apart_and_lines_are_kept(text, path):
    edges = [edge for secret in find_secrets(text, path) for edge in (secret.start, secret.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)
    assert redact(text, path).count("\n") == text.count("\n")


def test_a_sentence_can_hold_an_old_secret_and_a_new_one():
    sentence = "Rotate the token {} to {}."
    assert redact(sentence.format("Gv8Ls9w0iAA0KPIxDjkM", "q7Zt2Wn9Xk4Rb8Lm3Vc6")) == sentence.format(
        *["[redacted]"] * 2
    )
